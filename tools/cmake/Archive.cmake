# cmake -P Archive.cmake -- OFFLOADCC AR ARCHIVE OBJECTS...
#
# Makes a static library that any linker can use. Device code that calls into another file is not
# built until offloadcc links it, so if there is such code, our objects are first joined into one.
cmake_minimum_required(VERSION 3.25)

set(compiler "${CMAKE_ARGV4}")
set(archiver "${CMAKE_ARGV5}")
set(archive "${CMAKE_ARGV6}")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 7 ${last})
  if(CMAKE_ARGV${index} MATCHES "^@(.*)")
    file(READ "${CMAKE_MATCH_1}" listed)
    separate_arguments(listed UNIX_COMMAND "${listed}")
    list(APPEND objects ${listed})
  else()
    list(APPEND objects "${CMAKE_ARGV${index}}")
  endif()
endforeach()

set(ours ${objects})
list(FILTER ours INCLUDE REGEX "\\.offload\\.o$")
foreach(object IN LISTS ours)
  file(STRINGS "${object}" incomplete REGEX "__link_with_offloadcc" LIMIT_COUNT 1)
  if(incomplete)
    set(joined "${object}.joined.o")
    execute_process(COMMAND "${compiler}" -r ${ours} -o "${joined}" COMMAND_ERROR_IS_FATAL ANY)
    list(REMOVE_ITEM objects ${ours})
    list(APPEND objects "${joined}")
    break()
  endif()
endforeach()

file(REMOVE "${archive}")
execute_process(COMMAND "${archiver}" qc "${archive}" ${objects} COMMAND_ERROR_IS_FATAL ANY)
