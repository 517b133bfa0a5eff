pqscan_library(hadronic SOURCES models.cpp USES pqscan_model)
