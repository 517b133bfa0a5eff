#include "numerics/chebyshev.hpp"

#include <gsl/gsl_poly.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pqscan::numerics {
namespace {

double angle_of_node(std::size_t node, std::size_t count) {
    return std::numbers::pi * (count - node - 0.5) / static_cast<double>(count);
}

}  // namespace

Chebyshev::Chebyshev(double from, double to, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const double angle = angle_of_node(i, count);
        nodes_.push_back((from + to) / 2 + (to - from) / 2 * std::cos(angle));
        barycentric_.push_back(i % 2 == 0 ? std::sin(angle) : -std::sin(angle));
    }
}

void Chebyshev::weights_at(double x, std::span<double> weights) const {
    double sum = 0;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (x == nodes_[i]) {
            std::ranges::fill(weights, 0);
            weights[i] = 1;
            return;
        }
        weights[i] = barycentric_[i] / (x - nodes_[i]);
        sum += weights[i];
    }
    for (double& weight : weights) weight /= sum;
}

std::vector<double> Chebyshev::coefficient_weights(std::size_t degree) const {
    const std::size_t count = nodes_.size();
    std::vector<double> weights(count);
    for (std::size_t i = 0; i < count; ++i) {
        weights[i] = (degree == 0 ? 1.0 : 2.0) / count * std::cos(degree * angle_of_node(i, count));
    }
    return weights;
}

std::vector<double> power_series(const std::function<double(double)>& f, double from, double to, std::size_t count,
                                 double centre) {
    const std::vector<double> nodes = Chebyshev(from, to, count).nodes();
    std::vector<double> values(count), differences(count), powers(count), workspace(count);
    std::ranges::transform(nodes, values.begin(), f);
    gsl_poly_dd_init(differences.data(), nodes.data(), values.data(), count);
    gsl_poly_dd_taylor(powers.data(), centre, differences.data(), nodes.data(), count, workspace.data());
    return powers;
}

}  // namespace pqscan::numerics
