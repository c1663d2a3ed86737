sources_here(sources)
add_executable(bench ${sources})
target_link_libraries(bench PRIVATE test_support)
target_compile_options(bench PRIVATE -O0)  # what it measures runs in other processes
add_dependencies(bench lanewise lanewise_meter lanewise_plugin)

foreach(part lash torus sa policy scale commands)
  add_test(NAME "the benchmark measures ${part}" COMMAND bench ${part} torus:5x3,hosts=2)
  set_tests_properties("the benchmark measures ${part}" PROPERTIES
    TIMEOUT 300 LABELS system FAIL_REGULAR_EXPRESSION "\\| none|nan|inf")
endforeach()
