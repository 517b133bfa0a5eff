#pragma once

#include <functional>
#include <map>
#include <string>

#include "integrators/cube.hpp"

namespace pqscan::benchmarks {

struct PeerResult {
    Conjugates value;
    /// The peer's own estimate, over all components.
    double error = 0;
};

/// Integrates with this many calls of the cube in all.
using Peer = std::function<PeerResult(Cube& cube, std::size_t calls, int seed)>;

/// By name. Cuba's are there only if the build found it.
std::map<std::string, Peer> peers();

}  // namespace pqscan::benchmarks
