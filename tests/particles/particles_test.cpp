#include <gtest/gtest.h>

#include <cmath>

#include "particles/distribution_amplitudes.hpp"
#include "particles/flavour.hpp"
#include "particles/line_shape.hpp"

namespace pqscan::particles {
namespace {

TEST(Flavour, GivesChargesAndPWaveCouplings) {
    const auto of = [](const char* text) { return parse_flavour(text).value(); };
    const Flavour neutral = of("u anti-u - d anti-d");
    EXPECT_EQ(charge(of("c anti-s").net()), 1);
    EXPECT_EQ(charge(of("d anti-u").net()), -1);
    EXPECT_NEAR(std::abs(p_wave_coupling(of("u anti-d"), of("u anti-d"), neutral)), std::sqrt(2), 1e-15);
    EXPECT_NEAR(std::abs(p_wave_coupling(neutral, of("u anti-d"), of("d anti-u"))), std::sqrt(2), 1e-15);
    EXPECT_NEAR(std::abs(p_wave_coupling(of("u anti-s"), of("u anti-s"), neutral)), std::sqrt(0.5), 1e-15);
    EXPECT_EQ(p_wave_coupling(of("u anti-u + d anti-d"), of("u anti-d"), of("d anti-u")), 0);
    for (const char* wrong :
         {"", "u", "u d", "u anti-t", "u anti-d + u anti-s", "u anti-u + u anti-u", "u anti-u * d anti-d"}) {
        EXPECT_FALSE(parse_flavour(wrong)) << wrong;
    }
}

TEST(DistributionAmplitudes, HaveTheirNormsWhateverTheMoments) {
    const MesonInputs in{0.2, 0.3, 0.1, 0.2, 0.3, 0.4, 0, 0.3, 0.015, -3, 0.5};
    const std::vector<std::pair<MesonKind, std::array<double, 3>>> norms{{MesonKind::vector, {0.2, 0, 0.3}},
                                                                         {MesonKind::pseudoscalar, {0.2, 0.3, 0}},
                                                                         {MesonKind::charmed, {0.2, 0, 0}}};
    for (const auto& [kind, expected] : norms) {
        std::vector<double> coefficients(shapes(kind).size());
        shape_coefficients(kind, in, coefficients);
        std::array<double, 3> integrals{};
        for (std::size_t i = 0; i < coefficients.size(); ++i) {
            const Shape& shape = shapes(kind)[i];
            for (std::size_t k = 0; k < shape.powers.size(); k += 2)
                integrals[shape.structure] += coefficients[i] * shape.powers[k] / (k + 1);
        }
        for (const Structure structure : all_structures)
            EXPECT_NEAR(2 * std::sqrt(6) * integrals[structure], expected[structure], 1e-13);
    }
}

TEST(LineShape, GivesBaBarsPionFormFactor) {
    using enum LineShape;
    std::vector<Resonance> states{
        {gounaris_sakurai, {0.77502, 0.14959, 1}, 0, {0.78191, 0.00813, std::polar(1.644e-3, -0.011)}},
        {gounaris_sakurai, {1.493, 0.427, std::polar(0.158, 3.76)}},
        {gounaris_sakurai, {1.861, 0.316, std::polar(0.068, 1.39)}},
        {gounaris_sakurai, {2.254, 0.109, std::polar(0.0051, 0.70)}}};
    const std::vector<std::pair<double, std::complex<double>>> values{{0.3, {1.21180, 0.00463}},
                                                                      {0.775, {-0.59193, 6.72991}},
                                                                      {0.79, {-1.55386, 5.34694}},
                                                                      {1.6, {0.03362, 0.12088}},
                                                                      {2.5, {-0.10715, -0.03640}}};
    for (const auto& [omega, expected] : values) {
        std::complex<double> sum, norm;
        for (const Resonance& state : states) {
            sum += form_factor(state, {0.13957, 0.13957}, omega);
            norm += state.pole.coupling;
        }
        EXPECT_LT(std::abs(sum / norm - expected), 1e-5) << omega;
    }
}

TEST(LineShape, BreitWignerIsImaginaryAtItsPoleAndRealAtThreshold) {
    const Resonance k_star{LineShape::breit_wigner, {0.9, 0.05, 1}, 4};
    EXPECT_LT(std::abs(form_factor(k_star, {0.5, 0.1}, 0.9) - std::complex(0.0, 18.0)), 1e-12);
    EXPECT_LT(std::abs(form_factor(k_star, {0.5, 0.1}, 0.6) - 1.8), 1e-12);
    EXPECT_EQ(breakup_momentum(0.5, {0.5, 0.1}), 0);
}

}  // namespace
}  // namespace pqscan::particles
