add_library(lanewise_sa STATIC path_sl.cpp)
target_link_libraries(lanewise_sa PUBLIC lanewise_routing)
