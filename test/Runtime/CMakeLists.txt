find_package(GTest REQUIRED)
find_package(CUDAToolkit QUIET)
include(GoogleTest)
add_subdirectory(StandInCuda)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_executable(runtime-unit-tests Container.cpp
  DisjointTest.cpp ImageTest.cpp JsonTest.cpp LayoutTest.cpp OutputTest.cpp WriteBackTest.cpp)
target_link_libraries(runtime-unit-tests offloadcc_runtime_core GTest::gtest_main)
gtest_discover_tests(runtime-unit-tests DISCOVERY_MODE PRE_TEST)

add_library(runtime-test-glue STATIC Container.cpp Glue.cpp
  "${PROJECT_SOURCE_DIR}/runtime/src/image/Checksum.cpp")
target_include_directories(runtime-test-glue PRIVATE "${PROJECT_SOURCE_DIR}/runtime/src")
target_compile_definitions(runtime-test-glue PRIVATE
  SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(runtime-test-glue PUBLIC offloadcc_runtime)

add_executable(runtime-device-tests
  ExtentTest.cpp InspectionTest.cpp RegionTest.cpp TargetTest.cpp)
target_link_libraries(runtime-device-tests runtime-test-glue GTest::gtest_main)

add_executable(runtime-asan-tests ExtentTest.cpp)
target_compile_options(runtime-asan-tests PRIVATE -fsanitize=address)
target_link_options(runtime-asan-tests PRIVATE -fsanitize=address)
target_link_libraries(runtime-asan-tests runtime-test-glue GTest::gtest_main)

add_executable(static-lifetime StaticLifetime.cpp)
target_link_libraries(static-lifetime runtime-test-glue)

add_executable(first-free FirstFree.cpp)
target_link_libraries(first-free offloadcc_runtime ${CMAKE_DL_LIBS})
add_test(NAME FirstFree COMMAND first-free)

add_library(late-module MODULE LateModule.cpp)
target_link_libraries(late-module runtime-test-glue)
add_executable(late-loader LateLoader.cpp)
target_link_libraries(late-loader ${CMAKE_DL_LIBS})

if(CUDAToolkit_FOUND)
  target_sources(runtime-unit-tests PRIVATE CudaApiTest.cpp)
  target_link_libraries(runtime-unit-tests CUDA::toolkit)
  target_compile_definitions(runtime-device-tests PRIVATE
    REAL_NVRTC="${CUDA_nvrtc_LIBRARY}")
endif()

# What each place to run needs in the environment.
set(stand_in "$<TARGET_FILE:offloadcc_stand_in_cuda>")
set(icd "${PROJECT_BINARY_DIR}/test/icd")
set(on_pocl OFFLOADCC_TARGET=opencl "OCL_ICD_VENDORS=${icd}/pocl")
set(on_oclgrind OFFLOADCC_TARGET=opencl "OCL_ICD_VENDORS=${icd}/oclgrind"
  OCLGRIND_CHECK_API=1)
set(on_cuda OFFLOADCC_TARGET=cuda
  "OFFLOADCC_CUDA_DRIVER=${stand_in}" "OFFLOADCC_NVRTC=${stand_in}")
set(on_any ${on_pocl} ${on_cuda} OFFLOADCC_TARGET=)

function(add_runtime_test name place)
  add_test(NAME ${name}.${place} COMMAND ${ARGN})
  set_tests_properties(${name}.${place} PROPERTIES
    TIMEOUT 300
    ENVIRONMENT "GTEST_DEATH_TEST_STYLE=threadsafe;OFFLOADCC_CACHE=off;${on_${place}}"
    # Oclgrind's findings do not change the exit status.
    FAIL_REGULAR_EXPRESSION "Invalid (read|write)|Oclgrind - ")
endfunction()

foreach(suite Target Cuda Trace Apart Scratch)
  add_runtime_test(${suite} any runtime-device-tests --gtest_filter=${suite}.*)
endforeach()
foreach(place pocl oclgrind cuda)
  foreach(suite Region RegionFailure Extent ExtentFailure Inspection)
    add_runtime_test(${suite} ${place} runtime-device-tests --gtest_filter=${suite}.*)
  endforeach()
endforeach()
foreach(place pocl cuda)
  add_runtime_test(ExtentThreads ${place}
    runtime-device-tests --gtest_filter=ExtentThreads.*)
  add_runtime_test(RegionThreads ${place}
    runtime-device-tests --gtest_filter=RegionThreads.*)
  add_runtime_test(AddressSanitizer ${place} runtime-asan-tests)
  add_runtime_test(StaticLifetime ${place} static-lifetime)
  add_runtime_test(LateLoad ${place} late-loader $<TARGET_FILE:late-module>)
endforeach()
# A kernel found in PoCL's cache would not need its compiler. That compiler
# leaks.
set_property(TEST StaticLifetime.pocl APPEND PROPERTY ENVIRONMENT POCL_KERNEL_CACHE=0)
set_property(TEST AddressSanitizer.pocl APPEND PROPERTY ENVIRONMENT
  ASAN_OPTIONS=detect_leaks=0)
