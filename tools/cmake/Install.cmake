# What `cmake --install` and CPack put in place. The build folder has the same layout, so that it
# can be used as it is. The compiler finds everything relative to itself, so `lib` is fixed.

install(TARGETS offloadcc_runtime offloadcc_runtime_cpu
  LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT compiler)

if(OFFLOADCC_BUILD_COMPILER)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME compiler)
  get_directory_property(programs DIRECTORY tools BUILDSYSTEM_TARGETS)
  # Debian keeps LLVM's libraries in a folder of their own.
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${programs} RUNTIME DESTINATION bin)
  install(FILES "${PROJECT_BINARY_DIR}/bin/offloadcc++" DESTINATION bin)
  install(DIRECTORY runtime/include DESTINATION lib/offloadcc)
  install(TARGETS printf LIBRARY DESTINATION lib/offloadcc/plugins/printf)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/offloadcc/plugins" DESTINATION lib/offloadcc
    PATTERN *.so EXCLUDE)

  # What plugins are compiled against: Plugin.h, and all that it includes.
  set(for_plugins_IR Builder.h Combiners.def Diagnostics.def Diagnostics.h Effects.h FloatRules.def
    FloatRules.h IR.h Intrinsics.def Intrinsics.h Location.h Math.def Math.h Nodes.def Reachable.h
    Schedule.h Type.h Walk.h)
  set(for_plugins_Analysis CallGraph.h Report.h Requirements.h)
  set(for_plugins_Transforms PassOptions.h)
  set(for_plugins_Target GpuPipeline.h Plugin.h Printer.h Target.h)
  foreach(folder IR Analysis Transforms Target)
    list(TRANSFORM for_plugins_${folder} PREPEND include/offloadcc/${folder}/)
    install(FILES ${for_plugins_${folder}} DESTINATION include/offloadcc/${folder})
  endforeach()
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)

  set(package "${PROJECT_BINARY_DIR}/lib/cmake/offloadcc")
  get_directory_property(llvm_headers DIRECTORY lib DEFINITION LLVM_INCLUDE_DIRS)
  configure_file(tools/cmake/offloadccConfig.cmake.in "${package}/offloadccConfig.cmake" @ONLY)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file("${package}/offloadccConfigVersion.cmake"
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
  foreach(file AddPlugin.cmake Archive.cmake Linking.cmake TargetGraph.cmake TargetProperties.cmake
      CMakeOFFLOADCompiler.cmake.in CMakeDetermineOFFLOADCompiler.cmake
      CMakeOFFLOADInformation.cmake CMakeTestOFFLOADCompiler.cmake)
    configure_file(tools/cmake/${file} "${package}/${file}" COPYONLY)
  endforeach()
  configure_file(tools/cmake/offloadcc.pc.in lib/pkgconfig/offloadcc.pc @ONLY)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/cmake" "${PROJECT_BINARY_DIR}/lib/pkgconfig"
    DESTINATION lib)

  install(FILES README.md DESTINATION share/doc/offloadcc)
  install(DIRECTORY docs DESTINATION share/doc/offloadcc)
  install(DIRECTORY tools/plugins DESTINATION share/doc/offloadcc/tools)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The offloadcc maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiles one C or C++ source for SIMD threads, OpenCL and CUDA")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME liboffloadcc1)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The runtime, which is all that a built program needs.")
# Only programs with code for cpu_openmp need libomp, and Debian's package of it brings LLVM's
# library along. The OpenCL loader is opened if it is there.
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "libomp5-19, ocl-icd-libopencl1")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS opencl-icd)

set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME offloadcc)
set(CPACK_DEBIAN_COMPILER_DESCRIPTION "The compiler, its tools and headers, and its CMake package.")
set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS
  "liboffloadcc1 (= ${PROJECT_VERSION}), clang-22, libomp-22-dev, lld-22")
set(CPACK_DEBIAN_COMPILER_PACKAGE_SUGGESTS "cmake, libclang-rt-22-dev, llvm-22-dev")
include(CPack)
