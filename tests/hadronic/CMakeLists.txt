pqscan_test(hadronic SOURCES kernel_test.cpp USES pqscan_hadronic)
