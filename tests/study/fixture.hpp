#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "model/serial_farm.hpp"
#include "pqscan/simple_model.hpp"
#include "study/run.hpp"

namespace pqscan::study {

/// A result in memory. It throws where a study breaks the rules of the result file.
class MemorySink : public Sink {
public:
    struct Dataset {
        Array array;
        std::vector<std::size_t> shape;
        std::vector<double> numbers;
        std::vector<std::string> texts;
    };

    void set_attribute(const std::string& name, const Attribute& value) override { attributes[name] = value; }
    void add_axis(const std::string& name, const std::vector<std::string>& labels, const Attributes& about) override {
        add({{name, {name}, Array::Type::text, about}, {labels.size()}, {}, labels});
    }
    void add_axis(const std::string& name, const std::vector<double>& values, const Attributes& about) override {
        add({{name, {name}, Array::Type::real, about}, {values.size()}, values, {}});
    }
    void add_counting_axis(const std::string& name, std::size_t size, const Attributes& about) override {
        add_axis(name, std::vector<double>(size), about);
    }
    void add_array(const Array& array) override {
        Dataset dataset{array};
        std::size_t size = 1;
        for (const std::string& axis : array.axes) size *= dataset.shape.emplace_back(datasets.at(axis).shape.at(0));
        if (array.type == Array::Type::text) dataset.texts.resize(size);
        if (array.type != Array::Type::text) dataset.numbers.resize(size, array.type == Array::Type::real ? NAN : 0);
        add(dataset);
    }
    void write(const std::string& name, const Block& block, std::span<const double> values) override {
        copy(values, block, datasets.at(name).shape, datasets.at(name).numbers);
    }
    void write(const std::string& name, const Block& block, std::span<const std::string> values) override {
        copy(values, block, datasets.at(name).shape, datasets.at(name).texts);
    }

    const std::vector<double>& operator[](const std::string& name) const { return datasets.at(name).numbers; }
    [[nodiscard]] const std::vector<std::string>& texts(const std::string& name) const {
        return datasets.at(name).texts;
    }
    [[nodiscard]] const std::vector<std::string>& axes(const std::string& name) const {
        return datasets.at(name).array.axes;
    }
    [[nodiscard]] const std::string& warnings() const { return std::get<std::string>(attributes.at("warnings")); }

    std::map<std::string, Dataset> datasets;
    Attributes attributes;
    Summary summary;

private:
    void add(const Dataset& dataset) {
        const Attributes& about = dataset.array.attributes;
        const bool labelled = about.contains("units") && about.contains("long_name");
        const bool empty = dataset.numbers.empty() && dataset.texts.empty();
        if (!labelled || empty || !datasets.emplace(dataset.array.name, dataset).second) {
            throw std::logic_error(dataset.array.name + " is unlabelled, empty or there twice");
        }
    }

    template <class Value>
    static void copy(std::span<const Value> values, const Block& block, const std::vector<std::size_t>& shape,
                     std::vector<Value>& into) {
        const std::size_t size =
            std::accumulate(block.size.begin(), block.size.end(), std::size_t{1}, std::multiplies());
        if (block.size.size() != shape.size() || size != values.size()) throw std::logic_error("a block does not fit");
        for (std::size_t i = 0; i < size; ++i) {
            std::size_t place = 0;
            for (std::size_t axis = shape.size(), rest = i, stride = 1; axis-- > 0;
                 rest /= block.size[axis], stride *= shape[axis]) {
                if (block.start[axis] + block.size[axis] > shape[axis]) throw std::logic_error("a block sticks out");
                place += (block.start[axis] + rest % block.size[axis]) * stride;
            }
            into.at(place) = values[i];
        }
    }
};

/// The parameters a, b, c of a test model.
using Inputs = const std::vector<double>&;

/// y is a function of a, b, c in the channel `one`, and twice that in `two`. The convention `sign` can negate it.
/// y_s and y_window are y times the middle of the range. `asymmetry` is exactly zero.
class ToyModel : public SimpleModel {
public:
    using Function = std::function<double(Inputs)>;

    explicit ToyModel(Function function)
        : SimpleModel({},
                      {.channels = {{"one", "the first", "1"}, {"two"}},
                       .observables = {{"y"},
                                       {"asymmetry", Extent::whole, Scale::absolute},
                                       {"y_s", Extent::bin},
                                       {"y_window", Extent::window}},
                       .conventions = {{"sign", {"plus", "minus"}}},
                       .variable = {"s", "GeV", "s"}},
                      1e-6),
          function_(std::move(function)) {}

    void evaluate(const Request& request, const Point& point, std::size_t channel, Row row) const override {
        const double y = function_(point.parameters) * (channel == 0 ? 1 : 2) * (point.conventions[0] == 0 ? 1 : -1);
        const auto estimate = [&](double value) { return Estimate{value, relative_error * std::abs(value)}; };
        const auto over = [&](const Range& range) { return estimate(y * std::midpoint(range.from, range.to)); };
        row(0) = estimate(y);
        row(1) = {-0.0, 0};
        for (std::size_t i = 0; i < request.bins.size(); ++i) row(2, i) = over(request.bins[i]);
        for (std::size_t i = 0; i < request.windows.size(); ++i) row(3, i) = over(request.windows[i]);
    }

    void check(const Request& /*request*/, const Point& point) const override {
        if (point.parameters[0] + point.parameters[1] > largest_sum) throw InputError("a + b is too large");
    }

    [[nodiscard]] Predictor prepare(const Request& request, const Region& region, Farm& farm) const override {
        regions.push_back(region);
        return SimpleModel::prepare(request, region, farm);
    }

    double relative_error = 0;
    double largest_sum = INFINITY;
    mutable std::vector<Region> regions;

private:
    Function function_;
};

/// Remembers the tasks of each round.
class RecordingFarm : public SerialFarm {
public:
    using SerialFarm::SerialFarm;

    std::vector<Outcome> run(std::span<const Task> tasks) override {
        rounds.emplace_back(tasks.begin(), tasks.end());
        return SerialFarm::run(tasks);
    }

    std::vector<std::vector<Task>> rounds;
};

/// A job of the channel `one`, where a, b and c are each 0 +- 1.
struct ToyJob : Job {
    explicit ToyJob(const ToyModel::Function& function) : toy(std::make_shared<ToyModel>(function)) {
        model = toy;
        config.parameters = {{"a", 0, 1, 1}, {"b", 0, 1, 1}, {"c", 0, 1, 1}};
        distributions.resize(3);
        centre = {{0, 0, 0}, {0}};
        request.channels = {0};
    }

    void set(std::size_t parameter, double value, double plus, double minus,
             Distribution distribution = Distribution::normal) {
        config.parameters[parameter].value = centre.parameters[parameter] = value;
        config.parameters[parameter].plus = plus;
        config.parameters[parameter].minus = minus;
        distributions[parameter] = distribution;
    }

    void correlate_a_b(double correlation) { correlations = {{{0, 1}, {1, correlation, correlation, 1}}}; }

    MemorySink result(Farm& farm) const {
        check(*this);
        MemorySink sink;
        sink.summary = run(*this, farm, sink);
        return sink;
    }

    [[nodiscard]] MemorySink result() const {
        SerialFarm farm(*model);
        return result(farm);
    }

    /// The message with which the job is refused, or "accepted".
    [[nodiscard]] std::string refusal() const {
        try {
            check(*this);
            return "accepted";
        } catch (const InputError& error) {
            return error.what();
        }
    }

    std::shared_ptr<ToyModel> toy;
};

/// Whether the numbers agree within an absolute tolerance. NaN agrees with NaN.
inline testing::AssertionResult near(const std::vector<double>& got, const std::vector<double>& wanted,
                                     double tolerance = 1e-12) {
    const auto close = [&](double x, double y) {
        return std::abs(x - y) <= tolerance || (std::isnan(x) && std::isnan(y));
    };
    if (std::equal(got.begin(), got.end(), wanted.begin(), wanted.end(), close)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(got) << " is not " << testing::PrintToString(wanted);
}

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

using Texts = std::vector<std::string>;

}  // namespace pqscan::study
