# Runs once for a build folder, at the first enable_language(OFFLOAD).

if(NOT CMAKE_OFFLOAD_COMPILER)
  set(CMAKE_OFFLOAD_COMPILER "${offloadcc_PREFIX}/bin/offloadcc" CACHE FILEPATH "offloadcc")
endif()
mark_as_advanced(CMAKE_OFFLOAD_COMPILER)
set(CMAKE_OFFLOAD_COMPILER_ENV_VAR "")

execute_process(COMMAND "${CMAKE_OFFLOAD_COMPILER}" --version
  OUTPUT_VARIABLE offloadcc_said ERROR_VARIABLE offloadcc_said)
if(NOT offloadcc_said MATCHES "offloadcc ([0-9.]+)")
  message(FATAL_ERROR "'${CMAKE_OFFLOAD_COMPILER}' does not run as offloadcc:\n${offloadcc_said}")
endif()
set(CMAKE_OFFLOAD_COMPILER_VERSION "${CMAKE_MATCH_1}")
message(STATUS "The OFFLOAD compiler identification is offloadcc ${CMAKE_MATCH_1}")

# A project need not have C or C++, which would have found the archiver.
if(NOT CMAKE_AR)
  set(_CMAKE_PROCESSING_LANGUAGE OFFLOAD)
  include(CMakeFindBinUtils)
  unset(_CMAKE_PROCESSING_LANGUAGE)
endif()

configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeOFFLOADCompiler.cmake.in"
  "${CMAKE_PLATFORM_INFO_DIR}/CMakeOFFLOADCompiler.cmake" @ONLY)
