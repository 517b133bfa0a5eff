pqscan_add_folders()

# The command line joins all the other folders.
get_property(libraries GLOBAL PROPERTY pqscan_libraries)
list(REMOVE_ITEM libraries pqscan_cli)
target_link_libraries(pqscan_cli PUBLIC ${libraries})
