pqscan_library(command
    SOURCES files.cpp models.cpp output.cpp process.cpp reaper.cpp spec.cpp template.cpp
    USES pqscan_model Threads::Threads)
