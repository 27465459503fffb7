set_source_files_properties(scale.c factor.c list.cpp PROPERTIES LANGUAGE OFFLOAD)

# The kernel of scale.c calls a function of factor.c.
add_library(archive STATIC scale.c factor.c plain.c)
target_include_directories(archive PRIVATE ../include)
set_target_properties(archive PROPERTIES C_STANDARD 11 OFFLOAD_TARGETS "cpu_openmp;opencl")

add_library(objects OBJECT list.cpp)
set_target_properties(objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(shared SHARED list.cpp)
set_target_properties(shared PROPERTIES CXX_STANDARD 20)

install(TARGETS archive shared EXPORT kernels)
install(EXPORT kernels FILE kernelsConfig.cmake DESTINATION lib/cmake/kernels)
