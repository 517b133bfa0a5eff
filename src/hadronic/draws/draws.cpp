#include "hadronic/draws/draws.hpp"

#include <algorithm>
#include <utility>

#include "model/content.hpp"

namespace pqscan::hadronic {
namespace {

/// A worker's own integrals, on its own thread.
class LocalIntegrals : public Farm {
public:
    explicit LocalIntegrals(const std::stop_token& stop) : stop_(stop) {}

    std::vector<Outcome> run(std::span<const Task> tasks) override {
        std::vector<Outcome> outcomes;
        for (const Task& task : tasks) {
            outcomes.push_back({integrate(content::unpack<Integrals>(std::span(task.content).subspan(1)), stop_), {}});
        }
        return outcomes;
    }

private:
    const std::stop_token& stop_;
};

class TableReader {
public:
    TableReader(const AmplitudeTable& table, const Rule& rule)
        : grid(table.basis, rule[grid_knob]),
          table_(table),
          polynomial_(table.from, table.to, table.at_nodes.size()),
          weights_(table.at_nodes.size()) {}

    [[nodiscard]] bool covers(Basis basis) const {
        const double omega_B = std::exchange(basis.setup.omega_B, table_.basis.setup.omega_B);
        return !table_.at_nodes.empty() && omega_B >= table_.from && omega_B <= table_.to && basis == table_.basis;
    }

    void add_to(Amplitudes& sum, double omega_B, const Coefficients& coefficients) {
        polynomial_.weights_at(omega_B, weights_);
        for (std::size_t i = 0; i < weights_.size(); ++i)
            table_.at_nodes[i].add_to(sum, coefficients.shapes, weights_[i]);
    }

    const MassGrid grid;

private:
    const AmplitudeTable& table_;
    numerics::Chebyshev polynomial_;
    std::vector<double> weights_;
};

}  // namespace

PointList list_of(std::span<const Point> points) {
    PointList list{points.front(), {}, points.size()};
    for (std::size_t i = 0; i < list.first.parameters.size(); ++i) {
        const auto differs = [&](const Point& point) { return point.parameters[i] != list.first.parameters[i]; };
        if (std::ranges::any_of(points, differs)) list.varied.push_back(i);
    }
    for (const Point& point : points) {
        for (const std::size_t i : list.varied) list.values.push_back(point.parameters[i]);
    }
    return list;
}

std::vector<double> compute_draws(const Physics& physics, const Draws& draws, const std::stop_token& stop) {
    Family family = families_of(physics, draws.request).front();
    TableReader table(draws.table, draws.rule);
    LocalIntegrals farm(stop);
    Predictions rows(observables(), draws.request, 1);
    const auto enter = [&](std::size_t member, std::size_t observable, std::size_t range, const Rate& rate) {
        rows.row(0, member)(observable, range).value = rate.value;
        rows.row(0, member)(observable + 1, range).value = rate.asymmetry;
    };

    std::vector<double> values;
    Point point = draws.points.first;
    auto next_value = draws.points.values.begin();
    for (std::size_t draw = 0; draw < draws.points.count; ++draw) {
        for (const std::size_t i : draws.points.varied) point.parameters[i] = *next_value++;
        const Basis basis = physics.inputs.basis(family.decay(), point);
        const Coefficients coefficients = physics.inputs.coefficients(family.decay(), point);
        Amplitudes amplitudes;
        if (table.covers(basis)) {
            table.add_to(amplitudes, basis.setup.omega_B, coefficients);
            family.visit_rates(point, table.grid, coefficients, amplitudes, nullptr, enter);
        } else {
            const ResponsePlan plan(family.decay(), basis, draws.rule);
            IntegralStore store;
            plan.want(store, Errors::without);
            store.fetch(farm);
            plan.response(store, Errors::without).total.add_to(amplitudes, coefficients.shapes);
            family.visit_rates(point, plan.grid(), coefficients, amplitudes, nullptr, enter);
        }
        for (std::size_t member = 0; member < rows.channels(); ++member) {
            for (const Estimate& estimate : rows.row(0, member).all()) values.push_back(estimate.value);
        }
    }
    return values;
}

}  // namespace pqscan::hadronic
