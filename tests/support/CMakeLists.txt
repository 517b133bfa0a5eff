pqscan_test(support SOURCES names_test.cpp USES pqscan_support)
