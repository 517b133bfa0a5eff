#include "cli/run_options.hpp"

#include <CLI/CLI.hpp>

#include "numerics/simd_target.hpp"
#include "support/duration.hpp"
#include "support/names.hpp"

namespace pqscan::cli {

void RunOptions::add_to(CLI::App& command) {
    constexpr int most_threads = 4096;
    const auto is_duration = [](const std::string& text) {
        return parse_duration(text) ? "" : "'" + text + "' is no duration; " + std::string(duration_forms);
    };

    command.add_option("job", job, "A job file, the name of a built-in job, or a result whose job is run again")
        ->type_name("JOB")
        ->required();
    command.add_option("-o,--output", output, "The result; by default the job's name with .h5")->type_name("FILE");
    command.add_option("--set", overrides.settings, "Set a parameter's central value, or a convention")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    command.add_option("--channel", overrides.channels, "Compute only this channel; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command
        .add_option("--precision", overrides.precision, "Numerical error: relative on rates, absolute on asymmetries")
        ->type_name("P");
    command.add_option("--seed", overrides.seed, "The seed of all random numbers")->type_name("N");
    command
        .add_option_function<std::string>(
            "--wcxf", [this](const std::string& file) { overrides.wcxf = file; },
            "Take new-physics Wilson coefficients from a WCxf file")
        ->type_name("FILE");
    command.add_option("--threads", threads, "Computing threads; by default all cores, or one a rank under MPI")
        ->type_name("N")
        ->check(CLI::Range(1, most_threads).description(""));
    command.add_option("--time-limit", time_limit, "Stop, ready to continue, within this time, such as 1h30m")
        ->type_name("TIME")
        ->check(is_duration);
    command.add_flag("--force", force, "Replace an existing result; tasks in the journal are still reused");
    command.add_flag("--restart", restart, "Drop the journal, and compute everything again");
    command.add_flag("--dry-run", dry_run, "Check the job, and estimate its tasks, core time and memory");
    command.add_flag("-q,--quiet", quiet, "Show no progress; warnings and errors remain");
    command.add_option("--simd", simd_target, "Use this instruction set, such as a result's simd_target")
        ->type_name("TARGET");
    command.add_option("--mpi", mpi, "Whether to start MPI; auto does so under mpirun and srun --mpi=pmix")
        ->type_name("WHEN")
        ->check(CLI::IsMember({"auto", "on", "off"}));
}

std::filesystem::path RunOptions::output_of(const study::Job& read_job) const {
    return output.value_or(read_job.name + ".h5");
}

std::vector<std::string> RunOptions::simd_targets() const {
    std::vector<std::string> usable = numerics::simd_targets();
    if (!simd_target) return usable;
    if (std::ranges::count(usable, *simd_target) == 0) {
        throw InputError({"--simd"},
                         "this CPU or build has no '" + *simd_target + "'" + suggestion(*simd_target, usable));
    }
    return {*simd_target};
}

}  // namespace pqscan::cli
