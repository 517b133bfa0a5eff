#include "semileptonic/stage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pqscan::semileptonic {
namespace {

Description with_q2(Description description) {
    description.variable = {"q2", "GeV^2", "q^2"};
    return description;
}

/// The largest numerical error of an observable, on the scale that `precision` applies to.
double worst_error(const Predictions& predictions, std::size_t observable, Scale scale, std::size_t ranges) {
    double worst = 0;
    for (std::size_t point = 0; point < predictions.points(); ++point) {
        for (std::size_t channel = 0; channel < predictions.channels(); ++channel) {
            for (std::size_t range = 0; range < ranges; ++range) {
                const auto [value, error] = predictions.at(point, channel, observable, range);
                if (error > 0) worst = std::max(worst, scale == Scale::relative ? error / std::abs(value) : error);
            }
        }
    }
    return worst;
}

}  // namespace

double Inputs::operator()(std::string_view parameter) const { return point_.parameters[stage_.index_of(parameter)]; }

const std::string& Inputs::convention(std::string_view name) const {
    const std::vector<Convention>& conventions = stage_.description().conventions;
    const auto place = std::ranges::find(conventions, name, &Convention::name) - conventions.begin();
    return conventions.at(place).values[point_.conventions.at(place)];
}

void Inputs::refuse(std::string_view parameter, const std::string& reason) const {
    throw InputError(stage_.config().parameters[stage_.index_of(parameter)].where,
                     fmt::format("{} = {:g} {}", parameter, (*this)(parameter), reason));
}

Stage::Stage(const Config& config, Description description, double seconds)
    : SimpleModel(config, with_q2(std::move(description)), seconds), config_(config) {
    for (const Parameter& parameter : config_.parameters) places_.emplace(parameter.name, places_.size());
}

std::size_t Stage::index_of(std::string_view parameter) const {
    const auto found = places_.find(parameter);
    return found == places_.end() ? config_.index_of(parameter) : found->second;
}

Predictions Stage::predict(const Request& request, std::span<const Point> points, Farm& farm) const {
    Predictions predictions = SimpleModel::predict(request, points, farm);
    const std::vector<Observable>& observables = description().observables;
    double worst = 0;
    std::string name;
    for (std::size_t i = 0; i < observables.size(); ++i) {
        const double error = worst_error(predictions, i, observables[i].scale, request.count(observables[i].extent));
        if (error <= worst) continue;
        worst = error;
        name = observables[i].name;
    }
    if (worst > request.precision) {
        predictions.warnings.push_back(fmt::format("the precision {:g} was not met: {} has a numerical error of {:.1e}",
                                                   request.precision, name, worst));
    }
    return predictions;
}

}  // namespace pqscan::semileptonic
