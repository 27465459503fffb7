find_package(Threads REQUIRED)
find_path(OFFLOADCC_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

# Everything but the exported functions, so that unit tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
set(interface_sources "${CMAKE_CURRENT_SOURCE_DIR}/src/Api.cpp"
  "${CMAKE_CURRENT_SOURCE_DIR}/src/openmp/TeamsApi.cpp")
file(GLOB hook_sources CONFIGURE_DEPENDS src/memory/*Hooks.cpp)
list(REMOVE_ITEM sources ${interface_sources} ${hook_sources})
add_library(offloadcc_runtime_core STATIC ${sources})
set_target_properties(offloadcc_runtime_core PROPERTIES
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(offloadcc_runtime_core
  PUBLIC include src
  PRIVATE "${OFFLOADCC_OPENCL_INCLUDE_DIR}")
target_compile_options(offloadcc_runtime_core PUBLIC -fno-semantic-interposition)
target_link_libraries(offloadcc_runtime_core
  PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

function(add_runtime_library target name export_list)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/${export_list}")
  add_library(${target} SHARED ${interface_sources} ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION 1
    LINK_DEPENDS "${exports}")
  target_include_directories(${target} INTERFACE include)
  target_link_libraries(${target} PRIVATE offloadcc_runtime_core)
  # Drivers and their threads outlive any dlclose, so the library stays too.
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${exports}" "LINKER:-z,nodelete")
endfunction()

add_runtime_library(offloadcc_runtime offloadcc src/memory/Hooks.map ${hook_sources})
# For programs with no device code, which need no record of their allocations.
add_runtime_library(offloadcc_runtime_cpu offloadcc-cpu src/Exports.map)
add_dependencies(offloadcc_runtime offloadcc_runtime_cpu)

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
