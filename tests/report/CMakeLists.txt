pqscan_test(report SOURCES report_test.cpp USES pqscan_report pqscan_builtin)
