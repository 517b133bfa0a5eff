file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pqscan_library(cli SOURCES ${sources} USES CLI11::CLI11)
# Nothing here is hot, and optimising CLI11 once for each command would double the build time.
target_compile_options(pqscan_cli PRIVATE -O0)
# The shared library starts from this file's own object.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
