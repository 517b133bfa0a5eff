#include "cli/commands.hpp"

namespace pqscan::cli {

void add_amplitudes(CLI::App& /*app*/, Program& /*program*/) {}

}  // namespace pqscan::cli
