cmake_minimum_required(VERSION 3.25)
project(printf CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(offloadcc REQUIRED COMPONENTS plugin)
endif()
offloadcc_add_plugin(printf SOURCES PrintfTarget.cpp FILES narrate.h device.c)
