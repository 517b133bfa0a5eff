pqscan_library(qcd SOURCES ckm.cpp coupling.cpp sudakov.cpp wilson.cpp USES pqscan_numerics)
