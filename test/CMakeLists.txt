find_package(Catch2 2.13 REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
include(Catch)

add_library(test_support STATIC
  support/audit.cpp
  support/fabrics.cpp
  support/main.cpp
  support/random_fabric.cpp)
target_link_libraries(test_support PUBLIC lanewise_qos lanewise_sa Catch2::Catch2)
target_compile_definitions(test_support PRIVATE LANEWISE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

add_executable(unit_tests
  fabric/builder_test.cpp
  formats/net_file_test.cpp
  generate/spec_test.cpp
  lanes/lane_plan_test.cpp
  lash/balance_test.cpp
  lash/engine_test.cpp
  lash/safe_routing_test.cpp
  plugins/options_test.cpp
  qos/port_options_test.cpp
  verify/verifier_test.cpp)
target_link_libraries(unit_tests PRIVATE test_support lanewise_plugin_options)
catch_discover_tests(unit_tests PROPERTIES TIMEOUT 300 LABELS unit)

file(GLOB UMAD2SIM /usr/lib/*/umad2sim/libumad2sim.so)
if(NOT UMAD2SIM)
  message(FATAL_ERROR "The tests need ibsim's libumad2sim.so; install ibsim-utils")
endif()

add_executable(join_group ibsim/join_group.cpp)
target_link_libraries(join_group PRIVATE ibmad)

add_executable(system_tests
  ibsim/plugin_test.cpp
  ibsim/readback.cpp
  ibsim/subnet.cpp
  support/process.cpp
  tools/command_test.cpp)
target_link_libraries(system_tests PRIVATE test_support Boost::filesystem)
target_compile_definitions(system_tests PRIVATE
  LANEWISE_BUILD_DIR="${PROJECT_BINARY_DIR}"
  LANEWISE_DEMO="${PROJECT_SOURCE_DIR}/tools/demo"
  LANEWISE_JOIN_GROUP="$<TARGET_FILE:join_group>"
  LANEWISE_UMAD2SIM="${UMAD2SIM}")
add_dependencies(system_tests join_group lanewise lanewise_plugin)
catch_discover_tests(system_tests PROPERTIES TIMEOUT 300 LABELS system)

add_test(NAME "includes point one way" COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
