#include "support/duration.hpp"

#include <cmath>

#include "fuzzer.hpp"

void fuzz(std::string_view input) {
    const auto seconds = pqscan::parse_duration(input);
    expect(!seconds || (*seconds > 0 && std::isfinite(*seconds)));
}
