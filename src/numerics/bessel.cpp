#include "numerics/bessel.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/bessel.cpp"
#include <hwy/foreach_target.h>

#include "numerics/bessel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pqscan::numerics::HWY_NAMESPACE {

BesselPair first_lane(double virtuality, double b) {
    const BesselPairs pairs = Bessel(simd_fits(), splat(virtuality)).at(Distance(b));
    return {{hn::GetLane(pairs.singular.re), hn::GetLane(pairs.singular.im)}, hn::GetLane(pairs.regular)};
}

}  // namespace pqscan::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pqscan::numerics {

Distance::Distance(double b)
    : value(b), squared(b * b), inverse(1 / b), inverse_root(1 / std::sqrt(b)), log(std::log(b)) {}

HWY_EXPORT(first_lane);

BesselPair vector_bessel(double virtuality, double b) { return HWY_DYNAMIC_DISPATCH(first_lane)(virtuality, b); }

}  // namespace pqscan::numerics
#endif
