#pragma once

namespace pqscan::numerics {

template <class Number>
constexpr Number square(const Number& x) {
    return x * x;
}

template <class Number>
constexpr Number cube(const Number& x) {
    return x * x * x;
}

}  // namespace pqscan::numerics
