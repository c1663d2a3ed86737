find_path(OPENSM_INCLUDE_DIR opensm/osm_event_plugin.h PATH_SUFFIXES infiniband REQUIRED)

add_library(lanewise_plugin_options STATIC options.cpp)
target_link_libraries(lanewise_plugin_options PUBLIC lanewise_routing)

# OpenSM's functions stay undefined: the opensm process that loads the plugin has them.
add_library(lanewise_plugin MODULE
  entry.cpp
  lash_adapter.cpp
  opensm/callbacks.cpp
  opensm/capture.cpp
  opensm/groups.cpp
  opensm/install.cpp
  opensm/lane_options.cpp
  opensm/log.cpp)
target_include_directories(lanewise_plugin SYSTEM PRIVATE ${OPENSM_INCLUDE_DIR})
target_link_libraries(lanewise_plugin PRIVATE lanewise_plugin_options lanewise_qos lanewise_sa)
# nodelete: OpenSM keeps pointers into the plugin after it has closed it.
target_link_options(lanewise_plugin PRIVATE
  LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(lanewise_plugin PROPERTIES
  OUTPUT_NAME lanewise
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
