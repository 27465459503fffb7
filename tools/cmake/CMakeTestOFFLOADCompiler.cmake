# CMake asks for this file. CMakeDetermineOFFLOADCompiler.cmake has run the compiler already.
set(CMAKE_OFFLOAD_COMPILER_WORKS 1)
