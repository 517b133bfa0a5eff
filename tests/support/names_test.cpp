#include "support/names.hpp"

#include <gtest/gtest.h>

namespace pqscan {

TEST(Suggestion, ForgivesCaseAndSwappedLetters) {
    EXPECT_EQ(suggestion("omega_b", {"omega_D", "omega_B"}), "; did you mean 'omega_B'?");
    EXPECT_EQ(suggestion("bnis", {"budget", "bins"}), "; did you mean 'bins'?");
}

TEST(Suggestion, ListsAFewNamesWhenNoneIsNear) {
    EXPECT_EQ(suggestion("full", {"truncated", "exact"}), "; the nearest is 'exact', of: truncated, exact");
}

}  // namespace pqscan
