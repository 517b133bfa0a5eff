pqscan_test(command SOURCES text_test.cpp USES pqscan_command)
