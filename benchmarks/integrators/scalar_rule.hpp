#pragma once

#include <complex>
#include <vector>

#include "integrators/weight_table.hpp"
#include "pqcd/tables.hpp"

namespace pqscan::benchmarks {

/// pqcd::Integrator one node at a time, in double precision and on GSL's Bessel functions. It has the same
/// nodes and the same running sum, and takes no logarithm in the loop over b either. It has no Sudakov cap.
class ScalarRule {
public:
    ScalarRule(const pqcd::Evolution& evolution, std::size_t panels);

    [[nodiscard]] std::vector<std::complex<double>> moments(const pqcd::Integrand& integrand) const;

private:
    using Column = std::vector<std::complex<double>>;
    class Row;

    struct Distance {
        double b;
        double h;
        double slope;
        double offset;
        /// ln(b db) less each leg's exponent(b), the inner one first.
        std::array<double, 2> log_factor;
        /// g(1/b)
        std::vector<double> weights;
    };

    void leg_at_distances(std::size_t place, const pqcd::Fractions& x, std::vector<double>& values) const;
    void sum_beyond(const Column& terms, Column& sums) const;
    void weights_at(double t, std::span<double> weights) const;

    pqcd::Evolution evolution_;
    pqcd::Tables tables_;
    WeightTable weight_table_;
    std::vector<Distance> distances_;
};

}  // namespace pqscan::benchmarks
