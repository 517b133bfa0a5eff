#pragma once

#include <array>

namespace pqscan::numerics {

/// The polynomials behind the vector functions, in rising powers. They are fitted to GSL at first use.
/// Bessel functions are taken at x = sqrt|y|, where y > 0 is space-like and y < 0 time-like.
struct SimdFits {
    static constexpr float near_from = -16;
    static constexpr float near_to = 4;
    static constexpr float near_centre = -6;
    static constexpr float far_centre = 0.25;

    /// 2^r, for |r| <= 1/2.
    std::array<float, 6> exp2;
    /// cos(pi r) and sin(pi r)/r, in r^2, for |r| <= 1/2.
    std::array<float, 5> cos_pi;
    std::array<float, 5> sin_pi;

    /// I0 or J0, which are one entire function of y, in y - near_centre.
    std::array<float, 8> regular;
    /// K0 + I0 ln x, or -(pi/2) Y0 + J0 ln x: another entire function, in y - near_centre.
    std::array<float, 8> remainder;

    /// Far and time-like, in 1/x^2: (pi/2)(-Y0 + i J0) = modulus/sqrt(x) exp(i (x + pi/4 + pi phase/x)).
    std::array<float, 4> modulus;
    std::array<float, 4> phase;

    /// Far and space-like, in 1/x - far_centre: sqrt(x) e^x K0 and sqrt(x) e^-x I0.
    std::array<float, 6> scaled_k0;
    std::array<float, 12> scaled_i0;
};

const SimdFits& simd_fits();

}  // namespace pqscan::numerics
