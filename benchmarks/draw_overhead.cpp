// What a draw costs in the study and the result file alone, with a model that takes next to no time.
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <ctime>

#include "model/serial_farm.hpp"
#include "store/writer.hpp"
#include "study/run.hpp"

namespace pqscan {
namespace {

class InstantModel : public Model {
public:
    InstantModel(std::size_t channels, std::size_t observables, Extent extent) {
        for (std::size_t i = 0; i < channels; ++i) description_.channels.push_back({fmt::format("c{}", i)});
        for (std::size_t i = 0; i < observables; ++i)
            description_.observables.push_back({fmt::format("x{}", i), extent});
        description_.variable.name = "s";
    }

    [[nodiscard]] const Description& description() const override { return description_; }
    [[nodiscard]] std::string fingerprint() const override { return ""; }
    [[nodiscard]] std::vector<double> compute(std::span<const double> /*content*/,
                                              const std::stop_token& /*stop*/) const override {
        return {};
    }

    [[nodiscard]] Predictions predict(const Request& request, std::span<const Point> points,
                                      Farm& /*farm*/) const override {
        Predictions predictions(description_.observables, request, points.size());
        for (std::size_t point = 0; point < points.size(); ++point) {
            const std::vector<double>& x = points[point].parameters;
            double weight = 0;
            for (std::size_t channel = 0; channel < request.channels.size(); ++channel) {
                for (Estimate& estimate : predictions.row(point, channel).all()) {
                    weight += 0.01;
                    estimate.value = x[0] * x[1] + weight * (x[2] + weight * x[3] * x[4]);
                    estimate.error = 1e-4 * estimate.value;
                }
            }
        }
        return predictions;
    }

private:
    Description description_;
};

struct Case {
    std::size_t draws = 0;
    std::size_t channels = 0;
    std::size_t observables = 0;
    std::size_t bins = 0;
    bool keep = true;
};

void measure(const Case& size) {
    study::Job job;
    job.model =
        std::make_shared<InstantModel>(size.channels, size.observables, size.bins > 0 ? Extent::bin : Extent::whole);
    for (std::size_t i = 0; i < 40; ++i) job.config.parameters.push_back({fmt::format("p{}", i), 1, 0.1, 0.1});
    job.distributions.resize(40);
    job.centre.parameters.resize(40, 1);
    for (std::size_t i = 0; i < size.channels; ++i) job.request.channels.push_back(i);
    for (std::size_t i = 0; i < size.bins; ++i)
        job.request.bins.push_back({static_cast<double>(i), static_cast<double>(i + 1)});
    job.study = study::Sample{.parameters = {0, 1, 2, 3, 4}, .count = size.draws, .keep_draws = size.keep};

    const std::clock_t start = std::clock();
    SerialFarm farm(*job.model);
    store::Writer writer(std::filesystem::temp_directory_path() / fmt::format("draw-overhead-{}.h5", getpid()));
    study::run(job, farm, writer);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("| {} | {} | {} | {:.2f} | {} |\n", size.draws,
               size.channels * size.observables * std::max<std::size_t>(1, size.bins), size.keep ? "draws" : "summary",
               seconds, usage.ru_maxrss / 1024);
}

}  // namespace
}  // namespace pqscan

int main() {
    fmt::print("| Draws | Values of each | Kept | Core s | Peak MB so far |\n|--:|--:|---|--:|--:|\n");
    for (const bool keep : {false, true}) pqscan::measure({100'000, 9, 2, 0, keep});
    for (const bool keep : {false, true}) pqscan::measure({10'000, 4, 25, 5, keep});
    for (const std::size_t draws : {20'000, 200'000}) pqscan::measure({draws, 4, 25, 5, false});
}
