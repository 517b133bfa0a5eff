#include "cli/commands.hpp"

namespace pqscan::cli {

void add_plot(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
