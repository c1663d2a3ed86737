add_executable(lanewise load_fabric.cpp main.cpp plan.cpp)
target_link_libraries(lanewise PRIVATE lanewise_routing CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(lanewise PRIVATE LANEWISE_VERSION="${PROJECT_VERSION}")
set_target_properties(lanewise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
