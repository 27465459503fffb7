# One library stands in for both the driver and NVRTC. It is never installed.
add_library(offloadcc_stand_in_cuda MODULE
  Compiler.cpp Devices.cpp Grid.cpp Modules.cpp Streams.cpp)
set_target_properties(offloadcc_stand_in_cuda PROPERTIES
  OUTPUT_NAME stand-in-cuda
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/Runtime"
  CXX_VISIBILITY_PRESET hidden)
target_include_directories(offloadcc_stand_in_cuda PRIVATE
  "${PROJECT_SOURCE_DIR}/runtime/src")
target_compile_definitions(offloadcc_stand_in_cuda PRIVATE
  STAND_IN_HOST_COMPILER="${CMAKE_CXX_COMPILER}"
  STAND_IN_SHIM="${CMAKE_CURRENT_SOURCE_DIR}/Inputs/Shim.cuh")
