#include <numbers>
#include <random>

#include "study/fixture.hpp"

namespace pqscan::study {

using enum Source::Kind;

TEST(Budget, WithoutAStudyThereAreOnlyCentralValuesAndNoEmptyAxes) {
    ToyJob job([](Inputs) { return 3; });
    job.request.channels = {1, 0};
    const MemorySink result = job.result();
    EXPECT_EQ(result.texts("channel"), (Texts{"two", "one"}));
    EXPECT_EQ(result.texts("variation"), Texts{"central"});
    EXPECT_TRUE(near(result["y"], {6, 3}));
    for (const char* name : {"s", "y_s", "window", "edge", "source", "y_plus", "point"})
        EXPECT_FALSE(result.datasets.contains(name)) << name;
    EXPECT_EQ(result.attributes.at("observables"), Attribute("y\nasymmetry"));
    EXPECT_FALSE(std::signbit(result["asymmetry"][0]));
}

TEST(Budget, SourcesAddInQuadratureOnEachSideAndComeFromOneRound) {
    ToyJob job([](Inputs x) { return 10 + x[0] - 2 * x[1] + x[2]; });
    job.set(0, 0, 3, 1);
    job.set(1, 0, 0.5, 2);
    job.request.bins = {{0, 2}, {2, 4}};
    job.study = Budget{{{"first", together, {0}}, {"second", together, {1}}}};
    RecordingFarm farm(*job.model);
    const MemorySink result = job.result(farm);
    EXPECT_EQ(farm.rounds.size(), 1);
    EXPECT_EQ(result.texts("variation"), (Texts{"central", "first+", "first-", "second+", "second-"}));
    EXPECT_EQ(result.texts("variation_source"), (Texts{"", "first", "first", "second", "second"}));
    EXPECT_TRUE(near(result["y"], {10, 13, 9, 9, 14}));
    EXPECT_TRUE(near(result["y_plus"], {3, 4}));
    EXPECT_TRUE(near(result["y_minus"], {1, 1}));
    EXPECT_TRUE(near(result["y_s_total_plus"], {5, 15}));
    EXPECT_TRUE(near(result["y_total_minus"], {std::numbers::sqrt2}));
    EXPECT_TRUE(near(result["asymmetry_total_plus"], {0}, 0));
    EXPECT_EQ(result.axes("y_s_plus"), (Texts{"channel", "s", "source"}));
    EXPECT_EQ(count_items(job), 5 * 3);
    EXPECT_EQ(result.warnings(), "");
}

TEST(Budget, AParabolaHasAnErrorOnOneSideOnly) {
    ToyJob job([](Inputs x) { return x[0] * x[0]; });
    job.study = Budget{{{"a", together, {0}}}};
    const MemorySink result = job.result();
    EXPECT_TRUE(near(result["y_plus"], {1}));
    EXPECT_EQ(result["y_minus"][0], 0);
    EXPECT_FALSE(std::signbit(result["y_minus"][0]));
}

TEST(Budget, CornersFindWhatMovingTogetherMisses) {
    ToyJob job([](Inputs x) { return x[0] - 2 * x[1]; });
    job.study = Budget{{{"ab", together, {0, 1}}}};
    EXPECT_TRUE(near(job.result()["y_plus"], {1}));
    job.study = Budget{{{"ab", corners, {0, 1}}}};
    const MemorySink result = job.result();
    EXPECT_EQ(result.texts("variation"), (Texts{"central", "ab++", "ab+-", "ab-+", "ab--"}));
    EXPECT_TRUE(near(result["y"], {0, -1, 3, -3, 1}));
    EXPECT_TRUE(near(result["y_plus"], {3}));
}

TEST(Budget, AConventionIsASource) {
    ToyJob job([](Inputs) { return 2; });
    job.study = Budget{{{"choice", conventions, {}, {{0, 1}}}}};
    const MemorySink result = job.result();
    EXPECT_EQ(result.texts("variation"), (Texts{"central", "sign=minus"}));
    EXPECT_EQ(result.texts("convention_value"), (Texts{"plus", "minus"}));
    EXPECT_TRUE(near(result["y_minus"], {4}));
    EXPECT_TRUE(near(result["y_plus"], {0}));
}

TEST(Budget, TheSignOfACorrelationCounts) {
    for (const auto& [correlation, error] : {std::pair{0.9, 0.447}, {-0.9, 1.949}}) {
        ToyJob job([](Inputs x) { return x[0] - x[1]; });
        job.correlate_a_b(correlation);
        job.study = Budget{{{"ab", correlated, {0, 1}}}};
        const MemorySink result = job.result();
        EXPECT_EQ(result.texts("variation"), (Texts{"central", "ab.1+", "ab.1-", "ab.2+", "ab.2-"}));
        EXPECT_TRUE(near(result["y_total_plus"], {error}, 5e-4));
        EXPECT_TRUE(near(result["y_minus"], {error}, 5e-4));
    }
}

TEST(Budget, CorrelatedSourcesPropagateLinearlyWhateverTheUnits) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (int trial = 0; trial < 50; ++trial) {
        const std::array errors{std::pow(10, 9 * uniform(random)), std::pow(10, 9 * uniform(random)), 1.0};
        const std::array slopes{uniform(random), uniform(random), uniform(random)};
        const double ab = 0.45 * uniform(random);
        const double bc = 0.85 * uniform(random);
        ToyJob job(
            [&](Inputs x) { return slopes[0] * x[0] / errors[0] + slopes[1] * x[1] / errors[1] + slopes[2] * x[2]; });
        for (std::size_t i = 0; i < 3; ++i) job.set(i, 0, errors[i], errors[i]);
        job.correlations = {{{2, 1, 0}, {1, bc, 0, bc, 1, ab, 0, ab, 1}}};
        job.request.channels = {0, 1};
        job.study = Budget{{{"all", correlated, {0, 1, 2}}}};
        const auto [a, b, c] = slopes;
        const double variance = a * a + b * b + c * c + 2 * ab * a * b + 2 * bc * b * c;
        const MemorySink result = job.result();
        EXPECT_TRUE(near(result["y_total_plus"], {std::sqrt(variance), 2 * std::sqrt(variance)}));
        EXPECT_NEAR(result["covariance"][1], 2 * variance, 1e-12);
    }
}

TEST(Budget, NoErrorIsFormedWithoutAFailedVariation) {
    ToyJob job([](Inputs x) { return x[0] < 0 ? throw std::runtime_error("no convergence") : x[0] + x[1]; });
    job.request.bins = {{0, 2}};
    job.derived = {{"positive", "max(y.one, 0)"}};
    job.study = Budget{{{"a", together, {0}}, {"b", together, {1}}}};
    const MemorySink result = job.result();
    EXPECT_TRUE(near(result["status"], {0, 0, 1, 0, 0}));
    EXPECT_EQ(result.texts("status_reason"), (Texts{"", "", "no convergence", "", ""}));
    EXPECT_TRUE(near(result["y_plus"], {NAN, 1}));
    EXPECT_TRUE(near(result["y_s_total_plus"], {NAN}));
    EXPECT_TRUE(near(result["positive_total_minus"], {NAN}));
    EXPECT_EQ(result.summary.failed_items, 2);
    EXPECT_EQ(result.summary.messages, Texts{"one (a-) failed: no convergence"});
}

TEST(Budget, InfinityFailsButAnUndefinedValueOnlyWarns) {
    ToyJob job([](Inputs x) { return std::log(x[0]); });
    job.study = Budget{{{"a", together, {0}}}};
    job.set(0, 1, 1, 1);
    EXPECT_TRUE(mentions(job.result().warnings(), "one (a-) failed: y is infinite"));
    job.set(0, 1, 1, 2);
    const MemorySink result = job.result();
    EXPECT_EQ(result.summary.failed_items, 0);
    EXPECT_TRUE(mentions(result.warnings(), "y is not defined in every variation"));
}

TEST(Budget, OnlyASourceThatMovesNothingAtAllIsReported) {
    ToyJob job([](Inputs x) { return 1e-20 * (1 + 1e-6 * x[0]); });
    job.derived = {{"twice", "2 * c"}};
    job.study = Budget{{{"slight", together, {0}}, {"idle", together, {1}}, {"through_derived", together, {2}}}};
    EXPECT_EQ(job.result().warnings(), "the source 'idle' moves nothing: no result of this job depends on b");
}

TEST(Budget, WhatCannotBeVariedIsRefused) {
    ToyJob job([](Inputs) { return 1; });
    job.study = Budget{{{"A", together, {0}, {}, {"job.toml", 7}}, {"B", together, {1}}}};
    job.config.parameters[0].min = -0.5;
    EXPECT_EQ(job.refusal(), "job.toml:7: the variation 'A-' takes 'a' to -1, but its physical range begins at -0.5");
    job.set(0, 0.1, 0.2, 0.2);
    job.config.parameters[0].max = 0.3;
    EXPECT_EQ(job.refusal(), "accepted");
    job.toy->largest_sum = 1;
    EXPECT_TRUE(mentions(job.refusal(), "the model refuses the variation 'B+': a + b is too large"));
    job.correlate_a_b(0.5);
    EXPECT_TRUE(mentions(job.refusal(), "'a' and 'b' are correlated (0.5)"));
    job.set(1, 0, 0, 0);
    EXPECT_TRUE(mentions(job.refusal(), "'b' has no error"));
    job.study = Budget{{{"C", together, {2}}, {"again", together, {2}}}};
    EXPECT_TRUE(mentions(job.refusal(), "would count twice"));
}

TEST(Scan, RepeatsTheBudgetAtEachPointUnderOneRule) {
    ToyJob job([](Inputs x) { return x[0] * (1 + x[1]); });
    job.request.channels = {0, 1};
    job.study = Budget{{{"b", together, {1}}}};
    job.scan = Scan{{0}, {}, {6000}};
    std::vector<double> values;
    std::vector<double> errors;
    for (int i = 0; i < 6000; ++i) {
        const double a = job.scan->points.emplace_back(1, i)[0];
        values.insert(values.end(), {a, 2 * a, 0, 2 * a, 4 * a, 0});
        errors.insert(errors.end(), {a, 2 * a});
    }
    RecordingFarm farm(*job.model);
    const MemorySink result = job.result(farm);
    EXPECT_EQ(result.axes("y"), (Texts{"point", "channel", "variation"}));
    EXPECT_EQ(result["y"], values);
    EXPECT_EQ(result["y_plus"], errors);
    EXPECT_EQ(result["y_total_minus"], errors);
    EXPECT_EQ(farm.rounds.size(), 2);
    ASSERT_EQ(job.toy->regions.size(), 1);
    EXPECT_TRUE(near(job.toy->regions[0].lower, {0, -1, 0}));
    EXPECT_TRUE(near(job.toy->regions[0].upper, {5999, 1, 0}));
}

TEST(Scan, AFailureStaysAtItsPointAndAnUnphysicalPointIsRefused) {
    ToyJob job([](Inputs x) { return x[0] == 2 ? throw std::runtime_error("pole") : x[0]; });
    job.request.channels = {0, 1};
    job.scan = Scan{{0}, {{1}, {2}, {3}}};
    const MemorySink result = job.result();
    EXPECT_TRUE(near(result["status"], {0, 0, 1, 1, 0, 0}));
    EXPECT_TRUE(mentions(result.warnings(), "two (central at a = 2) failed: pole"));
    job.toy->largest_sum = 2.5;
    EXPECT_TRUE(mentions(job.refusal(), "point at a = 3: a + b is too large"));
}

namespace {

ToyJob job_with(const std::vector<Derived>& derived) {
    ToyJob job([](Inputs x) { return x[0]; });
    job.set(0, 3, 1, 1);
    job.request = {.channels = {0, 1}, .bins = {{0, 2}, {2, 4}}, .windows = {{0, 10}, {10, 20}}};
    job.window_names = {"low", "high"};
    job.derived = derived;
    return job;
}

}  // namespace

TEST(Derived, ExpressionsMeanWhatAPhysicistExpects) {
    const std::vector<std::pair<std::string, double>> cases{{"-a^2", -9},
                                                            {"2^3^2", 512},
                                                            {"a**2", 9},
                                                            {"2^-1", 0.5},
                                                            {"1/2*a", 1.5},
                                                            {"log(exp(a))", 3},
                                                            {"log10(1e3)", 3},
                                                            {"sqrt  (y.two^2)", 6},
                                                            {"pi", std::numbers::pi},
                                                            {"pow(a, 2)", 9},
                                                            {"a == 3 ? .5 : 1.", 0.5},
                                                            {"1/b", NAN},
                                                            {"a >= 3", 1},
                                                            {"y_window.two.high", 90},
                                                            {"y.one/y.two", 0.5},
                                                            {" y.one\n  + 1 ", 4}};
    for (const auto& [text, value] : cases)
        EXPECT_TRUE(near(job_with({{"x", text}}).result()["x"], {value}, 1e-15)) << text;
}

TEST(Derived, BinsWindowsAndEarlierQuantitiesCombineAndKeepTheirCorrelations) {
    ToyJob job = job_with({{"ratio", "y.two / y.one"},
                           {"shape", "y_s.one * ratio"},
                           {"share", "y_window.one / y.two"},
                           {"last", "share.high * a"}});
    job.study = Budget{{{"a", together, {0}}}};
    const MemorySink result = job.result();
    EXPECT_TRUE(near(result["ratio_total_plus"], {0}));
    EXPECT_EQ(result.axes("shape"), (Texts{"s", "variation"}));
    EXPECT_TRUE(near(result["shape"], {6, 8, 4, 18, 24, 12}));
    EXPECT_EQ(result.axes("share_total_plus"), Texts{"window"});
    EXPECT_TRUE(near(result["last"], {22.5, 30, 15}));
    EXPECT_EQ(result.datasets.at("last").array.attributes.at("channels"), Attribute("one\ntwo"));
}

TEST(Derived, NumericalErrorsAddLinearly) {
    ToyJob job = job_with({{"ratio", "y.two / y.one"}, {"square", "ratio^2"}});
    job.toy->relative_error = 1e-6;
    const MemorySink result = job.result();
    EXPECT_TRUE(near(result["ratio_numerical_error"], {4e-6}, 1e-10));
    EXPECT_TRUE(near(result["square_numerical_error"], {16e-6}, 1e-10));
}

TEST(Derived, AQuantityOfAChannelThatIsNotComputedIsLeftOutWithAWarning) {
    ToyJob job = job_with({{"ratio", "y.two / y.one"}, {"later", "2 * ratio"}, {"kept", "y.one"}});
    job.request.channels = {0};
    const MemorySink result = job.result();
    EXPECT_EQ(result.attributes.at("derived"), Attribute("kept"));
    EXPECT_TRUE(mentions(result.warnings(), "ratio, later"));
}

TEST(Derived, MistakesAreNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{{"y.on", "did you mean 'one'"},
                                                                 {"Y.one", "did you mean 'y'"},
                                                                 {"y", "needs a channel"},
                                                                 {"one", "is a channel"},
                                                                 {"A", "did you mean 'a'"},
                                                                 {"y_window.one.hihg", "did you mean 'high'"},
                                                                 {"y.one.low", "not given per window"},
                                                                 {"y_s.one + y_window.one", "cannot be combined"},
                                                                 {"x + 1", "defined above"},
                                                                 {"a = 2", "right-hand side"},
                                                                 {"0,5 * a", "0.5"},
                                                                 {"Sqrt(a)", "did you mean 'sqrt'"},
                                                                 {"(a", "cannot read"},
                                                                 {"", "cannot read"},
                                                                 {"2 a", "cannot read"}};
    for (const auto& [text, part] : cases) EXPECT_TRUE(mentions(job_with({{"x", text}}).refusal(), part)) << text;
    ToyJob job = job_with({{"x", "y_s.one"}});
    job.request.bins.clear();
    EXPECT_TRUE(mentions(job.refusal(), "needs [bins]"));
}

TEST(Derived, NamesThatWouldCollideAreRefused) {
    for (const char* name : {"status", "chi2", "y", "y_plus", "y_total", "y_mean_error", "s_edges", "datum", "fit"}) {
        EXPECT_TRUE(mentions(job_with({{name, "1"}}).refusal(), "reserved")) << name;
    }
    EXPECT_TRUE(mentions(job_with({{"R_std", "1"}, {"R", "1"}}).refusal(), "reserved"));
    EXPECT_TRUE(mentions(job_with({{"a", "1"}}).refusal(), "another name"));
}

}  // namespace pqscan::study
