#include "numerics/quadrature.hpp"

#include <gsl/gsl_integration.h>
#include <gsl/gsl_linalg.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <mutex>

namespace pqscan::numerics {
namespace {

using Rule = std::vector<Node>;

template <Rule (*make)(std::size_t)>
const Rule& cached(std::size_t count) {
    static std::array<std::once_flag, most_rule_nodes + 1> made;
    static std::array<Rule, most_rule_nodes + 1> rules;
    std::call_once(made.at(count), [count] { rules[count] = make(count); });
    return rules[count];
}

Rule make_gauss(std::size_t count) {
    const std::unique_ptr<gsl_integration_glfixed_table, decltype(&gsl_integration_glfixed_table_free)> table(
        gsl_integration_glfixed_table_alloc(count), gsl_integration_glfixed_table_free);
    Rule rule(count);
    for (std::size_t i = 0; i < count; ++i) {
        gsl_integration_glfixed_point(0, 1, i, &rule[i].x, &rule[i].weight, table.get());
    }
    return rule;
}

Rule make_crowded(std::size_t count) {
    Rule rule = gauss_rule(count);
    if (count == 1) return rule;
    for (Node& node : rule) {
        const double u = node.x;
        node = {u * u * (3 - 2 * u), node.weight * 6 * u * (1 - u)};
    }
    return rule;
}

Rule make_log(std::size_t count) {
    Rule rule = crowded_rule(count);
    const std::size_t conditions = std::min<std::size_t>(3, count / 3);
    if (conditions == 0) return rule;

    std::array<double, 3> missing{1, -1, 2};  // the integrals of ln^k x
    std::array<double, 9> effect{};
    for (std::size_t k = 0; k < conditions; ++k) {
        const auto log_power = [&](std::size_t i) { return std::pow(std::log(rule[i].x), k); };
        for (std::size_t i = 0; i < count; ++i) missing[k] -= rule[i].weight * log_power(i);
        for (std::size_t i = 0; i < conditions; ++i) {
            effect[k * conditions + i] = log_power(i) + log_power(count - 1 - i);
        }
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(effect.data(), conditions, conditions);
    gsl_vector_view change = gsl_vector_view_array(missing.data(), conditions);
    gsl_linalg_HH_svx(&matrix.matrix, &change.vector);
    for (std::size_t i = 0; i < conditions; ++i) {
        rule[i].weight += missing[i];
        rule[count - 1 - i].weight += missing[i];
    }
    return rule;
}

}  // namespace

const Rule& gauss_rule(std::size_t count) { return cached<make_gauss>(count); }

const Rule& crowded_rule(std::size_t count) { return cached<make_crowded>(count); }

const Rule& log_rule(std::size_t count) { return cached<make_log>(count); }

void cut_rule(std::span<const double> edges, std::size_t count, Rule& nodes) {
    // A short interval has the same two singular ends as a long one, so it gets more than its length's share.
    const auto share = [&](std::size_t i) { return 0.15 + std::sqrt(edges[i + 1] - edges[i]); };
    const std::size_t intervals = edges.size() - 1;
    double shares_left = 0;
    for (std::size_t i = 0; i < intervals; ++i) shares_left += share(i);

    nodes.clear();
    for (std::size_t i = 0; i < intervals; ++i) {
        const auto here = static_cast<std::size_t>(std::lround((count - nodes.size()) * share(i) / shares_left));
        shares_left -= share(i);
        if (here == 0) continue;
        const double length = edges[i + 1] - edges[i];
        for (const Node& node : log_rule(here)) nodes.push_back({edges[i] + length * node.x, length * node.weight});
    }
}

}  // namespace pqscan::numerics
