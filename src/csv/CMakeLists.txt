pqscan_library(csv SOURCES cell.cpp matrix.cpp records.cpp table.cpp USES pqscan_model Boost::headers)
