#include "cli/commands.hpp"

namespace pqscan::cli {

void add_export(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
