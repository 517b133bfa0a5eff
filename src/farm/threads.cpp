#include "farm/threads.hpp"

#include <utility>

#include "model/serial_farm.hpp"

namespace pqscan::farm {

Threads::Threads(std::shared_ptr<const Model> model, std::size_t count) : model_(std::move(model)) {
    for (std::size_t i = 0; i < count; ++i) {
        threads_.emplace_back([this](const std::stop_token& closing) { work(closing); });
    }
}

Threads::~Threads() {
    halt(Stop::interrupt);
    for (std::jthread& thread : threads_) thread.request_stop();
}

void Threads::send(std::size_t /*worker*/, Chunk chunk) {
    const double last_start = now() + chunk.start_within;
    {
        const std::scoped_lock lock(mutex_);
        chunks_.push_back({std::move(chunk), last_start});
    }
    chunk_came_.notify_one();
}

std::optional<Reply> Threads::receive(double seconds) {
    std::unique_lock lock(mutex_);
    if (seconds > 0) reply_came_.wait_for(lock, Seconds(seconds), [&] { return !replies_.empty(); });
    if (replies_.empty()) return std::nullopt;
    Reply reply = std::move(replies_.front());
    replies_.pop_front();
    return reply;
}

void Threads::halt(Stop stop) {
    if (stop >= Stop::drain) halted_ = true;
    if (stop == Stop::interrupt) interruption_.request_stop();
}

void Threads::work(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (chunk_came_.wait(lock, closing, [&] { return !chunks_.empty(); })) {
        Queued queued = std::move(chunks_.front());
        chunks_.pop_front();
        lock.unlock();
        Reply reply = compute(std::move(queued));
        lock.lock();
        replies_.push_back(std::move(reply));
        reply_came_.notify_one();
    }
}

Reply Threads::compute(Queued queued) const {
    Reply reply{.ids = std::move(queued.chunk.ids)};
    const std::stop_token interruption = interruption_.get_token();
    double time = now();
    const double last_start = std::min(queued.last_start, time + queued.chunk.patience);
    for (const std::vector<double>& content : queued.chunk.contents) {
        if (halted_ || time > last_start) break;
        Outcome outcome;
        try {
            outcome = outcome_of(*model_, content, interruption);
        } catch (...) {
            outcome.failure = "the model threw something that is no std::exception";
        }
        // An interrupted task has not failed.
        if (!outcome.failure.empty() && interruption.stop_requested()) break;
        const double start = std::exchange(time, now());
        reply.outcomes.push_back(std::move(outcome));
        reply.seconds.push_back(time - start);
    }
    return reply;
}

}  // namespace pqscan::farm
