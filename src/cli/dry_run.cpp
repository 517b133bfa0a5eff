#include "cli/dry_run.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <cmath>

#include "farm/progress.hpp"
#include "farm/round.hpp"
#include "farm/stop.hpp"
#include "study/run.hpp"

namespace pqscan::cli {
namespace {

/// Notes what the first round asks for, and ends the study there: a model can go on with real outcomes only.
struct FirstRound final : Farm {
    std::vector<Outcome> run(std::span<const Task> asked) override {
        if (asked.empty()) return {};
        for (const std::size_t id : farm::Round(asked).distinct) {
            ++tasks;
            seconds += asked[id].seconds;
            longest = std::max(longest, asked[id].seconds);
        }
        throw farm::Stopped("this is a dry run");
    }

    std::size_t tasks = 0;
    double seconds = 0;
    double longest = 0;
};

struct DiscardingSink final : study::Sink {
    void set_attribute(const std::string&, const study::Attribute&) override {}
    void add_axis(const std::string&, const std::vector<std::string>&, const study::Attributes&) override {}
    void add_axis(const std::string&, const std::vector<double>&, const study::Attributes&) override {}
    void add_counting_axis(const std::string&, std::size_t, const study::Attributes&) override {}
    void add_array(const study::Array&) override {}
    void write(const std::string&, const study::Block&, std::span<const double>) override {}
    void write(const std::string&, const study::Block&, std::span<const std::string>) override {}
};

double peak_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * usage.ru_maxrss;
}

std::string megabytes_text(double bytes) { return fmt::format("{:.0f} MB", 10 * std::ceil(bytes / 1e7)); }

}  // namespace

std::string estimate_needs(const study::Job& job) {
    constexpr double bytes_for_mpi_and_threads = 40e6;
    constexpr double bytes_per_journal_entry = 64;
    // As an outcome, as a prediction, and on its way to the file.
    constexpr double copies_of_an_estimate = 4;
    // Studies work in batches, which bound what they hold.
    constexpr double most_bytes_of_estimates = 500e6;

    const double worker_bytes = peak_bytes() + bytes_for_mpi_and_threads;
    FirstRound round;
    DiscardingSink sink;
    double share = 1;
    try {
        study::run(job, round, sink, [&](double from, double to) { share = to > from ? to - from : 1; });
    } catch (const farm::Stopped&) {
    }

    const std::size_t items = study::count_items(job);
    const double estimates = static_cast<double>(items) * job.model->description().observables.size();
    const double master_bytes = peak_bytes() + bytes_for_mpi_and_threads +
                                bytes_per_journal_entry * round.tasks / share +
                                std::min(estimates * sizeof(Estimate) * copies_of_an_estimate, most_bytes_of_estimates);
    const bool fit = std::holds_alternative<study::Fit>(job.study);

    std::string text =
        fmt::format("job        {}\nitems      {}{}\n", job.name, items, fit ? " in each step of the fit" : "");
    text += fmt::format("tasks      {} in the first round\n", round.tasks);
    text += fmt::format("core time  {} for the first round, and {} for its longest task, by the model's guess\n",
                        farm::duration_text(round.seconds), farm::duration_text(round.longest));
    if (share < 1) {
        text += fmt::format(
            "           {} and {:.0f} tasks for the whole job at that rate; far less if the model shares work "
            "between points\n",
            farm::duration_text(round.seconds / share), round.tasks / share);
    }
    text += fmt::format("memory     about {} on rank 0 and {} on each other rank, without what a task itself needs\n",
                        megabytes_text(master_bytes), megabytes_text(worker_bytes));
    return text + "Rounds that depend on results, as those that refine an integral or step a fit, come on top.\n";
}

}  // namespace pqscan::cli
