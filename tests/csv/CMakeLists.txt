pqscan_test(csv SOURCES csv_test.cpp USES pqscan_csv)
