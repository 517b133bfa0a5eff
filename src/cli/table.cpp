#include "cli/commands.hpp"

namespace pqscan::cli {

void add_table(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
