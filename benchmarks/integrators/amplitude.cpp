#include "integrators/amplitude.hpp"

#include <algorithm>
#include <numeric>

#include "hadronic/diagrams/kernel.hpp"

namespace pqscan::benchmarks {
namespace {

using hadronic::Flow;
using hadronic::Term;

/// Adds factor * kernel(x) * u_z^i * u_x3^j, with u = 2x - 1, to coefficients in the order of the moments.
void add_monomial(double factor, const pqcd::Linear& kernel, std::size_t i, std::size_t j,
                  const hadronic::Nesting& place, const std::array<pqcd::Axis, 3>& axes,
                  std::vector<double>& coefficients) {
    const std::array<std::size_t, 3> stride{axes[1].moments * axes[2].moments, axes[2].moments, 1};
    const auto add = [&](double part, std::size_t z, std::size_t x3) {
        if (part == 0) return;
        if (axes[place.z].moments > 1) {
            coefficients.at(z * stride[place.z] + x3 * stride[place.x3]) += factor * part;
        } else if (z % 2 == 0) {
            // In factorisable emission z is in no propagator, and its integral is elementary.
            coefficients.at(x3 * stride[place.x3]) += factor * part / (z + 1);
        }
    };
    add(kernel({0.5, 0.5, 0.5}), i, j);
    add(kernel.slope[place.z] / 2, i + 1, j);
    add(kernel.slope[place.x3] / 2, i, j + 1);
}

/// Of one term of B_c -> D (V ->) h h, under the delta wave function.
std::vector<double> coefficients_of(const Term& term, const hadronic::Setup& setup, hadronic::Diagram diagram,
                                    double omega, const std::vector<double>& shape_pairs) {
    const double eta = setup.eta(omega);
    const hadronic::Kernel kernel = hard_kernel(setup, {setup, diagram, eta}, diagram, term.current, term.flow);
    const auto axes = integrand_of(setup, diagram, eta, {}).axes;
    std::vector<double> coefficients(axes[0].moments * axes[1].moments * axes[2].moments);
    auto pair = shape_pairs.begin();
    for (const particles::Shape& first : particles::shapes(setup.mesons.first)) {
        const double mass_factor = first.structure == particles::leading ? 1 : omega / setup.m_Bc;
        for (const particles::Shape& second : particles::shapes(setup.mesons.second)) {
            const double factor = prefactor_of(setup, diagram) * mass_factor * *pair++;
            for (std::size_t i = 0; i < first.powers.size(); ++i) {
                for (std::size_t j = 0; j < second.powers.size(); ++j) {
                    const double sign = (term.flow == Flow::A ? j : i) % 2 == 0 ? 1 : -1;
                    add_monomial(sign * factor * first.powers[i] * second.powers[j],
                                 kernel[first.structure][second.structure], i, j, nesting_of(diagram), axes,
                                 coefficients);
                }
            }
        }
    }
    return coefficients;
}

}  // namespace

DiagramIntegrand::DiagramIntegrand(const hadronic::Physics& physics, const hadronic::Decay& decay, const Point& point,
                                   hadronic::Diagram letter, double omega)
    : diagram(letter), setup_(physics.inputs.basis(decay, point).setup), eta_(setup_.eta(omega)) {
    const hadronic::Coefficients linear = physics.inputs.coefficients(decay, point);
    const std::size_t pair_count = shapes(setup_.mesons.first).size() * shapes(setup_.mesons.second).size();
    std::vector<qcd::WilsonCoefficients> weights;
    for (const Term& term : decay.terms) {
        if (term.topology != topology_of(diagram)) continue;
        const std::size_t weight = std::ranges::find(weights, term.wilson_weights()) - weights.begin();
        if (weight == weights.size()) weights.push_back(term.wilson_weights());
        const auto ckm = linear.ckm[std::ranges::find(decay.ckm_factors, term.ckm) - decay.ckm_factors.begin()];
        const auto pairs = linear.shapes.begin() + term.components[0] * pair_count;
        polynomials.push_back({weight,
                               {ckm, std::conj(ckm)},
                               coefficients_of(term, setup_, diagram, omega, {pairs, pairs + pair_count})});
    }
    evolution = evolution_of(setup_, diagram, weights);
}

Conjugates DiagramIntegrand::fold(const std::vector<std::complex<double>>& moments) const {
    Conjugates sum{};
    for (const auto& [weight, ckm, coefficients] : polynomials) {
        const auto first = moments.begin() + weight * coefficients.size();
        const auto value = std::inner_product(coefficients.begin(), coefficients.end(), first, std::complex<double>());
        sum += {ckm[0] * value, ckm[1] * value};
    }
    return sum;
}

}  // namespace pqscan::benchmarks
