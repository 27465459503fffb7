# Clang's package refuses every version that is asked for, so check by hand.
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)
find_package(Clang REQUIRED CONFIG HINTS "${LLVM_DIR}/../clang")
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "offloadcc needs LLVM 22, but found ${LLVM_VERSION}")
endif()

# Most of the time of the compiler and of clang-tidy goes into LLVM's headers.
option(OFFLOADCC_UNITY_BUILD "Compile each folder of lib as one or two files" ON)

# offloadcc_library(Name libraries...) builds the folder of that name.
function(offloadcc_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(offloadcc${name} STATIC ${sources})
  target_link_libraries(offloadcc${name} PUBLIC ${ARGN})
  set_target_properties(offloadcc${name} PROPERTIES
    UNITY_BUILD ${OFFLOADCC_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  # Clang and LLVM have classes of one name, so their users stay apart.
  foreach(source IN LISTS sources)
    file(STRINGS "${source}" uses_clang REGEX "^using namespace clang;")
    if(uses_clang)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP clang)
    else()
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP llvm)
    endif()
  endforeach()
endfunction()

offloadcc_library(IR LLVM)
target_include_directories(offloadccIR PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_include_directories(offloadccIR SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_options(offloadccIR PUBLIC -Wno-missing-field-initializers)

# Overloads are chosen by spaces, which a pass infers.
offloadcc_library(Frontend offloadccTransforms clang-cpp)
target_precompile_headers(offloadccFrontend PRIVATE Frontend/ClangHeaders.h)
offloadcc_library(Analysis offloadccIR)
offloadcc_library(Transforms offloadccAnalysis)
offloadcc_library(System offloadccIR)
offloadcc_library(Target offloadccTransforms offloadccSystem)
offloadcc_library(Link offloadccTarget)

offloadcc_library(Driver offloadccFrontend offloadccLink)
# Compiling ahead of time uses the runtime's way to find and call NVRTC.
target_link_libraries(offloadccDriver PRIVATE offloadcc_runtime_core)
target_compile_definitions(offloadccDriver PRIVATE
  OFFLOADCC_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang"
  OFFLOADCC_LLD="${LLVM_TOOLS_BINARY_DIR}/ld.lld"
  OFFLOADCC_VERSION="${PROJECT_VERSION}")
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE llvm_includes)
add_custom_command(OUTPUT Options.inc DEPENDS Driver/Options.td VERBATIM
  COMMAND llvm-tblgen -gen-opt-parser-defs ${llvm_includes}
          "${CMAKE_CURRENT_SOURCE_DIR}/Driver/Options.td" -o Options.inc)
target_sources(offloadccDriver PRIVATE Options.inc)
target_include_directories(offloadccDriver SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
