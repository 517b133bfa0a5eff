pqscan_test(input SOURCES data_test.cpp job_test.cpp USES pqscan_input)
