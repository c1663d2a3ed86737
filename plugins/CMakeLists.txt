# The parts that call nothing of OpenSM's, which unit tests can link.
set(parts background_writer.cpp paced_task.cpp report_metrics.cpp sa_log.cpp state_keeper.cpp)
add_library(lanewise_plugin_parts STATIC ${parts})
target_link_libraries(lanewise_plugin_parts PUBLIC lanewise_sa Threads::Threads)

# OpenSM's functions stay undefined: the opensm process that loads the plugin has them.
sources_here(sources EXCEPT "^meter/")
list(REMOVE_ITEM sources ${parts})
add_library(lanewise_plugin MODULE ${sources})
target_include_directories(lanewise_plugin SYSTEM PRIVATE ${OPENSM_INCLUDE_DIR})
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
