sources_here(sources)
add_library(lanewise_routing STATIC ${sources})
target_include_directories(lanewise_routing PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_routing
  PUBLIC Boost::headers fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json taocpp::pegtl Threads::Threads)
# Boost's adjacency_list breaks a disjoint_sets that is included after it.
set_source_files_properties(verify/credit_loops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
