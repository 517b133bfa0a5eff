#include "cli/dry_run.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>

#include "farm/trial.hpp"
#include "study/run.hpp"
#include "support/duration.hpp"

namespace pqscan::cli {
namespace {

struct DiscardingSink final : study::Sink {
    void set_attribute(const std::string&, const study::Attribute&) override {}
    void add_axis(const std::string&, const std::vector<std::string>&, const study::Attributes&) override {}
    void add_axis(const std::string&, const std::vector<double>&, const study::Attributes&) override {}
    void add_counting_axis(const std::string&, std::size_t, const study::Attributes&) override {}
    void add_array(const study::Array&) override {}
    void write(const std::string&, const study::Block&, std::span<const double>) override {}
    void write(const std::string&, const study::Block&, std::span<const std::string>) override {}
};

/// getrusage() would include the peak of the process that started this one.
double peak_bytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kilobytes = 0;
    status >> kilobytes;
    return 1024 * kilobytes;
}

std::string megabytes_text(double bytes) { return fmt::format("{:.0f} MB", 10 * std::ceil(bytes / 1e7)); }

/// Whether the trial came to the job's end.
bool try_out(const study::Job& job, farm::Trial& trial) {
    DiscardingSink sink;
    try {
        study::run(job, trial, sink, [&](double from, double to) { trial.begin_stage(from, to); });
        return true;
    } catch (const farm::Stopped&) {
        return false;
    }
}

std::string work_text(const farm::Trial& trial, bool complete) {
    const auto [tasks, seconds] = trial.so_far();
    if (complete) {
        return fmt::format("tasks      {:.0f}, in {} rounds\ncore time  {}, measured\n", tasks, trial.rounds(),
                           duration_text(seconds));
    }
    std::string text = fmt::format(
        "tasks      {:.0f} up to round {}\ncore time  {} up to round {}, {}; {} for the longest task\n", tasks,
        trial.rounds(), duration_text(seconds), trial.rounds(),
        trial.has_measured() ? "scaled from a trial" : "by the model's guess", duration_text(trial.longest_task()));
    if (const farm::Trial::Forecast whole = trial.whole_job();
        whole.tasks > tasks || whole.core_seconds > 1.01 * seconds) {
        text += fmt::format("whole job  {:.0f} tasks and {} of core time, if the other points cost the same\n",
                            whole.tasks, duration_text(whole.core_seconds));
    }
    return text;
}

}  // namespace

std::string estimate_needs(const study::Job& job) {
    constexpr double trial_seconds = 2;
    constexpr double bytes_for_mpi_and_threads = 40e6;
    constexpr double bytes_per_journal_entry = 64;
    // As an outcome, as a prediction, and on its way to the file.
    constexpr double bytes_per_value = 64;
    // Studies work in batches, which bound the values that they hold.
    constexpr double most_bytes_of_values = 150e6;

    const double worker_bytes = peak_bytes() + bytes_for_mpi_and_threads;
    // A user's program may do anything, and a dry run must not.
    const bool is_users_program = job.config.settings.find("command") != nullptr;
    farm::Trial trial(job.model, is_users_program ? 0 : trial_seconds);
    const bool complete = try_out(job, trial);

    const std::size_t items = study::count_items(job);
    const double values = static_cast<double>(items) * job.model->description().observables.size();
    const double master_bytes = peak_bytes() + bytes_for_mpi_and_threads +
                                bytes_per_journal_entry * trial.whole_job().tasks +
                                (complete ? 0 : std::min(values * bytes_per_value, most_bytes_of_values));
    const bool fit = std::holds_alternative<study::Fit>(job.study);

    std::string text =
        fmt::format("job        {}\nitems      {}{}\n", job.name, items, fit ? " in each step of the fit" : "");
    text += work_text(trial, complete);
    text += fmt::format("memory     about {} on rank 0 and {} on each other rank{}\n", megabytes_text(master_bytes),
                        megabytes_text(worker_bytes), is_users_program ? ", and what the program needs" : "");
    if (!complete && (fit || !is_users_program)) {
        text += "Later rounds that depend on results, as those that refine an integral or step a fit, come on top.\n";
    }
    return text;
}

}  // namespace pqscan::cli
