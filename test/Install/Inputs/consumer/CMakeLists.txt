cmake_minimum_required(VERSION 3.25)
project(consumer C CXX)
find_package(kernels REQUIRED)

add_executable(use_archive use_archive.c)
target_link_libraries(use_archive archive)
add_executable(use_shared use_shared.cpp)
target_link_libraries(use_shared shared)
