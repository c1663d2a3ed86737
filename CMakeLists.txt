cmake_minimum_required(VERSION 3.25)
project(lanewise VERSION 0.1.0 LANGUAGES CXX)

option(LANEWISE_TESTS "Build the tests" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Sources.cmake)

add_subdirectory(routing)
add_subdirectory(qos)
add_subdirectory(sa)
add_subdirectory(plugins)
add_subdirectory(tools)

if(LANEWISE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
