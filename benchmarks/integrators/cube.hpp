#pragma once

#include "integrators/amplitude.hpp"
#include "integrators/weight_table.hpp"

namespace pqscan::benchmarks {

/// How the diagrams are put to a general integrator.
struct Presentation {
    /// Sums c with d, and g with h, at each point, where they partly cancel.
    bool paired = false;
    /// Sums both orders of b1 and b2 over the triangle of the smaller and the larger, which has no kink at b1 = b2.
    bool ordered = false;
    /// Takes the maps of pqscan's own rule: 3u^2 - 2u^3 in the fractions, and sin^2 in b.
    bool mapped = false;
    /// Shares the calls among the diagrams by their errors in a pilot run, instead of equally.
    bool piloted = false;
};

/// One or two diagrams as a function on the unit cube. It refers to them.
class Cube {
public:
    Cube(std::span<const DiagramIntegrand> diagrams, Presentation presentation);

    [[nodiscard]] std::size_t dimension() const { return free_axes_.size() + 2; }
    /// The evaluations of a diagram in one call.
    [[nodiscard]] std::size_t cost() const { return parts_.size() * (presentation_.ordered ? 2 : 1); }
    Conjugates operator()(const double* u);

private:
    struct Part {
        const DiagramIntegrand& source;
        pqcd::Integrand integrand;
        WeightTable weight_table;
    };

    Conjugates value_of(const Part& part, const pqcd::Fractions& x, double b1, double b2);
    void set_monomials(const pqcd::Fractions& x);

    Presentation presentation_;
    std::vector<Part> parts_;
    std::vector<std::size_t> free_axes_;
    std::vector<double> monomials_;
    std::vector<double> weights_;
};

std::vector<Cube> cubes_of(const Amplitude& amplitude, Presentation presentation);

}  // namespace pqscan::benchmarks
