#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "farm/clock.hpp"
#include "farm/transport.hpp"

namespace pqscan::farm {

/// The computing threads of this process, as one worker.
class Threads final : public Transport {
public:
    Threads(std::shared_ptr<const Model> model, std::size_t count);
    /// Interrupts the running tasks, and waits for their end.
    ~Threads() override;

    [[nodiscard]] std::vector<std::size_t> threads() const override { return {threads_.size()}; }
    void send(std::size_t worker, Chunk chunk) override;
    std::optional<Reply> receive(double seconds) override;
    void halt(Stop stop) override;
    [[nodiscard]] double now() const override { return steady_seconds(); }

private:
    struct Queued {
        Chunk chunk;
        double last_start = never;
    };

    void work(const std::stop_token& closing);
    [[nodiscard]] Reply compute(Queued queued) const;

    std::shared_ptr<const Model> model_;
    std::atomic<bool> halted_ = false;
    std::stop_source interruption_;

    std::mutex mutex_;
    std::deque<Queued> chunks_;
    std::deque<Reply> replies_;
    std::condition_variable_any chunk_came_;
    std::condition_variable reply_came_;

    std::vector<std::jthread> threads_;
};

}  // namespace pqscan::farm
