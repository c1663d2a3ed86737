if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}, and Lanewise needs "
    "16 or later; name that in CXX, and configure again with --fresh")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
# There are no modules, and looking for them would preprocess each file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# No static library waits for another.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

# The libraries end up inside the plugin, beside opensm's own exported names.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Fused multiply-add would let two subnet managers on different processors route differently.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off)

set(LANEWISE_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
if(LANEWISE_SANITIZE)
  add_compile_options(-fsanitize=${LANEWISE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${LANEWISE_SANITIZE})
endif()
