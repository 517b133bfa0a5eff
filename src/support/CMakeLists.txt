pqscan_library(support SOURCES duration.cpp names.cpp USES fmt::fmt)
