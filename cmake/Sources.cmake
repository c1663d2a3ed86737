# Sets `result` to every source file below the current folder, but for those that match EXCEPT.
function(sources_here result)
  cmake_parse_arguments(ARG "" "EXCEPT" "" ${ARGN})
  file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(ARG_EXCEPT)
    list(FILTER found EXCLUDE REGEX ${ARG_EXCEPT})
  endif()
  set(${result} ${found} PARENT_SCOPE)
endfunction()
