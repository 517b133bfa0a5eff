pqscan_library(model
    SOURCES config.cpp content.cpp error.cpp model.cpp prediction.cpp simple_model.cpp
    USES pqscan_support)
