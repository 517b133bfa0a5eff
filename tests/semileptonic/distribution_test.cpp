// The decay distribution from explicit Dirac matrices, with no transversity amplitude and no epsilon tensor.
// The hadronic matrix elements are the traces of Eq. 42, so Eqs 53-55 are tested on the way.
#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "semileptonic/decay/observables.hpp"
#include "semileptonic/setup.hpp"

namespace pqscan::semileptonic::testing {
namespace {

using std::numbers::pi;
using FourVector = std::array<double, 4>;

struct Dirac {
    std::array<Complex, 16> entries{};

    Dirac(Complex diagonal = 0) {
        for (int i = 0; i < 4; ++i) entries[5 * i] = diagonal;
    }
    Dirac(double diagonal) : Dirac(Complex(diagonal)) {}
    [[nodiscard]] Complex trace() const { return entries[0] + entries[5] + entries[10] + entries[15]; }
};

Dirac operator*(const Dirac& a, const Dirac& b) {
    Dirac product;
    for (int i = 0; i < 64; ++i)
        product.entries[i / 4] += a.entries[i / 16 * 4 + i % 4] * b.entries[i % 4 * 4 + i / 4 % 4];
    return product;
}

Dirac operator+(Dirac a, const Dirac& b) {
    for (int i = 0; i < 16; ++i) a.entries[i] += b.entries[i];
    return a;
}

Dirac operator-(const Dirac& a, const Dirac& b) { return a + -1.0 * b; }

/// With an upper index, in the chiral representation.
Dirac gamma(int mu) {
    const Complex i(0, 1);
    const std::array<std::array<Complex, 4>, 4> pauli{{{1, 0, 0, 1}, {0, 1, 1, 0}, {0, -i, i, 0}, {1, 0, 0, -1}}};
    Dirac matrix;
    for (int k = 0; k < 4; ++k) {
        matrix.entries[k / 2 * 4 + 2 + k % 2] = pauli[mu][k];
        matrix.entries[8 + k / 2 * 4 + k % 2] = (mu == 0 ? 1.0 : -1.0) * pauli[mu][k];
    }
    return matrix;
}

Dirac gamma5() { return Complex(0, 1) * gamma(0) * gamma(1) * gamma(2) * gamma(3); }

Dirac slash(const FourVector& p) { return p[0] * gamma(0) - p[1] * gamma(1) - p[2] * gamma(2) - p[3] * gamma(3); }

Dirac bar(const Dirac& a) {
    Dirac adjoint;
    for (int i = 0; i < 16; ++i) adjoint.entries[i] = std::conj(a.entries[i % 4 * 4 + i / 4]);
    return gamma(0) * adjoint * gamma(0);
}

/// From the rest frame of `frame`, which moves along z.
FourVector boosted(const FourVector& p, const FourVector& frame) {
    const double mass = std::sqrt(square(frame[0]) - square(frame[3]));
    return {(frame[0] * p[0] + frame[3] * p[3]) / mass, p[1], p[2], (frame[0] * p[3] + frame[3] * p[0]) / mass};
}

/// LHCb's angles for a decaying b quark: theta_l between the l- and the flight of the lepton pair, theta_D between the
/// D_s and the flight of the D_s*, and phi between the normals l- x l+ and D_s x pi.
struct Angles {
    double lepton = 0;
    double hadron = 0;
    double phi = 0;
};

struct Event {
    Transition t;
    double q2 = 14;
    double lepton_mass = 1.776;
    double m_b = 4.5;
    double sigma1 = 0.6;
    double sigma2 = 0.23;
    Couplings left{{-0.3, 0.2}, {4, 1}, {-4, 0.7}};
    Couplings right{{0.1, -0.15}, {0.5, -2}, {1.2, 0.9}};

    /// Summed over the leptons' spins, for unit couplings of the two currents. The daughter flies along z.
    [[nodiscard]] double squared_amplitude(const Angles& angles) const {
        const double momentum = std::sqrt(t.lambda(q2)) / (2 * t.M);
        const FourVector daughter{std::hypot(t.m, momentum), 0, 0, momentum};
        const FourVector q{t.M - daughter[0], 0, 0, -momentum};
        const double k = std::sqrt(q2 / 4 - square(lepton_mass));
        const auto lepton = [&](double sign) {
            const double transverse = sign * k * std::sin(angles.lepton);
            return slash(boosted({std::sqrt(q2) / 2, -transverse * std::cos(angles.phi),
                                  -transverse * std::sin(angles.phi), -sign * k * std::cos(angles.lepton)},
                                 q));
        };
        const Dirac v = gamma(0);
        // In D_s* -> D_s pi the polarisation vector is the direction of the D_s.
        const Dirac spin = t.daughter == Daughter::pseudoscalar
                               ? gamma5()
                               : slash(boosted({0, std::sin(angles.hadron), 0, std::cos(angles.hadron)}, daughter));
        const Dirac hadrons =
            std::sqrt(t.M * t.m) / 2 * (1.0 + v) * gamma5() * spin * (sigma1 + sigma2 * (slash(daughter) - t.m * v));
        const Dirac minus = 1.0 - gamma5();
        const Dirac plus = 1.0 + gamma5();
        Dirac vertex;
        for (int mu = 0; mu < 4; ++mu) {
            const Dirac g = gamma(mu);
            const Dirac i_sigma_q = -0.5 * (g * slash(q) - slash(q) * g);
            const Dirac vector = g * (left.c9 * minus + right.c9 * plus) -
                                 2 * m_b / q2 * i_sigma_q * (left.c7 * plus + right.c7 * minus);
            const Dirac axial = g * (left.c10 * minus + right.c10 * plus);
            vertex = vertex +
                     (mu == 0 ? 1.0 : -1.0) * g * ((hadrons * vector).trace() + (hadrons * axial).trace() * gamma5());
        }
        return ((lepton(1) + lepton_mass) * vertex * (lepton(-1) - lepton_mass) * bar(vertex)).trace().real();
    }

    /// The product's observables at the same point, in LHCb's angles.
    [[nodiscard]] std::function<double(const std::string&)> observables() const {
        Shipped symmetry("bc-spin-symmetry", {"Sigma1p=0", "Sigma1pp=0", "a0Sigma2p=0", "a0Sigma2pp=0"});
        symmetry["Sigma1"] = sigma1;
        symmetry["a0Sigma2"] = sigma2;
        const Values table = symmetry.compute(t.daughter == Daughter::vector ? "Dsstar" : "Ds", {{q2, q2}});
        FormFactors f{};
        std::ranges::transform(form_factor_names(t.daughter), f.begin(),
                               [&](const std::string& name) { return table("ff_" + name + "_q2"); });
        const CurrentCouplings couplings{{left.c7 + right.c7, left.c9 + right.c9, left.c10 + right.c10},
                                         {left.c7 - right.c7, left.c9 - right.c9, left.c10 - right.c10}};
        const Amplitudes amplitudes = transversity_amplitudes(t, m_b, q2, couplings, f, false);
        const double beta2 = 1 - 4 * square(lepton_mass) / q2;
        const Angular I = angular_coefficients(amplitudes, amplitudes, beta2);
        const Moments moments(I, I, std::sqrt(beta2), 1);
        const ObservableSet set(t.daughter);
        Predictions predictions(set.list(), {{0}}, 1);
        set.enter({moments, moments}, {.lhcb_angles = true}, Extent::whole, 0, {}, predictions.row(0, 0));
        return [predictions, list = set.list()](const std::string& name) {
            return predictions.at(0, 0, place_named(list, name)).value;
        };
    }
};

/// Eq. 7 and Table 1.
double angular_sum(const std::function<double(const std::string&)>& S, const Angles& angles) {
    using std::cos;
    using std::sin;
    const auto [l, h, phi] = angles;
    return square(sin(h)) * (S("S1s") + S("S2s") * cos(2 * l) + S("S6s") * cos(l) +
                             square(sin(l)) * (S("S3") * cos(2 * phi) + S("S9") * sin(2 * phi))) +
           square(cos(h)) * (S("S1c") + S("S2c") * cos(2 * l)) +
           sin(2 * h) * sin(2 * l) * (S("S4") * cos(phi) + S("S8") * sin(phi)) +
           sin(2 * h) * sin(l) * (S("S5") * cos(phi) + S("S7") * sin(phi));
}

// In the normalisation of Eq. 80, a squared amplitude is q2 / 2 times the sum of Eq. 7.
TEST(Distribution, OfAVectorDaughterIsThatOfTheDiracAlgebra) {
    std::mt19937 random(4);
    const auto angle = [&](double most) { return std::uniform_real_distribution<>(0, most)(random); };
    for (const Event& event :
         {Event{{Daughter::vector, 6.274, 2.112}}, Event{{Daughter::vector, 6.274, 2.112}, 2, 0.3}}) {
        const auto S = event.observables();
        for (const char* name : {"S7", "S8", "S9"}) EXPECT_GT(std::abs(S(name)), 1e-3) << name;
        for (int i = 0; i < 20; ++i) {
            const Angles angles{angle(pi), angle(pi), angle(2 * pi)};
            EXPECT_NEAR(event.squared_amplitude(angles) / (event.q2 / 2 * S("BR")), angular_sum(S, angles), 1e-11);
        }
    }
}

TEST(Distribution, OfAPseudoscalarDaughterIsThatOfTheDiracAlgebra) {
    const Event event{{Daughter::pseudoscalar, 6.274, 1.969}};
    const auto value = event.observables();
    for (const double theta : {0.1, 0.9, 2.0}) {
        const double shape = 0.75 * (1 - value("FH")) * square(std::sin(theta)) + value("FH") / 2;
        EXPECT_NEAR(event.squared_amplitude({theta}) / (event.q2 / 2 * value("BR")), 8.0 / 3 * shape, 1e-11);
    }
}

}  // namespace
}  // namespace pqscan::semileptonic::testing
