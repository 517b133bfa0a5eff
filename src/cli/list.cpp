#include <fmt/format.h>

#include "cli/commands.hpp"
#include "input/listing.hpp"
#include "input/read_job.hpp"

namespace pqscan::cli {

void add_list(CLI::App& app, Program& program) {
    CLI::App* command =
        app.add_subcommand("list", "List the built-in configs and jobs, or all the names of one config");
    const CLI::Option* config = command->add_option("CONFIG")->description("A built-in name or a TOML file");
    command->footer(
        "Examples:\n"
        "  pqscan list\n"
        "  pqscan list bc-d-pipi");
    command->callback([&program, config] {
        fmt::print("{}", config->empty()
                             ? input::list_built_in()
                             : input::list_config(input::read_config(config->results().front(), {}, program.models)));
    });
}

}  // namespace pqscan::cli
