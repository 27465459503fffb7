#include "openmp/LibraryChoice.h"

#include "Error.h"
#include "process/DynamicSection.h"

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <string>
#include <string_view>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

namespace offloadcc::runtime {

/// The loaded libraries that have `Part` in the name of their file.
static std::vector<std::string> loadedFiles(const char *Part) {
  std::vector<std::string> Files;
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Into) {
        static_cast<decltype(Files) *>(Into)->emplace_back(Info->dlpi_name);
        return 0;
      },
      &Files);
  std::erase_if(Files, [&](const std::string &File) {
    return !std::strstr(basename(File.c_str()), Part);
  });
  return Files;
}

/// Pins the library that defines `GOMP_parallel` for `Scope`, if one does.
static void *libraryIn(void *Scope) {
  Dl_info Found;
  void *Function = dlsym(Scope, "GOMP_parallel");
  if (!Function || !dladdr(Function, &Found))
    return nullptr;
  return dlopen(Found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

void *findLoadedOpenMP() {
  if (void *Global = libraryIn(RTLD_DEFAULT))
    return Global;
  // Python's modules are outside the global scope, and its wheels bring copies
  // with names such as libgomp-a34b3233.so.1.
  for (const std::string &File : loadedFiles("omp"))
    if (void *Candidate = dlopen(File.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      void *Library = libraryIn(Candidate);
      dlclose(Candidate);
      if (Library)
        return Library;
    }
  return nullptr;
}

/// The names of the libraries and symbols that the executable itself needs.
static std::string_view namesInExecutable() {
  std::string_view Names;
  // The executable comes first.
  dl_iterate_phdr(
      [](dl_phdr_info *Module, size_t, void *Into) {
        *static_cast<std::string_view *>(Into) = DynamicSection(*Module).Names;
        return 1;
      },
      &Names);
  return Names;
}

/// MKL loads Intel's library as late as its first call. A program that opens
/// libraries, or that has us only through one, may bring in anything.
static bool mayLoadIntelsLater() {
  const std::string_view Names = namesInExecutable();
  return Names.find("liboffloadcc") == std::string_view::npos ||
         Names.find("dlopen") != std::string_view::npos ||
         !loadedFiles("libmkl").empty();
}

static void *loadLlvms() {
  return dlopen("libomp.so.5", RTLD_NOW | RTLD_LOCAL);
}

/// With no limit on the stack, as is usual on clusters, libgomp's threads would
/// get only 2 MiB. It reads its variables once, when it is loaded.
static void *loadGnus() {
  const auto Load = [] {
    return dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL);
  };
  char **const Original = environ;
  rlimit Stack{};
  getrlimit(RLIMIT_STACK, &Stack);
  if (Stack.rlim_cur != RLIM_INFINITY || !Original ||
      std::getenv("OMP_STACKSIZE") || std::getenv("GOMP_STACKSIZE"))
    return Load();
  // Never freed, since another thread may be reading it.
  static char Setting[] = "OMP_STACKSIZE=64M";
  auto &Extended = *new std::vector<char *>{Setting};
  for (char **Variable = Original; Extended.back(); ++Variable)
    Extended.push_back(*Variable);
  environ = Extended.data();
  void *Library = Load();
  environ = Original;
  return Library;
}

void *loadOpenMP() {
  // LLVM's threads give way while they wait, so it is much the faster on a busy
  // machine. But Intel's library aborts if it is loaded after LLVM's.
  const bool GnusFirst = mayLoadIntelsLater();
  if (void *Library = GnusFirst ? loadGnus() : loadLlvms())
    return Library;
  if (void *Library = GnusFirst ? loadLlvms() : loadGnus())
    return Library;
  throw Error("cpu_openmp needs an OpenMP library, and neither libomp.so.5 nor "
              "libgomp.so.1 can be loaded; install one, or set "
              "OFFLOADCC_TARGET=cpu_serial");
}

} // namespace offloadcc::runtime
