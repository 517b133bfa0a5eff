#pragma once

#include <string>
#include <vector>

namespace pqscan::numerics {

/// The instruction sets that this build has and this CPU runs, fastest first. The last is portable.
std::vector<std::string> simd_targets();

/// The one in use: the fastest, until another is selected.
std::string simd_target();

/// Takes one of simd_targets(). Call it while no other thread computes.
void select_simd_target(const std::string& name);

}  // namespace pqscan::numerics
