#include <iostream>

#include "cli/commands.hpp"
#include "hadronic/explain/explanation.hpp"
#include "input/document.hpp"
#include "input/read_job.hpp"
#include "support/names.hpp"

namespace pqscan::cli {

void add_amplitudes(CLI::App& app, Program& program) {
    struct Arguments {
        std::string config;
        std::string channel;
        std::optional<double> omega;
        std::string format = "text";
        input::Overrides overrides;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        *app.add_subcommand("amplitudes", "Print a hadronic channel's formula and each diagram's share");
    command.add_option("CONFIG", arguments->config, "A config or job: a built-in name or a TOML file")
        ->required()
        ->type_name("");
    command.add_option("CHANNEL", arguments->channel, "One of its channels")->required()->type_name("");
    command.add_option("--omega", arguments->omega, "The pair's invariant mass in GeV; by default the resonance's")
        ->type_name("W");
    command.add_option("--format", arguments->format, "text (the default) or latex")
        ->check(CLI::IsMember({"text", "latex"}).description(""))
        ->type_name("FORMAT");
    command.add_option("--set", arguments->overrides.settings, "Set a parameter or a convention; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    command.footer(
        "Examples:\n"
        "  pqscan amplitudes bc-d-pipi Dp_rho --omega 0.9\n"
        "  pqscan amplitudes bc-survey Dp_eta --format latex");
    command.callback([arguments, &program] {
        const study::Job job = input::read_config(arguments->config, arguments->overrides, program.models);
        const std::size_t channel = input::place_of(arguments->channel, {arguments->config},
                                                    names_of(job.model->description().channels), "channel");
        const auto notation = arguments->format == "latex" ? hadronic::Notation::latex : hadronic::Notation::text;
        std::cout << hadronic::explain_amplitude(*job.model, channel, job.centre, arguments->omega, notation);
    });
}

}  // namespace pqscan::cli
