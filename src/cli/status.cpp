#include "cli/commands.hpp"

namespace pqscan::cli {

void add_status(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
