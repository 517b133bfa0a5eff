#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "pqcd/integrand.hpp"

namespace pqscan::benchmarks {

/// alpha_s(t) C(t), interpolated in ln ln(t/Lambda), so that no integrator pays for running the Wilson coefficients.
class WeightTable {
public:
    explicit WeightTable(const pqcd::Evolution& evolution)
        : lambda_(evolution.coupling.lambda), count_(evolution.weight_count), values_((steps + 1) * count_) {
        for (std::size_t i = 0; i <= steps; ++i) {
            const double t = lambda_ * std::exp(std::exp(lowest + step * i));
            evolution.weights(t, std::span(values_).subspan(i * count_, count_));
        }
    }

    void at(double t, std::span<double> weights) const {
        const double place = std::clamp((std::log(std::log(t / lambda_)) - lowest) / step, 0.0, steps - 1e-6);
        const auto below = static_cast<std::size_t>(place);
        const double* const low = &values_[below * count_];
        for (std::size_t w = 0; w < count_; ++w) weights[w] = low[w] + (place - below) * (low[count_ + w] - low[w]);
    }

private:
    static constexpr std::size_t steps = 4096;
    static constexpr double lowest = -5;
    static constexpr double step = 8.0 / steps;

    double lambda_;
    std::size_t count_;
    std::vector<double> values_;
};

}  // namespace pqscan::benchmarks
