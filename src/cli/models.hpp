#pragma once

#include <vector>

#include "pqscan/model.hpp"

namespace pqscan::cli {

std::vector<ModelType> built_in_models();

}  // namespace pqscan::cli
