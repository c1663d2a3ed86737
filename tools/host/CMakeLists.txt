find_library(IBVERBS ibverbs REQUIRED)

sources_here(sources)
add_library(lanewise_host STATIC ${sources})
target_link_libraries(lanewise_host
  PUBLIC lanewise_routing CLI11::CLI11
  PRIVATE nlohmann_json::nlohmann_json ${IBVERBS})
# Its time goes to system calls, and CLI11 and nlohmann/json take long to optimise.
set_source_files_properties(command.cpp json_output.cpp pins.cpp PROPERTIES COMPILE_OPTIONS -O1)

# systemd and udev look under lib/ whatever the library folder is. The unit names the command's
# path, which `cmake --install --prefix` settles only at that time.
install(CODE "
  cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${CMAKE_INSTALL_BINDIR}]] lanewise OUTPUT_VARIABLE LANEWISE)
  configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/lanewise-names.service.in]]
    [[${CMAKE_CURRENT_BINARY_DIR}/lanewise-names.service]] @ONLY)" COMPONENT host)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lanewise-names.service
  DESTINATION lib/systemd/system COMPONENT host)
install(FILES 61-lanewise-names.rules DESTINATION lib/udev/rules.d COMPONENT host)
