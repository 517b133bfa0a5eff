#include "pqscan/simple_model.hpp"

#include <algorithm>
#include <bit>

#include "model/content.hpp"

namespace pqscan {
namespace {

/// One channel, the only one of its request, at some points.
struct Bundle {
    Request request;
    std::vector<Point> points;
};

struct BundleRow {
    std::vector<Estimate> estimates;
    std::string failure;
};

/// A power of two, so that a longer sample meets the same bundles again.
std::size_t points_per_bundle(double seconds) {
    constexpr double bundle_seconds = 0.01;
    constexpr double most = 256;
    return std::bit_floor(static_cast<std::size_t>(std::clamp(bundle_seconds / seconds, 1.0, most)));
}

void enter(const Outcome& outcome, std::size_t first, std::size_t count, std::size_t channel, Predictions& into) {
    const auto rows = outcome.failure.empty() ? content::unpack<std::vector<BundleRow>>(outcome.values)
                                              : std::vector(count, BundleRow{{}, outcome.failure});
    for (std::size_t i = 0; i < count; ++i) {
        std::ranges::copy(rows[i].estimates, into.row(first + i, channel).all().begin());
        if (!rows[i].failure.empty()) into.fail(first + i, channel, rows[i].failure);
    }
}

}  // namespace

SimpleModel::SimpleModel(const Config& config, Description description, double seconds)
    : description_(std::move(description)), fingerprint_(content::fingerprint(config)), seconds_(seconds) {}

Predictions SimpleModel::predict(const Request& request, std::span<const Point> points, Farm& farm) const {
    const std::size_t size = points_per_bundle(seconds_);
    const auto count_from = [&](std::size_t first) { return std::min(size, points.size() - first); };

    std::vector<Task> tasks;
    for (std::size_t first = 0; first < points.size(); first += size) {
        const auto some = points.subspan(first, count_from(first));
        Bundle bundle{request, {some.begin(), some.end()}};
        for (const std::size_t channel : request.channels) {
            bundle.request.channels = {channel};
            tasks.push_back({content::pack(bundle), seconds_ * static_cast<double>(some.size())});
        }
    }
    const std::vector<Outcome> outcomes = farm.run(tasks);

    Predictions predictions(description_.observables, request, points.size());
    for (std::size_t task = 0; task < tasks.size(); ++task) {
        const std::size_t first = task / request.channels.size() * size;
        enter(outcomes[task], first, count_from(first), task % request.channels.size(), predictions);
    }
    return predictions;
}

std::vector<double> SimpleModel::compute(std::span<const double> content, const std::stop_token& /*stop*/) const {
    const auto bundle = content::unpack<Bundle>(content);
    Predictions predictions(description_.observables, bundle.request, bundle.points.size());
    std::vector<BundleRow> rows(bundle.points.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Row row = predictions.row(i, 0);
        try {
            evaluate(bundle.request, bundle.points[i], bundle.request.channels.front(), row);
            rows[i].estimates.assign(row.all().begin(), row.all().end());
        } catch (const std::exception& error) {
            // A task that fails as a whole stays out of the journal, so that a rerun tries it again.
            if (rows.size() == 1) throw;
            rows[i].failure = error.what();
        }
    }
    return content::pack(rows);
}

}  // namespace pqscan
