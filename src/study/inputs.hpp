#pragma once

#include "study/context.hpp"
#include "study/marginal.hpp"

namespace pqscan::study {

/// The joint distribution of the drawn parameters: their marginals, tied together by a Gaussian copula.
class Inputs {
public:
    Inputs(const Job& job, const std::vector<std::size_t>& parameters, const Point& centre);

    /// Sets the drawn parameters of `point` from as many numbers between 0 and 1.
    void draw(std::span<const double> unit, Point& point);

private:
    /// Correlated parameters, as places among the drawn ones.
    struct Group {
        std::vector<std::size_t> members;
        Matrix lower;
    };

    std::vector<std::size_t> parameters_;
    std::vector<Marginal> marginals_;
    std::vector<Group> groups_;
    std::vector<double> normals_;
};

/// Throws InputError unless so many draws of these parameters can be made.
void check_drawn(const Job& job, const std::vector<std::size_t>& parameters, std::size_t count, const Location& where);

/// What a study of draws does first: it records and judges the inputs, and has the model choose its rule.
void prepare_draws(Context& context, const std::vector<std::size_t>& parameters, std::size_t count);

/// Computes and writes the central values at a point of the scan. They come after its draws, so that a job's first
/// round is a fair share of its work.
Values run_central(Context& context, std::size_t scan_point);

}  // namespace pqscan::study
