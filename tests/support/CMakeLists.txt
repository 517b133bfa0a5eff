pqscan_test(support SOURCES duration_test.cpp names_test.cpp text_test.cpp USES pqscan_support)
