#include "pqscan/main.hpp"

#include <fmt/format.h>

#include "builtin/version.hpp"
#include "cli/commands.hpp"
#include "cli/models.hpp"

namespace pqscan {

int main(int argc, char** argv, const std::vector<ModelType>& models) {
    cli::Program program{cli::built_in_models(), {argv, argv + argc}};
    program.models.insert(program.models.end(), models.begin(), models.end());

    CLI::App app{"Parameter scans and error budgets for B_c decays in perturbative QCD", "pqscan"};
    app.set_version_flag("--version", fmt::format("pqscan {} ({})", builtin::version(), builtin::git_commit()));
    app.require_subcommand(1);
    for (const auto add : {cli::add_run, cli::add_submit, cli::add_status, cli::add_table, cli::add_compare,
                           cli::add_amplitudes, cli::add_list, cli::add_init, cli::add_export, cli::add_plot}) {
        add(app, program);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? cli::done : cli::bad_input;
    } catch (const InputError& error) {
        fmt::print(stderr, "{}\n", error.what());
        return cli::bad_input;
    } catch (const std::exception& error) {
        fmt::print(stderr, "pqscan: {}\n", error.what());
        return cli::failed;
    }
    return program.status;
}

}  // namespace pqscan
