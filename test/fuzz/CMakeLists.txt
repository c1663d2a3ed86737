# Each file is a libFuzzer target, whose first inputs are in seeds/NAME. Every build compiles them,
# and one with LANEWISE_SANITIZE=fuzzer-no-link,... links them too.
sources_here(targets)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  if(LANEWISE_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${source})
  endif()
  target_link_libraries(fuzz_${name} PRIVATE test_support lanewise_tools)
endforeach()
