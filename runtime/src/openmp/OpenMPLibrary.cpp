#include "openmp/OpenMPLibrary.h"

#include "Error.h"

#include <atomic>
#include <cerrno>
#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <memory>
#include <pthread.h>
#include <string>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

namespace offloadcc::runtime {

/// Whether the library may have had threads before a `fork` made this process.
static std::atomic<bool> Forked;

/// Pins the library that defines `GOMP_parallel` for `Scope`, if one does.
static void *libraryIn(void *Scope) {
  Dl_info Found;
  void *Function = dlsym(Scope, "GOMP_parallel");
  if (!Function || !dladdr(Function, &Found))
    return nullptr;
  return dlopen(Found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

/// Python's modules are outside the global scope, and its wheels bring copies
/// with names such as libgomp-a34b3233.so.1.
static void *loadedLibrary() {
  if (void *Global = libraryIn(RTLD_DEFAULT))
    return Global;
  std::vector<std::string> Files;
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Into) {
        if (std::strstr(basename(Info->dlpi_name), "omp"))
          static_cast<decltype(Files) *>(Into)->emplace_back(Info->dlpi_name);
        return 0;
      },
      &Files);
  for (const std::string &File : Files)
    if (void *Candidate = dlopen(File.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      void *Library = libraryIn(Candidate);
      dlclose(Candidate);
      if (Library)
        return Library;
    }
  return nullptr;
}

/// With no limit on the stack, as is usual on clusters, libgomp's threads would
/// get only 2 MiB. It reads its variables once, when it is loaded.
static void *loadGnuLibrary() {
  char **const Original = environ;
  rlimit Stack{};
  getrlimit(RLIMIT_STACK, &Stack);
  if (Stack.rlim_cur == RLIM_INFINITY && Original) {
    // Never freed, since another thread may be reading it. The user's own
    // OMP_STACKSIZE or GOMP_STACKSIZE wins.
    auto &Extended = *new std::vector<char *>;
    for (char **Variable = Original; *Variable; ++Variable)
      Extended.push_back(*Variable);
    if (!std::getenv("GOMP_STACKSIZE"))
      Extended.push_back(const_cast<char *>("GOMP_STACKSIZE=64M"));
    Extended.push_back(nullptr);
    environ = Extended.data();
    void *Library = dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL);
    environ = Original;
    return Library;
  }
  return dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL);
}

/// GCC's comes first, because Intel's aborts if it is loaded after LLVM's, and
/// MKL loads it as late as its first call.
static void *loadLibrary() {
  if (void *Library = loadGnuLibrary())
    return Library;
  if (void *Library = dlopen("libomp.so.5", RTLD_NOW | RTLD_LOCAL))
    return Library;
  throw Error("cpu_openmp needs an OpenMP library, and neither libgomp.so.1 "
              "nor libomp.so.5 can be loaded; install one, or set "
              "OFFLOADCC_TARGET=cpu_serial");
}

/// The kernel's PF_FORKNOEXEC, which also tells of a `fork` that came before
/// this runtime was loaded.
static bool isChildWithoutExec() {
  char Status[512] = {};
  if (std::FILE *File = std::fopen("/proc/self/stat", "re")) {
    Status[std::fread(Status, 1, sizeof Status - 1, File)] = 0;
    std::fclose(File);
  }
  // The flags are the seventh field after the program's name.
  const char *Field = std::strrchr(Status, ')');
  for (int Count = 0; Field && Count < 7; ++Count)
    Field = std::strchr(Field + 1, ' ');
  return Field && (std::strtoul(Field, nullptr, 10) & 0x40) != 0;
}

OpenMPLibrary::OpenMPLibrary() : Handle(loadedLibrary()) {
  if (!Handle)
    Handle = loadLibrary();
  else if (isChildWithoutExec())
    Forked = true;
  pthread_atfork(nullptr, nullptr, [] { Forked = true; });
  IsGnu = !dlsym(Handle, "__kmpc_fork_call");

  auto Bind = [&]<typename Function>(Function *&Pointer, const char *Name) {
    Pointer = reinterpret_cast<Function *>(find(Name));
  };
  Bind(Parallel, "GOMP_parallel");
  Bind(ParallelStart, "GOMP_parallel_start");
  Bind(ParallelEnd, "GOMP_parallel_end");
  Bind(MaxThreads, "omp_get_max_threads");
  Bind(TeamSize, "omp_get_num_threads");
  Bind(ThreadNumber, "omp_get_thread_num");
  Bind(Level, "omp_get_level");
  Bind(Schedule, "omp_get_schedule");
  // LLVM's library sets itself up at its first call.
  MaxThreads();
}

const OpenMPLibrary &OpenMPLibrary::get() {
  // No lock: its holder could wait for the loader, while a library's
  // constructor waits here.
  static std::atomic<const OpenMPLibrary *> Chosen;
  const OpenMPLibrary *Known = Chosen.load(std::memory_order_acquire);
  if (Known)
    return *Known;
  const int Errno = errno;
  std::fenv_t Environment;
  std::feholdexcept(&Environment);
  std::unique_ptr<const OpenMPLibrary> Made(new OpenMPLibrary);
  if (Chosen.compare_exchange_strong(Known, Made.get()))
    Known = Made.release();
  std::fesetenv(&Environment);
  errno = Errno;
  return *Known;
}

void *OpenMPLibrary::find(const char *Name) const {
  // Device code has the 8 bytes of LLVM's omp_nest_lock_t. GCC's has grown to
  // 16, but the functions for its first form are still there.
  void *Function = IsGnu && std::strstr(Name, "_nest_lock")
                       ? dlvsym(Handle, Name, "OMP_1.0")
                       : dlsym(Handle, Name);
  if (!Function)
    throw Error("the process's OpenMP library lacks " + std::string(Name));
  return Function;
}

bool OpenMPLibrary::lostThreadsOfCaller() const {
  // libgomp has a pool for each thread, which only outermost teams use.
  return Forked.load(std::memory_order_relaxed) && IsGnu && Level() == 0 &&
         gettid() == getpid();
}

} // namespace offloadcc::runtime
