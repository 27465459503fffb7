cmake_minimum_required(VERSION 3.25)
project(app C CXX)
find_package(offloadcc 0.1 REQUIRED)
enable_language(OFFLOAD)

set(CMAKE_OFFLOAD_TARGETS opencl)
add_subdirectory(kernels)

add_executable(app main.cpp "with space.cpp")
set_source_files_properties("with space.cpp" PROPERTIES LANGUAGE OFFLOAD)
set_target_properties(app PROPERTIES OFFLOAD_TARGETS "cpu_openmp;opencl" CXX_EXTENSIONS OFF)
target_compile_features(app PRIVATE cxx_std_20)
target_compile_definitions(app PRIVATE "GREETING=\"two words\"")
target_link_libraries(app archive)

# These know nothing of offloadcc.
add_executable(use_archive ../consumer/use_archive.c)
target_link_libraries(use_archive archive)
add_executable(use_shared ../consumer/use_shared.cpp)
target_link_libraries(use_shared shared)
add_executable(use_objects ../consumer/use_shared.cpp)
target_link_libraries(use_objects objects)
