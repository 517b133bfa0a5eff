#include "support/duration.hpp"

#include <gtest/gtest.h>

namespace pqscan {

TEST(Duration, ReadsUnits) {
    EXPECT_EQ(parse_duration("1h30m"), 5400);
    EXPECT_EQ(parse_duration("1 h 30 min"), 5400);
    EXPECT_EQ(parse_duration("1.5h"), 5400);
    EXPECT_EQ(parse_duration("2d3s"), 172803);
    EXPECT_EQ(parse_duration("500ms"), 0.5);
}

TEST(Duration, ReadsSlurmsForms) {
    EXPECT_EQ(parse_duration("1:30"), 90);
    EXPECT_EQ(parse_duration("1:30:00"), 5400);
    EXPECT_EQ(parse_duration("1-2"), 93600);
    EXPECT_EQ(parse_duration("1-2:03"), 93780);
    EXPECT_EQ(parse_duration("1-02:03:04"), 93784);
}

TEST(Duration, RefusesWhatIsUnclear) {
    for (const char* text : {"", "30", "0s", "-5m", "1h30", "5m1h", "1m1m", "h", "1..5h", "1:", "1:2:3:4", "1e9d",
                             "99999999d", "1 30m", "ten minutes"}) {
        EXPECT_EQ(parse_duration(text), std::nullopt) << text;
    }
}

}  // namespace pqscan
