#include "pqscan/simple_model.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "model/serial_farm.hpp"

namespace pqscan {
namespace {

class RootModel : public SimpleModel {
public:
    explicit RootModel(double seconds)
        : SimpleModel({}, {.channels = {{"once"}, {"twice"}}, .observables = {{"root"}, {"edge", Extent::bin}}},
                      seconds) {}

    void evaluate(const Request& request, const Point& point, std::size_t channel, Row row) const override {
        if (point.parameters[0] < 0) throw std::domain_error("negative");
        row(0) = {static_cast<double>(channel + 1) * std::sqrt(point.parameters[0]), 0};
        for (std::size_t bin = 0; bin < request.bins.size(); ++bin) row(1, bin) = {request.bins[bin].to, 0};
    }
};

}  // namespace

TEST(SimpleModel, AFailureStaysInItsRowHoweverPointsAreBundled) {
    for (const double seconds : {1e-9, 4e-3, 1.0}) {
        const RootModel model(seconds);
        SerialFarm farm(model);
        const std::vector<Point> points{{{4}}, {{-1}}, {{9}}};
        const Predictions result = model.predict({.channels = {1, 0}, .bins = {{0, 1}, {1, 3}}}, points, farm);
        EXPECT_EQ(result.at(0, 0, 0).value, 4);
        EXPECT_EQ(result.at(2, 1, 0).value, 3);
        EXPECT_EQ(result.at(2, 1, 1, 1).value, 3);
        EXPECT_EQ(result.failure(0, 0), nullptr);
        EXPECT_TRUE(std::isnan(result.at(1, 0, 0).value));
        ASSERT_NE(result.failure(1, 0), nullptr);
        EXPECT_EQ(*result.failure(1, 0), "negative");
    }
}

TEST(SimpleModel, AFailureFailsItsTaskSoThatNoJournalKeepsIt) {
    struct CountingFarm : SerialFarm {
        using SerialFarm::SerialFarm;
        std::vector<Outcome> run(std::span<const Task> tasks) override {
            std::vector<Outcome> outcomes = SerialFarm::run(tasks);
            for (const Outcome& outcome : outcomes) failed.push_back(!outcome.failure.empty());
            return outcomes;
        }
        std::vector<bool> failed;
    };
    const RootModel model(1e-9);
    CountingFarm farm(model);
    (void)model.predict({.channels = {0}}, std::vector<Point>{{{4}}, {{-1}}, {{9}}}, farm);
    EXPECT_EQ(farm.failed, (std::vector{true, false, true, false}));
}

}  // namespace pqscan
