#include "hadronic/models.hpp"

namespace pqscan::hadronic {

std::vector<ModelType> models() { return {}; }

}  // namespace pqscan::hadronic
