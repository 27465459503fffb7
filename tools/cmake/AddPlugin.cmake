# offloadcc_add_plugin(NAME SOURCES sources... [FILES files...])
#
# Builds NAME.so, and copies beside it the files that its targets name in needs().
function(offloadcc_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;FILES")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}")
  if(DEFINED OFFLOADCC_PLUGIN_DIRECTORY)
    set(folder "${OFFLOADCC_PLUGIN_DIRECTORY}/${name}")
  endif()
  add_library(${name} MODULE ${given_SOURCES})
  # It takes offloadcc's symbols and LLVM's from the compiler that loads it.
  target_link_libraries(${name} PRIVATE offloadcc::plugin)
  # The empty expression keeps a folder for each configuration from being added.
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${folder}$<0:>")
  foreach(file IN LISTS given_FILES)
    # A file keeps its place below the source folder, and any other only its name.
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(RELATIVE_PATH file OUTPUT_VARIABLE place)
    cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR "${file}" is_generated)
    if(place MATCHES "^\\.\\./" OR
        (is_generated AND NOT CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR))
      cmake_path(GET file FILENAME place)
    endif()
    configure_file("${file}" "${folder}/${place}" COPYONLY)
  endforeach()
endfunction()
