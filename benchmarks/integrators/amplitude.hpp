#pragma once

#include <array>
#include <complex>
#include <vector>

#include "hadronic/diagrams/integrand.hpp"
#include "hadronic/prediction/family.hpp"

namespace pqscan::benchmarks {

/// The amplitudes of B_c+ and of B_c-.
using Conjugates = std::array<std::complex<double>, 2>;

inline Conjugates& operator+=(Conjugates& sum, const Conjugates& part) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += part[i];
    return sum;
}

inline double cp_average(const Conjugates& amplitudes) {
    return (std::norm(amplitudes[0]) + std::norm(amplitudes[1])) / 2;
}

/// One diagram of a decay at one pair mass, in a form that any integrator can take.
class DiagramIntegrand {
public:
    /// Kernels and distribution amplitudes: a polynomial in 2x - 1 of the fractions, laid out as one weight's moments.
    struct Polynomial {
        std::size_t weight = 0;
        Conjugates ckm;
        std::vector<double> coefficients;
    };

    DiagramIntegrand(const hadronic::Physics& physics, const hadronic::Decay& decay, const Point& point,
                     hadronic::Diagram letter, double omega);

    [[nodiscard]] hadronic::NodeCounts counts(int level) const { return node_counts(setup_, diagram, level); }
    [[nodiscard]] pqcd::Integrand integrand(int level) const {
        return integrand_of(setup_, diagram, eta_, counts(level));
    }
    /// From the moments of a product rule.
    [[nodiscard]] Conjugates fold(const std::vector<std::complex<double>>& moments) const;

    hadronic::Diagram diagram;
    pqcd::Evolution evolution;
    std::vector<Polynomial> polynomials;

private:
    hadronic::Setup setup_;
    double eta_;
};

using Amplitude = std::vector<DiagramIntegrand>;

}  // namespace pqscan::benchmarks
