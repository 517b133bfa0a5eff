#pragma once

#include "pqscan/model.hpp"

namespace pqscan {

/// A model whose channels and points share no work: write evaluate(), and the tasks follow.
class SimpleModel : public Model {
public:
    /// `seconds` is a guess at the core time of one evaluate(); quick ones are bundled into a task.
    SimpleModel(const Config& config, Description description, double seconds = 1e-3);

    /// Fills in the observables of a channel, given by its place in Description::channels.
    /// An exception fails this row only.
    virtual void evaluate(const Request& request, const Point& point, std::size_t channel, Row row) const = 0;

    [[nodiscard]] const Description& description() const override { return description_; }
    [[nodiscard]] std::string fingerprint() const override { return fingerprint_; }
    [[nodiscard]] Predictions predict(const Request& request, std::span<const Point> points, Farm& farm) const override;
    [[nodiscard]] std::vector<double> compute(std::span<const double> content,
                                              const std::stop_token& stop) const override;

private:
    Description description_;
    std::string fingerprint_;
    double seconds_;
};

}  // namespace pqscan
