file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pqscan_test(study SOURCES ${sources} USES pqscan_study)
