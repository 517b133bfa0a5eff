#include <fmt/format.h>

#include "cli/commands.hpp"
#include "input/listing.hpp"
#include "input/read_job.hpp"
#include "store/result.hpp"

namespace pqscan::cli {

void add_init(CLI::App& app, Program& program) {
    CLI::App* command = app.add_subcommand("init", "Print a commented job file to start from");
    const CLI::Option* config =
        command->add_option("CONFIG")->description("A built-in name or a TOML file")->required();
    command->footer(
        "Example:\n"
        "  pqscan init bc-d-pipi > mine.toml\n"
        "  pqscan run mine.toml");
    command->callback([&program, config] {
        const std::string& name = config->results().front();
        if (store::Result::is_hdf5(name)) throw InputError({name}, "a job cannot start from a result; name its config");
        fmt::print("{}", input::starter_job(input::read_config(name, {}, program.models), name));
    });
}

}  // namespace pqscan::cli
