#include "cli/commands.hpp"

namespace pqscan::cli {

void add_run(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
