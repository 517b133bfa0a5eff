// The factors of an integrand, with one node of the fractions in each lane. Highway includes this once for each target.
#if defined(PQSCAN_FACTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PQSCAN_FACTORS_INL
#undef PQSCAN_FACTORS_INL
#else
#define PQSCAN_FACTORS_INL
#endif

#include "numerics/bessel-inl.hpp"
#include "pqcd/tables.hpp"

HWY_BEFORE_NAMESPACE();
namespace pqscan::pqcd::HWY_NAMESPACE {

using namespace numerics::HWY_NAMESPACE;
using numerics::SimdFits;

struct LaneFractions {
    Vec x0;
    Vec x1;
    Vec x2;

    HWY_INLINE Vec operator()(const Linear& f) const {
        const Vec outer = hn::MulAdd(splat(f.slope[1]), x1, hn::MulAdd(splat(f.slope[0]), x0, splat(f.constant)));
        return hn::MulAdd(splat(f.slope[2]), x2, outer);
    }
    HWY_INLINE Vec operator()(const Quadratic& f) const {
        return hn::NegMulAdd((*this)(f.plus), (*this)(f.minus), splat(f.constant));
    }
};

HWY_INLINE Vec fraction_factor(const SimdFits& fits, const Integrand& integrand, const LaneFractions& x) {
    Vec exponent = splat(integrand.log_norm) - x(integrand.exponent);
    for (const Power& power : integrand.powers) {
        const Vec y = hn::Abs(x(power.y));
        exponent = hn::MulAdd(splat(power.exponent), log(hn::NegMulAdd(y, y, y)), exponent);
    }
    for (const Damping& damping : integrand.dampings) {
        exponent = exponent - splat(damping.strength) / hn::Max(x(damping.y), splat(1e-10F));
    }
    return exp(fits, exponent);
}

/// A leg as a function of b. Its logarithms are taken once, here.
class LaneLeg {
public:
    /// `place` is the leg's in DistanceNode::leg.
    HWY_INLINE LaneLeg(const Leg& leg, std::size_t place, double lambda, const Tables& tables, const LaneFractions& x)
        : width_(x(-std::numbers::log2e * leg.width)), count_(leg.sudakov.size()), place_(place) {
        const qcd::Sudakov::MomentumTerms& c = tables.sudakov.momentum_terms();
        for (std::size_t i = 0; i < count_; ++i) {
            const SudakovTerm& term = leg.sudakov[i];
            const Vec q = log(hn::Max(x(term.momentum), splat(term.least)) * splat(1 / lambda));
            const Vec log_q = log(q);
            const Vec logs =
                hn::MulAdd(hn::MulAdd(splat(c.log_squared), log_q, splat(c.log)), log_q, splat(c.constant));
            const Vec of_momentum = hn::MulAdd(splat(c.q_log) * q, log_q - splat(1), logs);
            terms_[i] = {q, of_momentum * splat(-std::numbers::log2e_v<float>)};
        }
    }

    /// log2 of exp(-S), without its power of ln(t/Lambda).
    [[nodiscard]] HWY_INLINE Vec sudakov(const DistanceNode& node) const {
        Vec sum = splat(node.leg[place_]);
        for (std::size_t i = 0; i < count_; ++i) {
            const Vec s = hn::MulAdd(terms_[i].q, splat(node.slope), terms_[i].of_momentum + splat(node.offset));
            sum = sum + hn::IfThenElseZero(terms_[i].q > splat(node.h), s);
        }
        return sum;
    }

    /// log2 of the Gaussians and of b db.
    [[nodiscard]] HWY_INLINE Vec wave(const DistanceNode& node) const {
        return hn::MulAdd(width_, splat(node.b.squared), splat(node.measure));
    }

private:
    struct Term {
        Vec q;
        Vec of_momentum;
    };

    Term terms_[4];
    Vec width_;
    std::size_t count_;
    std::size_t place_;
};

/// The part of the hard scale that the fractions set, and the weights there.
class LaneScale {
public:
    HWY_INLINE LaneScale(Vec t, double lambda, const Tables& tables)
        : log_t_(log(t * splat(1 / lambda))),
          y_(hn::Clamp(log(log_t_), splat(tables.lowest_y), splat(tables.highest_y))),
          above_(y_ > splat(tables.threshold_y)),
          from_low_centre_(y_ - splat((tables.lowest_y + tables.threshold_y) / 2)),
          from_high_centre_(y_ - splat((tables.threshold_y + tables.highest_y) / 2)) {}

    /// The lanes in which 1/b is the larger scale.
    [[nodiscard]] HWY_INLINE Mask yields_to(const DistanceNode& node) const { return splat(node.h) > log_t_; }

    [[nodiscard]] HWY_INLINE Vec weight(const WeightFit& fit) const {
        return hn::IfThenElse(above_, polynomial(fit.above_m_b, from_high_centre_),
                              polynomial(fit.below_m_b, from_low_centre_));
    }

    /// ln ln(t/Lambda)
    [[nodiscard]] HWY_INLINE Vec y() const { return y_; }

private:
    Vec log_t_;
    Vec y_;
    Mask above_;
    Vec from_low_centre_;
    Vec from_high_centre_;
};

}  // namespace pqscan::pqcd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
