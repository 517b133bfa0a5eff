pqscan_test(qcd SOURCES qcd_test.cpp USES pqscan_qcd)
