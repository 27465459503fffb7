# Each name of the CMake package in release 0.1.
cmake_minimum_required(VERSION 3.25)
project(released C CXX)
find_package(offloadcc REQUIRED COMPONENTS plugin)
get_target_property(CMAKE_OFFLOAD_COMPILER offloadcc::offloadcc IMPORTED_LOCATION)
enable_language(OFFLOAD)

set(CMAKE_OFFLOAD_TARGETS opencl)
set(CMAKE_OFFLOAD_ARCHITECTURES spirv64)
string(APPEND CMAKE_OFFLOAD_FLAGS " -DFROM_FLAGS")
string(APPEND CMAKE_OFFLOAD_FLAGS_DEBUG " -DFROM_CONFIG")
add_compile_options($<$<COMPILE_LANGUAGE:OFFLOAD>:-DFROM_LANGUAGE>)
set_source_files_properties(../../scale.c PROPERTIES LANGUAGE OFFLOAD)

add_library(by_variables OBJECT EXCLUDE_FROM_ALL ../../scale.c)
add_library(by_properties STATIC ../../scale.c)
set_target_properties(by_properties PROPERTIES OFFLOAD_TARGETS cpu_serial OFFLOAD_ARCHITECTURES "")
add_executable(program ../../main.c)
target_link_libraries(program by_properties offloadcc::headers offloadcc::runtime)

offloadcc_add_plugin(plugin SOURCES ../plugin/Others.cpp FILES ../plugin/vendor.c)
target_link_libraries(plugin PRIVATE offloadcc::plugin)
