#include "farm/status.hpp"

#include <fmt/format.h>

#include "cli/batch_script.hpp"
#include "cli/commands.hpp"
#include "cli/earlier_result.hpp"
#include "farm/journal.hpp"

namespace pqscan::cli {
namespace {

ExitStatus show_unfinished(const std::string& output, const farm::Status& status) {
    if (status.is_live()) {
        fmt::print("{}: running as process {} on {}: {}\n", output, status.process, status.host,
                   describe(status.progress));
        return stopped;
    }
    const auto exit_status = static_cast<ExitStatus>(status.exit_status.value_or(stopped));
    if (exit_status != stopped) {
        fmt::print("{}: failed: {}\n", output, status.message);
        return exit_status;
    }
    fmt::print("{}: stopped, as {}: {}. Run the same command to continue\n", output,
               status.exit_status ? status.message : "it was killed", describe(status.progress));
    return stopped;
}

ExitStatus show_without_result(const std::string& output) {
    if (exists(farm::journal_path(output))) {
        fmt::print("{}: stopped, with a journal and no result. Run the same command to continue\n", output);
    } else if (exists(script_path(output))) {
        fmt::print("{}: submitted, and not begun; see squeue, and {}\n", output, log_path(output).string());
    } else if (std::filesystem::exists(output + ".h5") || exists(farm::journal_path(output + ".h5"))) {
        throw InputError({output}, fmt::format("there is no such result; did you mean '{}.h5'?", output));
    } else {
        throw InputError({output}, "no run has begun this result; name the file that `pqscan run` writes");
    }
    return stopped;
}

ExitStatus show_status(const std::string& output) {
    if (const auto status = farm::read_status(output)) return show_unfinished(output, *status);
    if (!std::filesystem::exists(output)) return show_without_result(output);
    if (const std::int64_t failures = failed_items(store::Result(output)); failures > 0) {
        fmt::print("{}: finished, but {} items failed. Run the same command to try only those again\n", output,
                   failures);
        return failed;
    }
    fmt::print("{}: finished\n", output);
    return done;
}

}  // namespace

void add_status(CLI::App& app, Program& program) {
    const auto output = std::make_shared<std::string>();
    CLI::App* command = app.add_subcommand("status", "Show how far a running or stopped job has come");
    command->add_option("file", *output, "The job's result, which need not exist yet")->type_name("FILE")->required();
    command->footer(
        "Examples:\n"
        "  pqscan status bc-d-pipi.h5\n\n"
        "Exit status: 0 finished; 1 it failed, or some items did; 2 no such job; 75 waiting, running, stopped or "
        "killed.");
    command->callback([&program, output] { program.status = show_status(*output); });
}

}  // namespace pqscan::cli
