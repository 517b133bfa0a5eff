include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(PQSCAN_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, below the prefix")
set(install_files ${CMAKE_CURRENT_LIST_DIR}/install)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pqscan)
set(data_dir ${CMAKE_INSTALL_DATADIR}/pqscan)

# All of pqscan as one library that shows only include/pqscan, so that a program with a model of its own neither
# needs our dependencies nor clashes with them. The linker pulls in the rest through pqscan::main.
add_library(pqscan_shared SHARED $<TARGET_OBJECTS:pqscan_model> $<FILTER:$<TARGET_OBJECTS:pqscan_cli>,INCLUDE,/main[.]>)
target_link_libraries(pqscan_shared PRIVATE pqscan_cli)
target_include_directories(pqscan_shared INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pqscan_shared INTERFACE cxx_std_20)
target_link_options(pqscan_shared
    PRIVATE LINKER:--exclude-libs,ALL LINKER:--version-script,${install_files}/exports.map LINKER:--no-undefined
    # The journal tells programs apart by their build id.
    PUBLIC LINKER:--build-id)
set_target_properties(pqscan_shared PROPERTIES OUTPUT_NAME pqscan EXPORT_NAME pqscan LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_DEPENDS ${install_files}/exports.map)
add_library(pqscan::pqscan ALIAS pqscan_shared)
# So that building the program alone is enough to install.
add_dependencies(pqscan pqscan_shared)
# Libraries from a module or a conda environment are then found without LD_LIBRARY_PATH.
set_target_properties(pqscan pqscan_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS pqscan)
install(TARGETS pqscan_shared EXPORT pqscan)
install(DIRECTORY include/pqscan TYPE INCLUDE)
install(EXPORT pqscan NAMESPACE pqscan:: FILE pqscanConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(pqscanConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/pqscanConfigVersion.cmake DESTINATION ${package_dir})

set(left_by_runs REGEX "/(\\.[^/]*|build|__pycache__|[^/]*\\.(h5|journal|lock|log|out))$" EXCLUDE)
install(DIRECTORY configs jobs slurm examples DESTINATION ${data_dir} USE_SOURCE_PERMISSIONS ${left_by_runs})
install(DIRECTORY python/pqscan DESTINATION ${PQSCAN_INSTALL_PYTHONDIR} OPTIONAL ${left_by_runs})
install(FILES ${install_files}/completion.bash RENAME pqscan
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CITATION.cff TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)

# `cpack` in the build folder makes the Debian package. dpkg-shlibdeps finds the libraries that it depends on.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pqscan authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Computes branching ratios and CP asymmetries with their errors, over threads or
MPI ranks, and writes them to HDF5. With the C++ library and the Python package.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "openmpi-bin, python3, python3-h5py, python3-h5netcdf, python3-xarray, python3-pandas, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, g++, slurm-client")
include(CPack)
