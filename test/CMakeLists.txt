find_package(Catch2 2.13 REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
include(Catch)

file(GLOB UMAD2SIM /usr/lib/*/umad2sim/libumad2sim.so)
if(NOT UMAD2SIM)
  message(FATAL_ERROR "The tests need ibsim's libumad2sim.so; install ibsim-utils")
endif()

# NAME_test.cpp is a system test in ibsim/ and tools/, and a unit test elsewhere. Each file in
# programs/ is a program that system tests run, and each in preload/ a library that they put into
# opensm. All other files outside bench/ and fuzz/ support the tests.
sources_here(support EXCEPT "_test.cpp$|^support/main.cpp$|^(programs|preload|bench|fuzz)/")
file(GLOB_RECURSE unit CONFIGURE_DEPENDS *_test.cpp)
file(GLOB system CONFIGURE_DEPENDS ibsim/*_test.cpp tools/*_test.cpp)
file(GLOB preloads CONFIGURE_DEPENDS preload/*.cpp)
file(GLOB programs CONFIGURE_DEPENDS programs/*.cpp)
list(REMOVE_ITEM unit ${system})

add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC lanewise_sa Boost::filesystem Catch2::Catch2)
target_compile_options(test_support PRIVATE -O1)
target_compile_definitions(test_support PUBLIC
  LANEWISE_BUILD_DIR="${PROJECT_BINARY_DIR}"
  LANEWISE_DEMO="${PROJECT_SOURCE_DIR}/tools/demo"
  LANEWISE_PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}"
  LANEWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  LANEWISE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
  LANEWISE_UMAD2SIM="${UMAD2SIM}")

add_library(test_main OBJECT support/main.cpp)

add_executable(unit_tests ${unit})
target_link_libraries(unit_tests PRIVATE test_main test_support lanewise_plugin_parts lanewise_tools)
catch_discover_tests(unit_tests PROPERTIES TIMEOUT 300 LABELS unit)

add_executable(system_tests ${system})
target_link_libraries(system_tests PRIVATE test_main test_support lanewise_tools)
add_dependencies(system_tests lanewise lanewise_meter lanewise_plugin)
catch_discover_tests(system_tests PROPERTIES TIMEOUT 300 LABELS system)

# Optimising these would take longer than it saves.
set_source_files_properties(support/main.cpp support/process.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_compile_options(unit_tests PRIVATE -O0)
target_compile_options(system_tests PRIVATE -O0)

foreach(source ${programs})
  cmake_path(GET source STEM program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE fmt::fmt ibmad ibumad ibverbs)
  add_dependencies(system_tests ${program})
endforeach()

foreach(source ${preloads})
  cmake_path(GET source STEM library)
  add_library(${library} MODULE ${source})
  target_link_libraries(${library} PRIVATE ibmad)
  add_dependencies(system_tests ${library})
endforeach()

add_subdirectory(bench)
add_subdirectory(fuzz)

add_test(NAME "includes point one way" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND ${CMAKE_COMMAND} -P test/check_includes.cmake)
add_test(NAME "the manual has every diagnostic code" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND ${CMAKE_COMMAND} -P test/check_codes.cmake)
