sources_here(sources EXCEPT "^main.cpp$|^host/")
add_library(lanewise_tools STATIC ${sources})
target_link_libraries(lanewise_tools
  PUBLIC lanewise_sa CLI11::CLI11 nlohmann_json::nlohmann_json
  PRIVATE ibnetdisc ibmad ibumad)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.css report/page.js)
file(READ report/page.css LANEWISE_PAGE_CSS)
file(READ report/page.js LANEWISE_PAGE_JS)
configure_file(report/page_assets.hpp.in page_assets.hpp @ONLY)
target_include_directories(lanewise_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(lanewise main.cpp)
target_link_libraries(lanewise PRIVATE lanewise_tools)
target_compile_definitions(lanewise PRIVATE LANEWISE_VERSION="${PROJECT_VERSION}")
set_target_properties(lanewise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# CLI11 and nlohmann/json take long to optimise. Not -O0, here or in host/: the linker would use
# these files' copies of std::string's and std::vector's members for the whole program.
set_source_files_properties(main.cpp json_output.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_subdirectory(host)
target_link_libraries(lanewise_tools PUBLIC lanewise_host)

install(TARGETS lanewise)
install(FILES lanewise.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME lanewise)

find_program(SCDOC scdoc)
if(SCDOC)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/man/*.scd)
  set(pages)
  foreach(source ${sources})
    cmake_path(GET source STEM LAST_ONLY page)
    string(REGEX MATCH "[0-9]$" section ${page})
    add_custom_command(OUTPUT ${page} COMMAND ${SCDOC} < ${source} > ${page} DEPENDS ${source})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
    list(APPEND pages ${page})
  endforeach()
  add_custom_target(man_pages ALL DEPENDS ${pages})
else()
  message(WARNING "Without scdoc, no man pages are built")
endif()
