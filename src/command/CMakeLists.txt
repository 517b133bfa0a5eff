pqscan_library(command SOURCES models.cpp USES pqscan_model)
