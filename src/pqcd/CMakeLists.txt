pqscan_library(pqcd SOURCES block_sum.cpp fraction_rule.cpp integrator.cpp tables.cpp USES pqscan_numerics pqscan_qcd)
