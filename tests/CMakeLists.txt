find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

pqscan_add_folders()
