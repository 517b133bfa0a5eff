#pragma once

#include <vector>

#include "pqscan/model.hpp"

namespace pqscan::semileptonic {

std::vector<ModelType> models();

}  // namespace pqscan::semileptonic
