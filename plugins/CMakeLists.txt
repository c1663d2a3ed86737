# A library of its own, so that unit tests can link the parts that call nothing of OpenSM's.
sources_here(sources EXCEPT "^entry.cpp$|^meter/")
add_library(lanewise_plugin_parts STATIC ${sources})
target_include_directories(lanewise_plugin_parts SYSTEM PUBLIC ${OPENSM_INCLUDE_DIR})
target_link_libraries(lanewise_plugin_parts PUBLIC lanewise_sa Threads::Threads)

# OpenSM's functions stay undefined: the opensm process that loads the plugin has them.
add_library(lanewise_plugin MODULE entry.cpp)
target_link_libraries(lanewise_plugin PRIVATE lanewise_plugin_parts)
# nodelete: OpenSM keeps pointers into the plugin after it has closed it.
target_link_options(lanewise_plugin PRIVATE
  LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(lanewise_plugin PROPERTIES
  OUTPUT_NAME lanewise
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS lanewise_plugin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

if(LANEWISE_TESTS)
  add_subdirectory(meter)
endif()
