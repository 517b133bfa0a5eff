pqscan_library(support SOURCES names.cpp USES fmt::fmt)
