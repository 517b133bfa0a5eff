#include "support/text.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "support/hash.hpp"

namespace pqscan {
namespace {

using Texts = std::vector<std::string>;

TEST(Text, SplittingDropsEmptyPiecesAndJoiningKeepsThem) {
    EXPECT_EQ(split(", a,b, , c, ", ", "), (Texts{"a,b", "c"}));
    EXPECT_EQ(joined({"", "a", ""}, ", "), ", a, ");
}

TEST(Text, AReplacementIsNotReplacedAgain) { EXPECT_EQ(replaced("%a%%", "%", "%%"), "%%a%%%%"); }

TEST(Text, HashesTheSameFromAStream) {
    const std::string text(200'001, 'x');
    std::istringstream stream(text);
    EXPECT_EQ(hash_of(stream), hash_of(text));
    EXPECT_EQ(hash_of("").text(), "99aa06d3014798d86001c324468d497f");
}

}  // namespace
}  // namespace pqscan
