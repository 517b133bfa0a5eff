#include "hadronic/draws/preparation.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "hadronic/draws/draws.hpp"
#include "hadronic/draws/inherited_errors.hpp"
#include "hadronic/prediction/refinement.hpp"
#include "model/content.hpp"

namespace pqscan::hadronic {
namespace {

/// The centre, and each parameter alone at either end of its range, or as near to it as is physical.
std::vector<Point> probes_of(const Physics& physics, const Request& request, const Region& region) {
    std::vector<Point> probes{region.centre};
    for (std::size_t i = 0; i < region.lower.size(); ++i) {
        const double centre = region.centre.parameters[i];
        for (const double end : {region.lower[i], region.upper[i]}) {
            if (end == centre) continue;
            for (const double share : {1.0, 0.75, 0.5, 0.25}) {
                Point probe = region.centre;
                probe.parameters[i] = end + (1 - share) * (centre - end);
                try {
                    physics.check(request, probe);
                } catch (const InputError&) {
                    continue;
                }
                probes.push_back(probe);
                break;
            }
        }
    }
    return probes;
}

/// One family's share of the work: its task without the points.
struct FamilyDraws {
    Draws task;
    std::vector<std::size_t> members;
    double seconds_per_point = 0;

    /// A power of two, so that a longer sample meets the same tasks again.
    [[nodiscard]] std::size_t points_per_task() const {
        constexpr double task_seconds = 0.02;
        return std::bit_floor(static_cast<std::size_t>(std::clamp(task_seconds / seconds_per_point, 1.0, 2048.0)));
    }
};

void enter_draws(const Outcome& outcome, const FamilyDraws& family, std::size_t first, std::size_t count,
                 Predictions& into) {
    auto value = outcome.values.begin();
    for (std::size_t point = first; point < first + count; ++point) {
        for (const std::size_t member : family.members) {
            if (!outcome.failure.empty()) {
                into.fail(point, member, outcome.failure);
                continue;
            }
            for (Estimate& estimate : into.row(point, member).all()) estimate.value = *value++;
        }
    }
}

/// Values without errors.
Predictions run_draws(std::span<const FamilyDraws> families, const Request& request, std::span<const Point> points,
                      Farm& farm) {
    struct Share {
        const FamilyDraws* family;
        std::size_t first;
        std::size_t count;
    };
    std::vector<Share> shares;
    std::vector<Task> tasks;
    for (const FamilyDraws& family : families) {
        Draws task = family.task;
        for (std::size_t first = 0; first < points.size(); first += shares.back().count) {
            const auto some = points.subspan(first, std::min(family.points_per_task(), points.size() - first));
            const auto differs = [&](const Point& point) { return point.conventions != some.front().conventions; };
            shares.push_back(
                {&family, first, static_cast<std::size_t>(std::ranges::find_if(some, differs) - some.begin())});
            task.points = list_of(some.first(shares.back().count));
            tasks.push_back({content::pack(TaskKind::draws, task), family.seconds_per_point * task.points.count});
        }
    }
    const std::vector<Outcome> outcomes = farm.run(tasks);
    Predictions predictions(observables(), request, points.size());
    for (std::size_t i = 0; i < shares.size(); ++i)
        enter_draws(outcomes[i], *shares[i].family, shares[i].first, shares[i].count, predictions);
    return predictions;
}

class Preparation {
public:
    Preparation(const Physics& physics, std::uint64_t config_hash, const Request& request, const Region& region,
                Farm& farm)
        : physics_(physics),
          request_(request),
          probes_(probes_of(physics, request, region)),
          refined_(refine(physics, request, probes_, farm)),
          errors_(request, refined_.predictions) {
        for (const Family& family : families_of(physics, request)) {
            const Basis centre = physics.inputs.basis(family.decay(), region.centre);
            const Rule& rule = refined_.rules[families_.size()];
            FamilyDraws draws{
                {{static_cast<std::uint32_t>(config_hash), static_cast<std::uint32_t>(config_hash >> 32U)},
                 request,
                 rule,
                 {centre}},
                family.members(),
                ResponsePlan(family.decay(), centre, rule).seconds()};
            draws.task.request.channels.clear();
            for (const std::size_t member : family.members())
                draws.task.request.channels.push_back(request.channels[member]);
            if (find_omega_b_range(family.decay(), draws.task.table)) tabulate(family.decay(), draws, farm);
            families_.push_back(std::move(draws));
        }
    }

    Predictions operator()(std::span<const Point> points, Farm& farm) const {
        Predictions predictions = run_draws(families_, request_, points, farm);
        for (std::size_t point = 0; point < points.size(); ++point) {
            for (std::size_t channel = 0; channel < predictions.channels(); ++channel) {
                if (const std::string* reason = refined_.predictions.failure(0, channel))
                    predictions.fail(point, channel, *reason);
                errors_.apply(channel, predictions.row(point, channel));
            }
        }
        predictions.warnings = refined_.predictions.warnings;
        return predictions;
    }

private:
    /// False if another non-linear input varies too.
    bool find_omega_b_range(const Decay& decay, AmplitudeTable& table) const {
        table.from = table.to = table.basis.setup.omega_B;
        for (const Point& probe : probes_) {
            Basis basis = physics_.inputs.basis(decay, probe);
            const double omega_B = std::exchange(basis.setup.omega_B, table.basis.setup.omega_B);
            if (basis != table.basis) return false;
            table.from = std::min(table.from, omega_B);
            table.to = std::max(table.to, omega_B);
        }
        return true;
    }

    static void fill_table(const Decay& decay, Draws& task, std::size_t count, Farm& farm) {
        std::vector<ResponsePlan> plans;
        IntegralStore store;
        const numerics::Chebyshev polynomial(task.table.from, task.table.to, count);
        for (const double omega_B : polynomial.nodes()) {
            Basis basis = task.table.basis;
            basis.setup.omega_B = omega_B;
            plans.emplace_back(decay, basis, task.rule).want(store, Errors::without);
        }
        store.fetch(farm);
        task.table.at_nodes.clear();
        for (const ResponsePlan& plan : plans)
            task.table.at_nodes.push_back(plan.response(store, Errors::without).total);
    }

    /// The interpolation is worst at the ends of the range, which are probes. Its error there is counted.
    void tabulate(const Decay& decay, FamilyDraws& draws, Farm& farm) {
        const AmplitudeTable& table = draws.task.table;
        const double integrated_seconds = draws.seconds_per_point;
        draws.seconds_per_point =
            1e-6 * (5 + draws.members.size() * (1 + request_.bins.size() + request_.windows.size()));
        try {
            if (table.from == table.to) return fill_table(decay, draws.task, 1, farm);
            for (const std::size_t count : {6, 9, 13, 19}) {
                fill_table(decay, draws.task, count, farm);
                const Predictions interpolated = run_draws({&draws, 1}, request_, probes_, farm);
                const auto is_close = [&](std::size_t channel) {
                    return errors_.largest_difference(channel, interpolated) < request_.precision / 3;
                };
                if (!std::ranges::all_of(draws.members, is_close)) continue;
                for (const std::size_t channel : draws.members) errors_.add_difference(channel, interpolated);
                return;
            }
        } catch (const FailedIntegral&) {
            // Each draw then meets the failure by itself, or does not.
        }
        draws.task.table.at_nodes.clear();
        draws.seconds_per_point = integrated_seconds;
    }

    const Physics& physics_;
    Request request_;
    std::vector<Point> probes_;
    Refined refined_;
    InheritedErrors errors_;
    std::vector<FamilyDraws> families_;
};

}  // namespace

Predictor prepare_draws(const Physics& physics, std::uint64_t config_hash, const Request& request, const Region& region,
                        Farm& farm) {
    const auto preparation = std::make_shared<const Preparation>(physics, config_hash, request, region, farm);
    return [preparation](std::span<const Point> points, Farm& later) { return (*preparation)(points, later); };
}

}  // namespace pqscan::hadronic
