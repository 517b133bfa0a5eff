find_package(yaml-cpp CONFIG REQUIRED)

pqscan_library(input
    SOURCES correlations.cpp data_files.cpp document.cpp fit.cpp layers.cpp listing.cpp matrix.cpp misplaced.cpp
        overrides.cpp parameters.cpp parse_toml.cpp ranges.cpp read_job.cpp results.cpp source.cpp starter_job.cpp
        studies.cpp wcxf.cpp wcxf_basis.cpp write_toml.cpp
    USES pqscan_builtin pqscan_csv pqscan_model pqscan_store)
# The target of yaml-cpp 0.7 has no namespace.
target_link_libraries(pqscan_input PRIVATE Eigen3::Eigen tomlplusplus::tomlplusplus
    $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
