add_custom_target(benchmarks)

# The program benchmark_NAME, which `all` leaves out.
function(pqscan_benchmark name)
    add_executable(benchmark_${name} EXCLUDE_FROM_ALL ${ARGN})
    target_include_directories(benchmark_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(benchmark_${name} PRIVATE pqscan_cli)
    add_dependencies(benchmarks benchmark_${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    pqscan_benchmark(${name} ${source})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS integrators/*.cpp)
pqscan_benchmark(integrators ${sources})
# Complex products without the checks for infinities, which would slow the peers' integrand and the scalar rule.
# clang-tidy does not know the option.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT PQSCAN_LINT)
    target_compile_options(benchmark_integrators PRIVATE -fcx-limited-range)
endif()

# Cuba is optional, and only this benchmark links it. tools/benchmark installs it in the build folder.
find_path(CUBA_INCLUDE_DIR cuba.h HINTS ${PROJECT_BINARY_DIR}/cuba/include)
find_library(CUBA_LIBRARY cuba HINTS ${PROJECT_BINARY_DIR}/cuba/lib)
if(CUBA_INCLUDE_DIR AND CUBA_LIBRARY)
    target_compile_definitions(benchmark_integrators PRIVATE PQSCAN_HAS_CUBA)
    target_include_directories(benchmark_integrators SYSTEM PRIVATE ${CUBA_INCLUDE_DIR})
    target_link_libraries(benchmark_integrators PRIVATE ${CUBA_LIBRARY})
endif()
