sources_here(sources)
add_library(lanewise_qos STATIC ${sources})
target_link_libraries(lanewise_qos PUBLIC lanewise_routing PRIVATE taocpp::pegtl)
