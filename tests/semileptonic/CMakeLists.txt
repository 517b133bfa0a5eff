pqscan_test(semileptonic
    SOURCES decay_test.cpp distribution_test.cpp form_factors_test.cpp pqcd_test.cpp q2_integration_test.cpp
    USES pqscan_csv pqscan_input pqscan_semileptonic)
