# libFuzzer's entries. Whatever the bytes, each parser must give a result or an
# error. Only a build with sanitizers makes programs of them; tools/stress runs
# those.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

function(add_fuzzer name source)
  if(OFFLOADCC_SANITIZE)
    add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    # Never built, but clang-tidy finds it.
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${source})
  endif()
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
endfunction()

add_fuzzer(runtime RuntimeFiles.cpp offloadcc_runtime_core)
if(OFFLOADCC_BUILD_COMPILER)
  add_fuzzer(ir IRFiles.cpp offloadccLink)
    target_compile_definitions(fuzz-ir PRIVATE
    HEADERS="${PROJECT_SOURCE_DIR}/runtime/include")
  add_fuzzer(annotations Annotations.cpp offloadccFrontend)
  target_include_directories(fuzz-annotations PRIVATE "${PROJECT_SOURCE_DIR}/lib")
endif()
