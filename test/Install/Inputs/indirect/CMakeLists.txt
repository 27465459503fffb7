# Targets that get their sources, options or kernels in a roundabout way.
cmake_minimum_required(VERSION 3.25)
project(indirect C CXX)
find_package(offloadcc REQUIRED)
enable_language(OFFLOAD)
set(CMAKE_OFFLOAD_TARGETS printf)
set(kernels "${CMAKE_CURRENT_SOURCE_DIR}/../project/kernels")
set_source_files_properties(standard.c "${kernels}/list.cpp" PROPERTIES LANGUAGE OFFLOAD)

add_library(sources INTERFACE)
target_sources(sources INTERFACE standard.c)
add_library(relay INTERFACE)
target_link_libraries(relay INTERFACE $<BUILD_INTERFACE:sources>)
add_library(inherits OBJECT)
target_link_libraries(inherits PRIVATE relay)
set_target_properties(inherits PROPERTIES C_STANDARD 11 COMPILE_DEFINITIONS EXPECTED=201112)

add_library(chooses OBJECT $<IF:$<CONFIG:Never>,absent.c,standard.c>)
target_compile_options(chooses PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-std=c++20>)
set_target_properties(chooses PROPERTIES C_STANDARD 11 COMPILE_DEFINITIONS EXPECTED=201112)

add_library(old INTERFACE)
target_compile_options(old INTERFACE -std=c99)
add_library(overrides OBJECT standard.c)
target_link_libraries(overrides PRIVATE old)
set_target_properties(overrides PROPERTIES COMPILE_DEFINITIONS EXPECTED=199901)

# The program must depend on the runtime directly, or that does not see the vectors.
add_library(objects OBJECT "${kernels}/list.cpp")
set_target_properties(objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(archive STATIC $<TARGET_OBJECTS:objects>)
add_library(shared SHARED "${kernels}/plain.c")
target_link_libraries(shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,archive>)
add_executable(behind_shared ../consumer/use_shared.cpp)
target_link_libraries(behind_shared shared)

# offloadcc links objects that GCC compiled with these.
add_subdirectory(instrumented)
