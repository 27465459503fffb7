string(APPEND CMAKE_CXX_FLAGS " --coverage -fsanitize=undefined,address")
add_executable(instrumented ../../consumer/use_shared.cpp)
set_target_properties(instrumented PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
target_link_libraries(instrumented archive)
