#include "numerics/simd_fits.hpp"

#include <gsl/gsl_sf_bessel.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "numerics/chebyshev.hpp"

namespace pqscan::numerics {
namespace {

using std::numbers::pi;

template <std::size_t count>
void fit(std::array<float, count>& powers, const std::function<double(double)>& f, double from, double to,
         double centre = 0) {
    std::ranges::copy(power_series(f, from, to, count, centre), powers.begin());
}

double regular_part(double y) { return y > 0 ? gsl_sf_bessel_I0(std::sqrt(y)) : gsl_sf_bessel_J0(std::sqrt(-y)); }

double remainder_part(double y) {
    const double x = std::sqrt(std::abs(y));
    return (y > 0 ? gsl_sf_bessel_K0(x) : -pi / 2 * gsl_sf_bessel_Y0(x)) + regular_part(y) * std::log(x);
}

/// What is left of the time-like function without its leading oscillation and decay.
std::complex<double> envelope(double inverse_square) {
    const double x = 1 / std::sqrt(inverse_square);
    return std::complex(-gsl_sf_bessel_Y0(x), gsl_sf_bessel_J0(x)) * std::polar(pi / 2 * std::sqrt(x), -x - pi / 4);
}

SimdFits make_fits() {
    const auto exp2 = [](double r) { return std::exp2(r); };
    const auto cos_pi = [](double r2) { return std::cos(pi * std::sqrt(r2)); };
    const auto sin_pi = [](double r2) { return std::sin(pi * std::sqrt(r2)) / std::sqrt(r2); };
    const auto modulus = [](double v) { return std::abs(envelope(v)); };
    const auto phase = [](double v) { return std::arg(envelope(v)) / (pi * std::sqrt(v)); };
    const auto scaled_k0 = [](double v) { return gsl_sf_bessel_K0_scaled(1 / v) / std::sqrt(v); };
    const auto scaled_i0 = [](double v) { return gsl_sf_bessel_I0_scaled(1 / v) / std::sqrt(v); };

    SimdFits fits{};
    fit(fits.exp2, exp2, -0.5, 0.5);
    fit(fits.cos_pi, cos_pi, 0, 0.25);
    fit(fits.sin_pi, sin_pi, 0, 0.25);
    fit(fits.regular, regular_part, SimdFits::near_from, SimdFits::near_to, SimdFits::near_centre);
    fit(fits.remainder, remainder_part, SimdFits::near_from, SimdFits::near_to, SimdFits::near_centre);
    fit(fits.modulus, modulus, 0, -1 / SimdFits::near_from);
    fit(fits.phase, phase, 0, -1 / SimdFits::near_from);
    fit(fits.scaled_k0, scaled_k0, 0, 1 / std::sqrt(SimdFits::near_to), SimdFits::far_centre);
    fit(fits.scaled_i0, scaled_i0, 0, 1 / std::sqrt(SimdFits::near_to), SimdFits::far_centre);
    return fits;
}

}  // namespace

const SimdFits& simd_fits() {
    static const SimdFits fits = make_fits();
    return fits;
}

}  // namespace pqscan::numerics
