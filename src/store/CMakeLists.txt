pqscan_library(store SOURCES attributes.cpp handle.cpp layout.cpp partial_file.cpp result.cpp writer.cpp
    USES pqscan_model fmt::fmt)
target_link_libraries(pqscan_store PRIVATE ${HDF5_HL_LIBRARIES} HDF5::HDF5)
