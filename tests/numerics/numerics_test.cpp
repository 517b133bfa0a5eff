#include <gsl/gsl_sf_bessel.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "numerics/bessel.hpp"
#include "numerics/chebyshev.hpp"
#include "numerics/quadrature.hpp"
#include "numerics/simd_target.hpp"

namespace pqscan::numerics {
namespace {

double integral(const std::vector<Node>& rule, const std::function<double(double)>& f) {
    double sum = 0;
    for (const Node& node : rule) sum += node.weight * f(node.x);
    return sum;
}

void expect_bessel_like_gsl(double x, double b) {
    // In single precision the argument itself is known to about 2e-7 x.
    const double tolerance = 3e-6 + 3e-7 * x;
    const BesselPair space_like = vector_bessel(x * x / (b * b), b);
    EXPECT_NEAR(space_like.singular.real() / gsl_sf_bessel_K0(x), 1, tolerance + (x < 2 ? 1e-5 * x : 0)) << x;
    EXPECT_EQ(space_like.singular.imag(), 0);
    EXPECT_NEAR(space_like.regular / gsl_sf_bessel_I0(x), 1, tolerance) << x;

    const BesselPair time_like = vector_bessel(-x * x / (b * b), b);
    const std::complex hankel = std::numbers::pi / 2 * std::complex(-gsl_sf_bessel_Y0(x), gsl_sf_bessel_J0(x));
    EXPECT_LT(std::abs(time_like.singular / hankel - 1.0), tolerance) << x;
    EXPECT_NEAR(time_like.regular, gsl_sf_bessel_J0(x), tolerance) << x;
}

TEST(Bessel, AgreesWithGslOnEveryTarget) {
    for (const std::string& target : simd_targets()) {
        SCOPED_TRACE(target);
        select_simd_target(target);
        ASSERT_EQ(simd_target(), target);
        std::mt19937 random(1);
        std::uniform_real_distribution<double> uniform;
        for (int i = 0; i < 2000; ++i) {
            expect_bessel_like_gsl(1e-4 * std::pow(largest_bessel_argument / 1e-4, uniform(random)),
                                   0.01 + 10 * uniform(random));
        }
        for (const double x : {1.9999, 2.0, 2.0001, 3.9999, 4.0, 4.0001, largest_bessel_argument})
            expect_bessel_like_gsl(x, 1);
        EXPECT_TRUE(std::isfinite(vector_bessel(0, 1).singular.real()));
    }
    select_simd_target(simd_targets().front());
}

TEST(Quadrature, LogRuleIsExactForLogarithmsAtBothEnds) {
    for (const std::size_t count : {9, 14, 37, 200}) {
        const std::vector<Node>& rule = log_rule(count);
        EXPECT_NEAR(integral(rule, [](double x) { return x; }), 0.5, 1e-12);
        EXPECT_NEAR(integral(rule, [](double x) { return std::log(1 - x); }), -1, 1e-9);
        EXPECT_NEAR(integral(rule, [](double x) { return std::pow(std::log(x), 2); }), 2, 1e-12);
    }
}

TEST(Quadrature, CutRuleHasTheCountAskedForAndResolvesEachCut) {
    std::mt19937 random(2);
    std::vector<Node> rule;
    for (int trial = 0; trial < 50; ++trial) {
        const double cut = std::uniform_real_distribution(0.05, 0.95)(random);
        const std::size_t count = 40 + random() % 40;
        cut_rule(std::array{0.0, cut, 1.0}, count, rule);
        EXPECT_EQ(rule.size(), count);
        EXPECT_NEAR(integral(rule, [&](double x) { return std::log(std::abs(x - cut)); }),
                    cut * std::log(cut) + (1 - cut) * std::log(1 - cut) - 1, 1e-9);
    }
}

TEST(Chebyshev, InterpolatesAndFindsCoefficients) {
    const Chebyshev polynomial(1, 3, 6);
    const auto f = [](double x) { return 2 + 0.5 * std::cos(5 * std::acos(x - 2)); };
    std::vector<double> values, weights(6);
    for (const double x : polynomial.nodes()) values.push_back(f(x));
    const auto apply = [&](const std::vector<double>& row) {
        return std::inner_product(row.begin(), row.end(), values.begin(), 0.0);
    };
    for (const double x : {1.0, 1.7, polynomial.nodes()[2], 3.0}) {
        polynomial.weights_at(x, weights);
        EXPECT_NEAR(apply(weights), f(x), 1e-13);
    }
    EXPECT_NEAR(apply(polynomial.coefficient_weights(5)), 0.5, 1e-13);
    EXPECT_NEAR(apply(polynomial.coefficient_weights(0)), 2, 1e-13);
    EXPECT_NEAR(power_series(f, 1, 3, 6, 2).back(), 8, 1e-11);
}

}  // namespace
}  // namespace pqscan::numerics
