#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "command/output.hpp"
#include "command/template.hpp"

namespace pqscan::command {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Estimate read_br(std::string_view output) {
    OutputReader reader({"BR"});
    reader.feed(output);
    return reader.finish().at(0);
}

TEST(Number, IsReadAsFortranAndCPrintIt) {
    for (const char* word : {"1.5e-6", "1.5E-06", "1.5D-06", "0.15d-5", "+.15Q-5", "15D-7", "0.0000015"}) {
        EXPECT_EQ(parse_number(word), 1.5e-6) << word;
    }
    EXPECT_EQ(parse_number("-0.15-100"), -0.15e-100);
    EXPECT_EQ(parse_number("0.15+101"), 0.15e101);
    EXPECT_EQ(parse_number("3."), 3);
    for (const char* word : {"", "-", ".", "1,5", "1.5GeV", "1.5D", "D5", "2024-123", "1.5-3", "1.2.3"}) {
        EXPECT_EQ(parse_number(word), std::nullopt) << word;
    }
}

TEST(Output, GivesTheLastLineOfANameAndIgnoresTheRest) {
    const Estimate estimate = read_br("banner\n\nBR 1 0.5\r\n  BR\t2.0D0   1D-1\nBR is done\nBR2 7\nBR 3 iterations");
    EXPECT_EQ(estimate.value, 2);
    EXPECT_EQ(estimate.error, 0.1);
    EXPECT_EQ(read_br("BR 4").error, 0);
}

TEST(Output, FailsOnWhatIsNoFiniteNumberEvenAfterAGoodLine) {
    for (const char* line : {"BR NaN", "BR -nan", "BR Infinity", "BR 1 inf", "BR ******", "BR 1e999", "BR 1 -0.1"}) {
        EXPECT_THAT([&] { read_br(std::string("BR 1\n") + line); }, ThrowsMessage<std::runtime_error>(HasSubstr(line)));
    }
}

TEST(Output, QuotesALineThatWasNearlyRight) {
    for (const char* line : {"BR = 1.5", "BR=1.5", "BR: 1.5", "BR 1,5", "BR 1.5 +- 0.1", "BR"}) {
        EXPECT_THAT([&] { read_br(line); },
                    ThrowsMessage<std::runtime_error>(HasSubstr(std::string("only '") + line + "'")));
    }
}

TEST(Output, DoesNotDependOnHowItArrives) {
    const std::string text =
        std::string(5000, 'x') + " BR 9\nACP -0.25\nBR 1.25D-06 1D-9\nBR 1" + std::string(5000, '0');
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; ++trial) {
        OutputReader reader({"BR", "ACP"});
        for (std::size_t at = 0, size = 0; at < text.size(); at += size)
            reader.feed(text.substr(at, size = random() % 12));
        const std::vector<Estimate> estimates = reader.finish();
        ASSERT_EQ(estimates[0].value, 1.25e-6);
        ASSERT_EQ(estimates[1].value, -0.25);
    }
}

TEST(Tail, KeepsTheLastLinesAsPrintableText) {
    Tail tail;
    for (int line = 0; line < 10'000; ++line) tail.feed("line " + std::to_string(line) + "\n");
    tail.feed(std::string("\xff\x1b\0end", 6));
    EXPECT_THAT(tail.lines(), testing::StartsWith("\n    line 9981\n"));
    EXPECT_THAT(tail.lines(), testing::EndsWith("line 9999\n    ???end"));
}

TEST(Template, FillsNamesAndLeavesOtherBraces) {
    const Template text(R"({"m": {m}} {{m}} {{m}, {x_1}} { m } {} {1} {)", {"m", "x_1"}, {});
    EXPECT_EQ(text.fill({{"m", "{x_1}"}, {"x_1", "2"}}), R"({"m": {x_1}} {m} {{x_1}, 2} { m } {} {1} {)");
}

TEST(Template, RefusesAnUnknownNameWithItsLine) {
    EXPECT_THAT(
        [] {
            Template("a\nb = {omega_b}\n", {"omega_B"}, {"card", 1});
        },
        ThrowsMessage<InputError>(testing::StartsWith("card:2: unknown name in {omega_b}; did you mean 'omega_B'?")));
}

}  // namespace
}  // namespace pqscan::command
