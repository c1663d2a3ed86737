sources_here(sources)
add_library(lanewise_sa STATIC ${sources})
target_link_libraries(lanewise_sa PUBLIC lanewise_qos)
