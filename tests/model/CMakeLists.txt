pqscan_test(model SOURCES simple_model_test.cpp USES pqscan_model)
