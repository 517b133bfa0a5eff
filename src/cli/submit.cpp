#include "cli/commands.hpp"

namespace pqscan::cli {

void add_submit(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
