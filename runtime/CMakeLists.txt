find_package(Threads REQUIRED)
find_path(OFFLOADCC_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

# Everything but the exported functions, so that unit tests can link it.
add_library(offloadcc_runtime_core STATIC
  src/Error.cpp
  src/HostPages.cpp
  src/Image.cpp
  src/Region.cpp
  src/SharedLibrary.cpp
  src/TargetChoice.cpp
  src/Trace.cpp
  src/Workspace.cpp
  src/arena/Layout.cpp
  src/arena/Output.cpp
  src/arena/WriteBack.cpp
  src/cpu/HostRun.cpp
  src/cuda/CudaApi.cpp
  src/cuda/CudaCompiler.cpp
  src/cuda/CudaDevice.cpp
  src/cuda/CudaQueue.cpp
  src/memory/ExtentFinder.cpp
  src/memory/HeapBlocks.cpp
  src/memory/HostRead.cpp
  src/memory/Mappings.cpp
  src/memory/Reachability.cpp
  src/memory/Registrations.cpp
  src/memory/Sanitizer.cpp
  src/memory/Segments.cpp
  src/memory/Span.cpp
  src/memory/Stacks.cpp
  src/opencl/OpenCLApi.cpp
  src/opencl/OpenCLDevice.cpp
  src/opencl/OpenCLQueue.cpp)
set_target_properties(offloadcc_runtime_core PROPERTIES
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(offloadcc_runtime_core
  PUBLIC include src
  PRIVATE "${OFFLOADCC_OPENCL_INCLUDE_DIR}")
target_compile_options(offloadcc_runtime_core PUBLIC -fno-semantic-interposition)
target_link_libraries(offloadcc_runtime_core
  PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/src/Exports.map")
add_library(offloadcc_runtime SHARED
  src/Api.cpp
  src/memory/AllocatorHooks.cpp
  src/memory/MappingHooks.cpp)
set_target_properties(offloadcc_runtime PROPERTIES
  OUTPUT_NAME offloadcc
  VERSION ${PROJECT_VERSION}
  SOVERSION 1
  LINK_DEPENDS "${exports}")
target_include_directories(offloadcc_runtime INTERFACE include)
target_link_libraries(offloadcc_runtime PRIVATE offloadcc_runtime_core)
# Drivers and their threads outlive any dlclose, so the library stays too.
target_link_options(offloadcc_runtime PRIVATE
  "LINKER:--version-script=${exports}" "LINKER:-z,nodelete")

# The compiler finds these headers relative to itself.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS
  RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" include/*)
foreach(header IN LISTS headers)
  set(copy "${PROJECT_BINARY_DIR}/lib/offloadcc/${header}")
  add_custom_command(OUTPUT "${copy}"
    COMMAND "${CMAKE_COMMAND}" -E copy
            "${CMAKE_CURRENT_SOURCE_DIR}/${header}" "${copy}"
    DEPENDS "${header}"
    VERBATIM)
  list(APPEND copies "${copy}")
endforeach()
add_custom_target(offloadcc_runtime_headers DEPENDS ${copies})
add_dependencies(offloadcc_runtime offloadcc_runtime_headers)
