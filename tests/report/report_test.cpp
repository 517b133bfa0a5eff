#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <sstream>

#include "builtin/files.hpp"
#include "report/compare/verdict.hpp"
#include "report/document/alignment.hpp"
#include "report/document/cells.hpp"

namespace pqscan::report {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

std::string shown(const Measurement& measurement) {
    std::string text;
    for (const auto& part : measurement_cell(measurement, std::nullopt).parts) {
        if (!part.empty()) text += (text.empty() ? "" : " ") + part;
    }
    return text;
}

std::string shown(double value, double plus, double minus) { return shown({value, Errors{plus, minus}}); }
std::string shown(double value, double error) { return shown(value, error, error); }

TEST(Rounding, FollowsThePdgRule) {
    EXPECT_EQ(shown(0.827, 0.119), "0.83 ±0.12");
    EXPECT_EQ(shown(0.827, 0.367), "0.8 ±0.4");
    EXPECT_EQ(shown(0.827, 0.095), "0.83 ±0.10");
    EXPECT_EQ(shown(0.827, 0.0949), "0.83 ±0.09");
    EXPECT_EQ(shown(0.827, 0.03549), "0.827 ±0.035");
    EXPECT_EQ(shown(0.827, 0.0355), "0.83 ±0.04");
    EXPECT_EQ(shown(123456, 789), "1.235 ±0.008 ×10⁵");
    EXPECT_EQ(shown(1.005, 0.05), "1.01 ±0.05");
}

TEST(Rounding, TheSmallerSideSetsTheDigits) {
    EXPECT_EQ(shown(1.64e-5, 0.40e-5, 0.24e-5), "1.64 +0.40 -0.24 ×10⁻⁵");
    EXPECT_EQ(shown(1.64, 0.4, 1e-14), "1.64 +0.40  0.00");
    EXPECT_EQ(shown(0, 1, 0), "0.0 +1.0  0.0");
    EXPECT_EQ(shown(1.64, 0.21, 0.195), "1.64 ±0.20");
}

TEST(Rounding, KeepsZerosApartFromSmallNumbers) {
    EXPECT_EQ(shown(0, 0), "0");
    EXPECT_EQ(shown(-0.0, 0), "0");
    EXPECT_EQ(shown(-0.0004, 0.05), "0.00 ±0.05");
    EXPECT_EQ(shown(1.2345678e-9, 0), "1.23457 ×10⁻⁹");
    EXPECT_EQ(shown(1.2e-9, 3e-10), "1.20 ±0.30 ×10⁻⁹");
}

TEST(Rounding, ShowsNoDigitBeyondTheNumericalError) {
    EXPECT_EQ(shown({0.123456789, std::nullopt, 6e-4}), "0.1235");
    EXPECT_EQ(shown({0.123456789, Errors{1e-5, 1e-5}, 6e-4}), "0.1235 ±0.0000");
    EXPECT_EQ(shown({-3e-20, Errors{1e-20, 2e-20}, 1e-10}), "0");
    EXPECT_EQ(significant(0.00096, 1), "0.001");
    EXPECT_EQ(significant(2.4e-9, 1), "2e-9");
}

TEST(Rounding, NamesWhatIsMissing) {
    EXPECT_EQ(shown({missing, std::nullopt, missing, true}), "failed");
    EXPECT_EQ(shown({}), "n/a");
    EXPECT_EQ(shown({0.5, Errors{}, 0.005}), "0.500 ±?");
}

TEST(Rounding, StaysWithinHalfADigitAtEveryMagnitude) {
    std::mt19937_64 engine{7};
    const auto magnitude = [&](double from, double to) {
        return std::pow(10.0, std::uniform_real_distribution{from, to}(engine));
    };
    for (int trial = 0; trial < 5000; ++trial) {
        const double value = magnitude(-30, 30) * (trial % 2 == 0 ? 1 : -1);
        const double error = std::abs(value) * magnitude(-6, 1);
        const Measurement measurement{value, Errors{error, error}};
        const int place = last_place(measurement);
        const int power = power_of_ten(measurement);
        const double step = std::pow(10.0, place);
        ASSERT_NEAR(std::stod(fixed(value, place, power)) * std::pow(10.0, power), value, 0.5001 * step);
        const double digits = std::stod(fixed(error, place, place));
        ASSERT_TRUE(digits >= 4 && digits <= 35) << error;
    }
}

TEST(Rounding, TakesOutACommonPowerOnlyFromNumbersOfLikeSize) {
    const auto common = [](double a, double b) {
        return common_power(std::vector<Measurement>{{a}, {0}, {missing}, {b}});
    };
    EXPECT_EQ(common(3e-7, 8e-8), -7);
    EXPECT_EQ(common(3e-5, 8e-7), -6);
    EXPECT_EQ(common(0.4, -0.002), 0);
    EXPECT_EQ(common(3e-5, 8e-9), std::nullopt);
}

TEST(Documents, EscapeTextButNotSymbols) {
    EXPECT_EQ(Text{"5% of a_b & \\c\n→ π"}.latex, "5\\% of a\\_b \\& \\textbackslash{}c $\\to$ $\\pi$");
    EXPECT_EQ(Text::symbol("a_b", "\\alpha_b").latex, "$\\alpha_b$");
    EXPECT_EQ(Text::unit("GeV^-2", -7).latex, "$10^{-7}$ GeV$^{-2}$");
    EXPECT_EQ(Text::unit("1/GeV", -7).plain, "10⁻⁷/GeV");
}

TEST(Documents, AlignNumbersOnTheirPoints) {
    const Table table{
        "",
        {{"x", true}},
        0,
        {{measurement_cell({12.5, Errors{1.5, 1.5}}, 0)}, {measurement_cell({-0.25, Errors{0.12, 0.05}}, 0)}}};
    EXPECT_THAT(align_column(table, 0), ElementsAre("        x        ", "12.5  ±1.5       ", "-0.25 +0.12 -0.05"));
}

TEST(Documents, SplitWideTablesEvenlyAndRepeatTheirKeys) {
    EXPECT_THAT(split_columns({10, 20, 20, 20, 20, 20, 20}, 1, 120),
                ElementsAre(ElementsAre(0, 1, 2, 3), ElementsAre(0, 4, 5, 6)));
    EXPECT_THAT(split_columns({10, 200}, 1, 120), ElementsAre(ElementsAre(0, 1)));
}

TEST(Documents, StackErrorsBeforeTheySplitATable) {
    Table table{"BR", {{"channel"}}, 1, {{Text{"a"}}}};
    for (int source = 0; source < 12; ++source) {
        table.columns.push_back({"s", true});
        table.rows[0].push_back(errors_cell({0.33, 0.15}, {-2}, Sides::both));
    }
    std::ostringstream out;
    render_text(out, {.tables = {table}});
    EXPECT_THAT(out.str(), ::testing::ContainsRegex("─\na( +\\+0.33){12}\n( +-0.15){12}\n$"));
}

std::vector<Published> published(const std::string& rows) {
    return read_published("where,channel,observable,value,source,plus,minus\n" + rows, "paper.csv");
}

TEST(Verdicts, UseThePublishedErrorOnOurSide) {
    const Published theirs =
        published("T1,a,BR,1.00e-6,s,0.30e-6,0.06e-6\nT1,a,BR,1.00e-6,t,0.40e-6,0.08e-6\n").front();
    EXPECT_EQ(judge({1.50e-6}, theirs).word, "agrees");
    EXPECT_EQ(judge({1.52e-6}, theirs).word, "close");
    EXPECT_EQ(judge({0.85e-6}, theirs).word, "close");
    EXPECT_EQ(judge({0.75e-6, Errors{1, 1}}, theirs).word, "differs");
    EXPECT_NEAR(judge({0.75e-6, std::nullopt, 0.02e-6}, theirs).distance, -2, 1e-9);
    EXPECT_EQ(judge({missing, std::nullopt, missing, true}, theirs).word, "failed");
}

TEST(Verdicts, UseOurErrorWhereThePaperHasNone) {
    const Published theirs = published("Eq. 1,,R,0.40,,,\n").front();
    EXPECT_EQ(judge({0.42}, theirs).word, "agrees");
    EXPECT_EQ(judge({0.42, Errors{0.002, 0.002}}, theirs).word, "differs");
    EXPECT_EQ(judge({0.46}, theirs).word, "differs");
    EXPECT_EQ(judge({0.45, Errors{0, 0.05}}, theirs).word, "agrees");
}

TEST(Sums, AllowForThePrintedDigitsAndNoMore) {
    const auto adds_up = [](const std::string& total) {
        const auto all =
            published("T1,a,BR,2.00,s,0.30,0.30\nT1,a,BR,2.00,t,0.40,0.40\nT2,a,BR,2.00,total,0.50," + total);
        return check_sum(all.back(), all).value().adds_up;
    };
    // The components allow 0.493 to 0.507.
    EXPECT_TRUE(adds_up("0.51"));
    EXPECT_TRUE(adds_up("0.49"));
    EXPECT_FALSE(adds_up("0.52"));
    EXPECT_FALSE(adds_up("0.48"));
}

TEST(Sums, OfTheHadronicPapersFailInTwoPlaces) {
    const auto faulty = [](const std::string& name, int totals) {
        const auto all = read_published(builtin::find("configs/published/" + name + ".csv").value(), name);
        std::vector<std::string> labels;
        for (const auto& entry : all) {
            const auto sum = check_sum(entry, all);
            totals -= sum ? 1 : 0;
            if (sum && !sum->adds_up) labels.push_back(entry.where + " " + entry.label());
        }
        EXPECT_EQ(totals, 0);
        return labels;
    };
    EXPECT_THAT(faulty("bc-d-pipi", 9), ElementsAre("Table 2 BR.D0_rho", "Eq. 36 BR2_Ds_1700"));
    EXPECT_THAT(faulty("bc-kpi-h", 3), IsEmpty());
}

TEST(PublishedTables, ThatAreBuiltInAllRead) {
    for (const auto& path : builtin::list("configs/published")) {
        EXPECT_FALSE(read_published(builtin::find(path).value(), path).empty());
    }
}

TEST(PublishedTables, RefuseWhatIsUnclear) {
    const auto refused = [](const std::string& rows, const std::string& cause) {
        EXPECT_THAT([&] { published(rows); }, ThrowsMessage<InputError>(HasSubstr(cause)));
    };
    refused("T,a,BR,1.0,s,0.1,0.1\nT,a,BR,1.1,t,0.1,0.1\n", "paper.csv:3: BR.a has another value on line 2");
    refused("T,a,BR,1.0,s,0.1,0.1\nT,a,BR,1.0,s,0.2,0.1\n", "has its s error already");
    refused("T,a,BR,1.0,s,0.1,\n", "column 'minus' is empty");
    refused("T,a,BR,1.0,s,-0.1,0.1\n", "column 'plus' is negative");
    refused("T,a,,1.0,,,\n", "column 'observable' is empty");
}

}  // namespace
}  // namespace pqscan::report
