#include "semileptonic/models.hpp"

namespace pqscan::semileptonic {

std::vector<ModelType> models() { return {}; }

}  // namespace pqscan::semileptonic
