#include "command/models.hpp"

namespace pqscan::command {

std::vector<ModelType> models() { return {}; }

}  // namespace pqscan::command
