#include "cli/commands.hpp"

namespace pqscan::cli {

void add_list(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
