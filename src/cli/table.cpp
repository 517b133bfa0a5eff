#include "report/table.hpp"

#include <iostream>

#include "cli/commands.hpp"
#include "cli/report_options.hpp"
#include "support/names.hpp"

namespace pqscan::cli {

void add_format_option(CLI::App& command, report::Format& format) {
    const auto choose = [&format](const std::string& name) {
        // In the order of report::Format.
        const std::vector<std::string> names{"text", "markdown", "latex", "csv", "json"};
        const auto found = std::find(names.begin(), names.end(), name);
        if (found == names.end())
            throw InputError{{"--format"},
                             "unknown format '" + name + "'" + suggestion(name == "tex" ? "latex" : name, names)};
        format = static_cast<report::Format>(found - names.begin());
    };
    command.add_option_function<std::string>("--format", choose, "text (the default), markdown, latex, csv or json")
        ->type_name("FORMAT");
}

void add_observable_option(CLI::App& command, std::vector<std::string>& names, const std::string& help) {
    command.add_option("--observable", names, help)->type_name("NAME")->delimiter(',')->allow_extra_args(false);
}

void add_table(CLI::App& app, Program& /*program*/) {
    struct Arguments {
        std::string file;
        report::TableOptions options;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("table", "Print the tables of a result file");
    command.add_option("FILE", arguments->file, "A result of `pqscan run`")->required()->type_name("");
    add_format_option(command, arguments->options.format);
    add_observable_option(command, arguments->options.observables, "Show only this one, in full; may be repeated");
    command.add_flag("--all", arguments->options.all, "Also show the spectra, and every point of a long scan");
    command.footer(
        "Examples:\n"
        "  pqscan table bc-d-pipi.h5\n"
        "  pqscan table bc-d-pipi.h5 --observable BR --format latex > rates.tex\n"
        "  pqscan table bc-d-pipi.h5 --observable dBR_domega --format csv > spectra.csv");
    command.callback(
        [arguments] { report::print_table(std::cout, store::Result{arguments->file}, arguments->options); });
}

}  // namespace pqscan::cli
