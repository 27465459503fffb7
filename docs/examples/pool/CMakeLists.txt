cmake_minimum_required(VERSION 3.25)
project(pool CXX)
find_package(offloadcc REQUIRED COMPONENTS plugin)
offloadcc_add_plugin(pool SOURCES Pool.cpp FILES device.c)
