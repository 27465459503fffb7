cmake_minimum_required(VERSION 3.25)
project(others C CXX)
find_package(offloadcc REQUIRED COMPONENTS plugin)
offloadcc_add_plugin(others SOURCES Others.cpp
  FILES device/forgetful.c "${CMAKE_CURRENT_SOURCE_DIR}/device/watch.h")

add_library(vendor SHARED vendor.c)
target_link_libraries(vendor PRIVATE offloadcc::headers)
