#pragma once

#include <algorithm>
#include <map>

#include "farm/transport.hpp"

namespace pqscan::farm {

/// Workers of one thread each, on a simulated clock. A task takes as many seconds as the first number of its content.
class SimulatedTransport final : public Transport {
public:
    struct Costs {
        /// One way.
        double latency = 1e-3;
        /// What the master spends on each message that it sends or receives.
        double master_seconds = 20e-6;
    };

    struct Started {
        std::size_t id = 0;
        double time = 0;
    };

    SimulatedTransport(std::size_t workers, const Costs& costs) : costs_(costs), workers_(workers) {}

    [[nodiscard]] std::vector<std::size_t> threads() const override {
        return std::vector<std::size_t>(workers_.size(), 1);
    }
    [[nodiscard]] double now() const override { return now_; }

    void send(std::size_t worker, Chunk chunk) override {
        ++chunks_sent;
        now_ += costs_.master_seconds;
        const double arrival = now_ + costs_.latency;
        double& time = workers_[worker];
        time = std::max(time, arrival);
        const double last_start = std::min(arrival + chunk.start_within, time + chunk.patience);
        Reply reply{worker, chunk.ids};
        for (std::size_t i = 0; i < chunk.ids.size() && time <= last_start; ++i) {
            started.push_back({chunk.ids[i], time});
            time += chunk.contents[i].front();
            reply.outcomes.push_back({chunk.contents[i]});
            reply.seconds.push_back(chunk.contents[i].front());
        }
        replies_.emplace(time + costs_.latency, std::move(reply));
    }

    std::optional<Reply> receive(double seconds) override {
        if (replies_.empty() || replies_.begin()->first > now_ + seconds) {
            now_ += seconds;
            return std::nullopt;
        }
        auto next = replies_.extract(replies_.begin());
        now_ = std::max(now_, next.key()) + costs_.master_seconds;
        return std::move(next.mapped());
    }

    /// The simulated tasks take no notice, as those of a model that never looks at its stop token.
    void halt(Stop stop) override { halts.emplace_back(stop, now_); }

    std::size_t chunks_sent = 0;
    std::vector<Started> started;
    std::vector<std::pair<Stop, double>> halts;

private:
    Costs costs_;
    /// When each will have done all that it was sent.
    std::vector<double> workers_;
    std::multimap<double, Reply> replies_;
    double now_ = 0;
};

}  // namespace pqscan::farm
