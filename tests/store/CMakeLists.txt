pqscan_test(store SOURCES store_test.cpp USES pqscan_store)
