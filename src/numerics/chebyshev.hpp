#pragma once

#include <functional>
#include <span>
#include <vector>

namespace pqscan::numerics {

/// Polynomial interpolation through the Chebyshev nodes of an interval, which leave out its ends.
class Chebyshev {
public:
    Chebyshev(double from, double to, std::size_t count);

    /// In rising order.
    [[nodiscard]] const std::vector<double>& nodes() const { return nodes_; }

    /// The weight of each node's value in the polynomial at x.
    void weights_at(double x, std::span<double> weights) const;

    /// The weight of each node's value in the coefficient of T_degree.
    [[nodiscard]] std::vector<double> coefficient_weights(std::size_t degree) const;

private:
    std::vector<double> nodes_;
    std::vector<double> barycentric_;
};

/// The polynomial through f at `count` Chebyshev nodes, as coefficients of rising powers of x - centre.
std::vector<double> power_series(const std::function<double(double)>& f, double from, double to, std::size_t count,
                                 double centre = 0);

}  // namespace pqscan::numerics
