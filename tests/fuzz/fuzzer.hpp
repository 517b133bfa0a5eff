#pragma once

#include <cstdlib>
#include <string_view>

#include "pqscan/error.hpp"

/// Each fuzzer defines it. It may throw InputError, and nothing else.
void fuzz(std::string_view input);

inline void expect(bool holds) {
    if (!holds) std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        fuzz({data, size});
    } catch (const pqscan::InputError&) {
    }
    return 0;
}
