#include "cli/commands.hpp"

namespace pqscan::cli {

void add_init(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
