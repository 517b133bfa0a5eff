#include "hadronic/prediction/demand.hpp"

#include <gmock/gmock.h>

namespace pqscan::hadronic {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The knobs turned for a rate of 1 at a precision of 1. The lists hold the first knobs.
std::vector<std::size_t> turned_knobs(const std::vector<double>& errors,
                                      const std::vector<std::optional<double>>& seconds, double rounding = 0) {
    TurnCosts costs;
    std::ranges::copy(seconds, costs.begin());
    Rate rate{.value = 1};
    std::ranges::copy(errors, rate.value_error.knobs.begin());
    rate.value_error.rounding = rounding;
    Demand demand(costs);
    demand.consider(rate, 1);
    std::vector<std::size_t> turned;
    for (std::size_t knob = 0; knob < knob_count; ++knob) {
        if (demand.turn[knob]) turned.push_back(knob);
    }
    return turned;
}

TEST(Demand, TurnsNothingWithinTheTarget) { EXPECT_THAT(turned_knobs({0.7, 0.7}, {1, 1}), IsEmpty()); }

TEST(Demand, PrefersACheapKnobThatSuffices) {
    EXPECT_THAT(turned_knobs({0.9, 0.6}, {1, 1}), ElementsAre(0));
    EXPECT_THAT(turned_knobs({0.9, 0.6}, {10, 1}), ElementsAre(1));
}

TEST(Demand, PassesOverKnobsAtTheirEnd) { EXPECT_THAT(turned_knobs({0.9, 0.6}, {std::nullopt, 1}), ElementsAre(1)); }

TEST(Demand, AimsAtATargetJustAboveTheRounding) { EXPECT_THAT(turned_knobs({0.55}, {1}, 0.86), ElementsAre(0)); }

TEST(Demand, SpendsNothingOnPartsFarBelowTheRounding) { EXPECT_THAT(turned_knobs({1}, {1}, 3), IsEmpty()); }

}  // namespace
}  // namespace pqscan::hadronic
