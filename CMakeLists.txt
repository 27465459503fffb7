cmake_minimum_required(VERSION 3.25)
project(offloadcc VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_compile_options(-Wall -Wextra -Wno-unused-parameter)

option(OFFLOADCC_BUILD_COMPILER "Build the compiler, which needs LLVM 22" ON)

# A broken invariant would otherwise be a wrong result, so releases keep them too.
option(OFFLOADCC_ASSERTIONS "Check assertions, whatever the build type" ON)
if(OFFLOADCC_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()

option(OFFLOADCC_SANITIZE "Build with ASan and UBSan, and build the fuzzers" OFF)
if(OFFLOADCC_SANITIZE)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
    -fsanitize-coverage=inline-8bit-counters,pc-table)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(runtime)
if(OFFLOADCC_BUILD_COMPILER)
  add_subdirectory(lib)
  add_subdirectory(tools)
endif()
include(tools/cmake/Install.cmake)
add_subdirectory(test)
