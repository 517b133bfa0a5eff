add_executable(pqscan pqscan.cpp)
target_link_libraries(pqscan PRIVATE pqscan_cli)
set_target_properties(pqscan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
