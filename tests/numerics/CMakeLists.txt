pqscan_test(numerics SOURCES numerics_test.cpp USES pqscan_numerics)
