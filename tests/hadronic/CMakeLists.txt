pqscan_test(hadronic
    SOURCES channel_test.cpp demand_test.cpp errors_test.cpp identities_test.cpp kernel_test.cpp reference_test.cpp
    USES pqscan_hadronic pqscan_input pqscan_csv)
