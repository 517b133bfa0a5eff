#pragma once

#include <complex>

namespace pqscan::numerics {

/// Beyond this argument I0 leaves the range of single precision.
constexpr double largest_bessel_argument = 80;

/// A distance b, with the functions of it that the Bessel functions of s b need. They factorise, so
/// that no logarithm, root or division is left for each pair of s and b.
struct Distance {
    explicit Distance(double b);

    float value;
    float squared;
    float inverse;
    float inverse_root;
    float log;
};

/// The two solutions of a propagator of virtuality V at x = sqrt|V| b.
struct BesselPair {
    /// K0(x) for V > 0, and its continuation (pi/2)(-Y0(x) + i J0(x)) for V < 0.
    std::complex<double> singular;
    /// I0(x) for V > 0, and J0(x) for V < 0.
    double regular = 0;
};

/// One value of the vector functions of bessel-inl.hpp, on the SIMD target in use.
BesselPair vector_bessel(double virtuality, double b);

}  // namespace pqscan::numerics
