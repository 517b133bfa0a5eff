#include "study/matrix.hpp"

#include <gtest/gtest.h>

/// A fit may have no predictions, or no direction that its data constrain. The sanitizers see what goes wrong here.
namespace pqscan::study {
namespace {

TEST(EmptyMatrix, MultipliesToZerosOfTheRightShape) {
    const Matrix zeros = Matrix(2, 0) * transposed(Matrix(3, 0));
    EXPECT_EQ(zeros.rows(), 2);
    EXPECT_EQ(zeros.columns(), 3);
    EXPECT_EQ(squared_norm(zeros.all()), 0);
    EXPECT_EQ((Matrix(0, 2) * Matrix(2, 3, 1)).columns(), 3);
    EXPECT_EQ((Matrix(3, 2, 1) * Matrix(2, 0)).rows(), 3);
}

TEST(EmptyMatrix, HasEmptyFactors) {
    EXPECT_TRUE(cholesky(Matrix()).all().empty());
    EXPECT_TRUE(eigensystem(Matrix()).values.empty());
}

TEST(EmptyMatrix, LeavesTheOtherSideOfASolveAlone) {
    Matrix ones(2, 3, 1);
    solve_in_place(Matrix(), ones, 1);
    EXPECT_EQ(squared_norm(ones.all()), 6);

    Matrix no_columns(2, 0);
    solve_in_place(Matrix(2, {2, 0, 1, 2}), no_columns, 0);
    EXPECT_EQ(no_columns.rows(), 2);
}

TEST(EmptyMatrix, AddsNoOuterProducts) {
    Matrix sum(2, 2, 1);
    add_outer_products(sum, Matrix(2, 0), 0, 1);
    EXPECT_EQ(squared_norm(sum.all()), 4);

    Matrix nothing;
    add_outer_products(nothing, Matrix(0, 3), 0, 1);
    EXPECT_TRUE(nothing.all().empty());
}

}  // namespace
}  // namespace pqscan::study
