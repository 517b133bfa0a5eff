pqscan_library(semileptonic SOURCES models.cpp USES pqscan_model)
