option(OFFLOADCC_BUILD_TESTS "Build the tests, which need GoogleTest" ON)
if(NOT OFFLOADCC_BUILD_TESTS)
  return()
endif()

enable_testing()
add_subdirectory(Fuzz)
add_subdirectory(Runtime)

# The OpenCL loader offers the platforms of one folder. With a folder for each,
# a test runs on the platform that it names, whatever else is installed.
find_library(OFFLOADCC_OCLGRIND oclgrind-rt-icd PATH_SUFFIXES oclgrind)
file(CONFIGURE OUTPUT icd/oclgrind/oclgrind.icd CONTENT "${OFFLOADCC_OCLGRIND}\n")
file(CONFIGURE OUTPUT icd/pocl/pocl.icd CONTENT "libpocl.so.2\n")

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
