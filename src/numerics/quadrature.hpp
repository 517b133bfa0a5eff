#pragma once

#include <span>
#include <vector>

namespace pqscan::numerics {

struct Node {
    double x = 0;
    double weight = 0;
};

constexpr std::size_t most_rule_nodes = 2048;

/// Gauss-Legendre on (0, 1), in rising order.
const std::vector<Node>& gauss_rule(std::size_t count);

/// Gauss after the map 3u^2 - 2u^3, which makes a square root at either end smooth.
const std::vector<Node>& crowded_rule(std::size_t count);

/// The crowded rule with its outermost weights changed so that 1, ln x and ln^2 x, and their
/// mirror images, are integrated exactly. Below nine nodes it meets fewer of these conditions.
const std::vector<Node>& log_rule(std::size_t count);

/// A log rule between each two of the rising `edges`, with `count` nodes in all.
void cut_rule(std::span<const double> edges, std::size_t count, std::vector<Node>& nodes);

}  // namespace pqscan::numerics
