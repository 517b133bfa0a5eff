find_package(muparser CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pqscan_library(study SOURCES ${sources} USES pqscan_model)
target_link_libraries(pqscan_study PRIVATE Boost::headers Eigen3::Eigen GSL::gsl muparser::muparser Threads::Threads)
