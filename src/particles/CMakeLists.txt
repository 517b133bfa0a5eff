pqscan_library(particles SOURCES distribution_amplitudes.cpp flavour.cpp line_shape.cpp USES pqscan_numerics)
