#pragma once

#include <CLI/CLI.hpp>

#include "report/format.hpp"

namespace pqscan::cli {

/// Adds --format to a command. `format` must outlive it.
void add_format_option(CLI::App& command, report::Format& format);

/// Throws if standard output did not take all that was printed, as on a full disk.
void flush_output();

}  // namespace pqscan::cli
