#include "study/curvature.hpp"

#include <cmath>

namespace pqscan::study {
namespace {

Matrix side_by_side(const std::vector<Matrix>& columns, std::size_t rows) {
    Matrix matrix(rows, columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
        for (std::size_t i = 0; i < rows; ++i) matrix(i, j) = columns[j](i, 0);
    }
    return matrix;
}

}  // namespace

Curvature curvature_of(const Matrix& jacobian, const Matrix& uncertainty) {
    // Each parameter is measured in the error that it would have if the others were fixed, so units play no part.
    const std::size_t size = jacobian.columns();
    Matrix normal = transposed(jacobian) * jacobian;
    std::vector<double> units(size);
    for (std::size_t i = 0; i < size; ++i) units[i] = normal(i, i) > 0 ? 1 / std::sqrt(normal(i, i)) : 1;
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = 0; j < size; ++j) normal(i, j) *= units[i] * units[j];
    }
    const Eigensystem axes = eigensystem(normal);

    std::vector<Matrix> steps;
    std::vector<Matrix> flat;
    for (std::size_t k = 0; k < size; ++k) {
        Matrix axis = axes.vectors.some_columns(k, 1);
        for (std::size_t i = 0; i < size; ++i) axis(i, 0) *= units[i];
        const double noise = uncertainty.rows() == 0 ? 0 : squared_norm((uncertainty * axis).all());
        const bool is_flat = axes.values[k] <= std::max(1e-13, square(3) * noise);
        for (std::size_t i = 0; i < size; ++i) {
            if (!is_flat) axis(i, 0) /= std::sqrt(axes.values[k]);
            if (is_flat && std::abs(axes.vectors(i, k)) < 1e-3) axis(i, 0) = 0;
        }
        (is_flat ? flat : steps).push_back(axis);
    }
    return {side_by_side(steps, size), side_by_side(flat, size)};
}

double expected_gain(const Curvature& curvature, const Matrix& jacobian, std::span<const double> residuals) {
    return squared_norm((transposed(as_column(residuals)) * jacobian * curvature.steps).all());
}

}  // namespace pqscan::study
