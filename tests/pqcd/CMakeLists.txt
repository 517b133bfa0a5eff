pqscan_test(pqcd SOURCES integrator_test.cpp USES pqscan_pqcd)
