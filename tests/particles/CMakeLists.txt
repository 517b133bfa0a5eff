pqscan_test(particles SOURCES particles_test.cpp USES pqscan_particles)
