// The real scheduler on a simulated transport. Every figure is simulated time, and the same on any machine.
#include <fmt/format.h>

#include <numeric>
#include <random>

#include "farm/scheduler.hpp"
#include "farm/simulated_transport.hpp"

namespace {

using namespace pqscan;

/// The tasks' times are log-normal with this spread, and the scheduler is told only their median.
double efficiency(std::size_t workers, std::size_t tasks_per_worker, double seconds, double spread) {
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    std::vector<Task> tasks(workers * tasks_per_worker);
    double work = 0;
    for (Task& task : tasks) {
        task = {{seconds * std::exp(spread * normal(random))}, seconds};
        work += task.content.front();
    }
    std::vector<std::size_t> ids(tasks.size());
    std::iota(ids.begin(), ids.end(), 0);

    farm::SimulatedTransport transport(workers, {});
    farm::Scheduler(transport, {}).run(tasks, ids, [](farm::Reply&) {});
    return work / static_cast<double>(workers) / transport.now();
}

}  // namespace

int main() {
    const farm::SimulatedTransport::Costs costs;
    fmt::print("**Simulated**, with a latency of {:g} ms and {:g} us of the master's time for each message:\n\n",
               costs.latency * 1e3, costs.master_seconds * 1e6);
    fmt::print("| Workers | Tasks each | Seconds a task | Spread | Efficiency |\n|--:|--:|--:|--:|--:|\n");
    const auto show = [](std::size_t workers, std::size_t tasks, double seconds, double spread) {
        fmt::print("| {} | {} | {} | {} | {:.1f} % |\n", workers, tasks, seconds, spread,
                   100 * efficiency(workers, tasks, seconds, spread));
    };
    for (const std::size_t workers : {64, 1024, 4096}) show(workers, 10, 1, 0);
    show(4096, 100, 1, 0);
    show(4096, 100, 1, 0.3);
    show(4096, 500, 0.01, 0.3);
}
