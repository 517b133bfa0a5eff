find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

pqscan_library(farm
    SOURCES claim.cpp hash.cpp journal.cpp journal_format.cpp launcher.cpp mailbox.cpp master.cpp monitor.cpp
        progress.cpp scheduler.cpp status.cpp stop.cpp team.cpp threads.cpp trial.cpp worker.cpp
    USES pqscan_model pqscan_numerics Boost::mpi MPI::MPI_CXX Threads::Threads ${XXHASH_LIBRARY})
target_include_directories(pqscan_farm SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# The journal tells builds apart by this note.
target_link_options(pqscan_farm INTERFACE LINKER:--build-id)
