pqscan_library(numerics SOURCES simd_target.cpp USES hwy::hwy GSL::gsl)
# Each target is a copy of the integrator. These add build time and no speed.
target_compile_definitions(pqscan_numerics PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL)")
