pqscan_library(farm
    SOURCES build_id.cpp claim.cpp journal.cpp journal_format.cpp launcher.cpp mailbox.cpp master.cpp monitor.cpp
        progress.cpp scheduler.cpp status.cpp stop.cpp team.cpp threads.cpp trial.cpp worker.cpp
    USES pqscan_model pqscan_numerics Boost::mpi MPI::MPI_CXX Threads::Threads)
# The journal tells builds apart by this note.
target_link_options(pqscan_farm INTERFACE LINKER:--build-id)
