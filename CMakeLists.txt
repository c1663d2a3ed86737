cmake_minimum_required(VERSION 4.4)
project(lanewise VERSION 0.1.0 LANGUAGES CXX)

option(LANEWISE_PLUGIN "Build the plugin, and not the command alone" ON)
option(LANEWISE_TESTS "Build the tests" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one file" ON)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Sources.cmake)

add_subdirectory(routing)
add_subdirectory(qos)
add_subdirectory(sa)
add_subdirectory(tools)
if(LANEWISE_PLUGIN)
  include(cmake/Opensm.cmake)
  add_subdirectory(plugins)
endif()
include(cmake/Package.cmake)

if(LANEWISE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

unite_by_folder(${PROJECT_SOURCE_DIR})
