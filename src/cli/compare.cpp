#include "cli/commands.hpp"

namespace pqscan::cli {

void add_compare(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
