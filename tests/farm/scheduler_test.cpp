#include "farm/scheduler.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "farm/progress.hpp"
#include "farm/simulated_transport.hpp"
#include "farm/team.hpp"

namespace pqscan::farm {
namespace {

std::vector<Task> lasting(const std::vector<double>& seconds, std::optional<double> guess = {}) {
    std::vector<Task> tasks;
    tasks.reserve(seconds.size());
    for (const double one : seconds) tasks.push_back({{one}, guess.value_or(one)});
    return tasks;
}

struct Simulation {
    explicit Simulation(std::size_t worker_count, double deadline = never, SimulatedTransport::Costs costs = {})
        : workers(worker_count), transport(worker_count, costs), scheduler(transport, {deadline, &stop}) {}

    /// Returns the efficiency.
    double run(const std::vector<Task>& tasks) {
        std::vector<std::size_t> ids(tasks.size());
        std::iota(ids.begin(), ids.end(), 0);
        deliveries.assign(tasks.size(), 0);
        const double start = transport.now();
        double work = 0;
        scheduler.run(tasks, ids, [&](Reply& reply) {
            for (std::size_t i = 0; i < reply.outcomes.size(); ++i) {
                EXPECT_EQ(reply.outcomes[i].values, tasks[reply.ids[i]].content);
                ++deliveries[reply.ids[i]];
                work += reply.seconds[i];
            }
            after_reply();
        });
        return work / static_cast<double>(workers) / (transport.now() - start);
    }

    std::size_t workers;
    std::atomic<Stop> stop = Stop::none;
    SimulatedTransport transport;
    Scheduler scheduler;
    std::vector<int> deliveries;
    std::function<void()> after_reply = [] {};
};

TEST(Scheduler, DeliversEachTaskOnceWhateverTheGuesses) {
    std::mt19937 random(1);
    std::lognormal_distribution<double> spread(-6, 3);
    const std::vector<double> odd_guesses{0, -1, std::nan(""), never};
    for (int trial = 0; trial < 40; ++trial) {
        Simulation simulation(1 + random() % 20);
        for (int round = 0; round < 3; ++round) {
            std::vector<Task> tasks(random() % 300);
            for (Task& task : tasks)
                task = {{spread(random)}, random() % 10 == 0 ? odd_guesses[random() % 4] : spread(random)};
            simulation.run(tasks);
            ASSERT_THAT(simulation.deliveries, testing::Each(1));
        }
    }
}

TEST(Scheduler, StartsTheLongestFirst) {
    Simulation simulation(1);
    simulation.run(lasting({1, 4, 2, 3}));
    std::vector<std::size_t> order;
    for (const auto& start : simulation.transport.started) order.push_back(start.id);
    EXPECT_THAT(order, testing::ElementsAre(1, 3, 2, 0));
}

TEST(Scheduler, QueuesNothingBehindATaskThatOutlastsTheRound) {
    Simulation simulation(2);
    simulation.run(lasting({1, 1}));
    std::vector<double> seconds(10, 1);
    seconds.push_back(10);
    EXPECT_GT(simulation.run(lasting(seconds)), 0.99);
}

TEST(Scheduler, SendsTheNextChunkBeforeAWorkerRunsDry) {
    // Waiting for each chunk would add 40 ms to every 100.
    Simulation simulation(4, never, {.latency = 0.02});
    EXPECT_GT(simulation.run(lasting(std::vector(1000, 0.1))), 0.98);
}

TEST(Scheduler, BundlesQuickTasksAlthoughTheyWereGuessedSlow) {
    Simulation simulation(4);
    EXPECT_GT(simulation.run(lasting(std::vector(40'000, 1e-4), 60)), 0.95);
    EXPECT_LT(simulation.transport.chunks_sent, 400);
}

TEST(Scheduler, SharesOutAChunkThatTurnsOutSlow) {
    std::vector<double> seconds(2000, 1e-5);
    std::fill_n(seconds.begin() + 500, 80, 10);
    Simulation simulation(8);
    EXPECT_GT(simulation.run(lasting(seconds, 1)), 0.8);
}

TEST(Scheduler, KeepsThousandsOfSimulatedWorkersBusy) {
    Simulation simulation(4096);
    EXPECT_GT(simulation.run(lasting(std::vector(4096 * 10, 1.0))), 0.95);
}

TEST(Scheduler, StartsNoTaskThatCannotEndInTime) {
    Simulation simulation(2, 35);
    std::vector<double> seconds(20, 10);
    seconds.push_back(2);
    EXPECT_THROW(simulation.run(lasting(seconds)), Stopped);
    EXPECT_EQ(simulation.transport.started.size(), 7);
    EXPECT_EQ(simulation.deliveries.back(), 1);
    EXPECT_LT(simulation.transport.now(), 35);
}

TEST(Scheduler, TriesATaskWhoseOnlyFaultIsItsGuess) {
    Simulation simulation(1, 5);
    simulation.run(lasting({1, 1}, 3600));
    EXPECT_THAT(simulation.deliveries, testing::Each(1));
}

TEST(Scheduler, InterruptsAtTheDeadlineAndDoesNotWaitLong) {
    Simulation simulation(1, 5);
    EXPECT_THROW(simulation.run(lasting({100})), Stopped);
    EXPECT_THAT(simulation.transport.halts,
                testing::ElementsAre(testing::Pair(Stop::interrupt, testing::DoubleNear(5, 0.1))));
    EXPECT_LT(simulation.transport.now(), 6);
}

TEST(Scheduler, DrainsForAWhileAndThenInterrupts) {
    Simulation simulation(3);
    simulation.after_reply = [&] { simulation.stop = Stop::drain; };
    EXPECT_THROW(simulation.run(lasting({100, 5, 1}, 1)), Stopped);
    EXPECT_THAT(simulation.deliveries, testing::ElementsAre(0, 1, 1));
    EXPECT_THAT(simulation.transport.halts,
                testing::ElementsAre(testing::Pair(Stop::drain, testing::DoubleNear(1, 0.2)),
                                     testing::Pair(Stop::interrupt, testing::DoubleNear(11, 0.2))));
}

TEST(Scheduler, KnowsTheTimeLeft) {
    Simulation simulation(4);
    simulation.after_reply = [&] {
        if (simulation.scheduler.share_done() < 0.9) {
            EXPECT_NEAR(simulation.transport.now() + simulation.scheduler.seconds_left().value(), 200, 3);
        }
    };
    simulation.run(lasting(std::vector(400, 2.0), 0.001));
}

TEST(SimdTarget, IsTheJournalsWhereAllCanAndElseTheFastestInCommon) {
    const std::vector<std::vector<std::string>> offers{{"AVX3", "AVX2", "SCALAR"}, {"AVX2", "SCALAR"}};
    EXPECT_EQ(common_simd_target(offers, ""), "AVX2");
    EXPECT_EQ(common_simd_target(offers, "SCALAR"), "SCALAR");
    EXPECT_EQ(common_simd_target(offers, "AVX3"), "AVX2");
    EXPECT_THROW(common_simd_target({{"AVX2"}, {"SCALAR"}}, ""), InputError);
}

TEST(Progress, ReadsWell) {
    EXPECT_EQ(describe({2, 700, 200, 96, 14, false, 0.429, 199.5}),
              "42% of round 2, 310 of 700 tasks (96 from the journal), 14 failed, 3m20s left");
}

}  // namespace
}  // namespace pqscan::farm
