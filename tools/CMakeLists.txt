sources_here(sources EXCEPT "^main.cpp$|^host/")
add_library(lanewise_tools STATIC ${sources})
target_link_libraries(lanewise_tools PUBLIC lanewise_sa CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(lanewise main.cpp)
target_link_libraries(lanewise PRIVATE lanewise_tools)
target_compile_definitions(lanewise PRIVATE LANEWISE_VERSION="${PROJECT_VERSION}")
set_target_properties(lanewise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Parsing arguments takes no time to speak of, and CLI11 takes long to optimise.
target_compile_options(lanewise PRIVATE -O0)
add_subdirectory(host)
target_link_libraries(lanewise_tools PUBLIC lanewise_host)
