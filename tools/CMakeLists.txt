add_executable(offloadcc offloadcc/Main.cpp)
target_link_libraries(offloadcc PRIVATE offloadccDriver)
add_custom_command(TARGET offloadcc POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink offloadcc
          "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/offloadcc++")

add_executable(offloadcc-opt offloadcc-opt/Main.cpp)
target_link_libraries(offloadcc-opt PRIVATE offloadccTarget)

add_executable(offloadcc-replay offloadcc-replay/Main.cpp)
target_link_libraries(offloadcc-replay PRIVATE offloadccIR ${CMAKE_DL_LIBS})
