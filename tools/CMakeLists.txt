add_executable(offloadcc offloadcc/Main.cpp)
target_link_libraries(offloadcc PRIVATE offloadccDriver)
add_custom_command(TARGET offloadcc POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink offloadcc
          "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/offloadcc++")

add_executable(offloadcc-opt offloadcc-opt/Main.cpp)
target_link_libraries(offloadcc-opt PRIVATE offloadccTarget)

# A plugin may call whatever the installed headers declare, and finds it in the
# program that loads it.
foreach(program offloadcc offloadcc-opt)
  set_target_properties(${program} PROPERTIES LINK_LIBRARY_OVERRIDE
    "WHOLE_ARCHIVE,offloadccTarget,offloadccTransforms,offloadccAnalysis,offloadccIR")
  target_link_options(${program} PRIVATE
    "LINKER:--export-dynamic-symbol=_Z*9offloadcc*")
endforeach()

add_executable(offloadcc-clbuild offloadcc-clbuild/Main.cpp)
target_link_libraries(offloadcc-clbuild PRIVATE offloadcc_runtime_core)
add_dependencies(offloadcc offloadcc-clbuild)

add_executable(offloadcc-replay offloadcc-replay/Main.cpp)
target_link_libraries(offloadcc-replay PRIVATE offloadccIR ${CMAKE_DL_LIBS})

# The plugins that ship are built as any other, with the same two definitions
# that find_package(offloadcc) gives.
include(cmake/AddPlugin.cmake)
add_library(offloadcc::plugin INTERFACE IMPORTED)
target_include_directories(offloadcc::plugin INTERFACE
  "$<TARGET_PROPERTY:offloadccIR,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_options(offloadcc::plugin INTERFACE -Wno-missing-field-initializers)
set(OFFLOADCC_PLUGIN_DIRECTORY "${PROJECT_BINARY_DIR}/lib/offloadcc/plugins")
add_subdirectory(plugins/printf)
add_dependencies(offloadcc printf)
