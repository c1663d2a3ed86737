# The OpenSM that the plugin is built for. It loads into that version alone.
set(OPENSM_PREFIX "" CACHE PATH "Where OpenSM is installed, if not in the system's folders")
if(OPENSM_PREFIX)
  set(only_there PATHS ${OPENSM_PREFIX}/include NO_DEFAULT_PATH)
endif()
find_path(OPENSM_INCLUDE_DIR opensm/osm_version.h ${only_there} PATH_SUFFIXES infiniband NO_CACHE)
if(NOT OPENSM_INCLUDE_DIR)
  message(FATAL_ERROR "OpenSM's headers are missing; install libopensm-dev, set OPENSM_PREFIX, "
    "or build the command alone with -DLANEWISE_PLUGIN=OFF")
endif()

cmake_path(APPEND OPENSM_INCLUDE_DIR opensm/osm_version.h OUTPUT_VARIABLE OPENSM_VERSION_HEADER)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${OPENSM_VERSION_HEADER})
file(STRINGS ${OPENSM_VERSION_HEADER} line REGEX "define OSM_VERSION")
string(REGEX MATCH "[0-9]+(\\.[0-9]+)+" OPENSM_VERSION "${line}")
if(OPENSM_VERSION VERSION_LESS 3.3.23)
  message(FATAL_ERROR "${OPENSM_VERSION_HEADER} is of OpenSM ${OPENSM_VERSION}; the plugin needs 3.3.23 or later")
endif()
