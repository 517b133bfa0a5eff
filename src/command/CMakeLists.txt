find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

pqscan_library(command
    SOURCES files.cpp models.cpp output.cpp process.cpp reaper.cpp spec.cpp template.cpp
    USES pqscan_model Threads::Threads ${XXHASH_LIBRARY})
target_include_directories(pqscan_command SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
