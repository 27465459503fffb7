#include "openmp/OpenMPLibrary.h"

#include "Error.h"
#include "openmp/LibraryChoice.h"
#include "process/CallerState.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <memory>
#include <pthread.h>
#include <string>
#include <unistd.h>

// MemorySanitizer takes the strings that the runtime makes for uninitialised.
[[gnu::weak]] void
suspendStringChecks() __asm__("__msan_scoped_disable_interceptor_checks");
[[gnu::weak]] void
resumeStringChecks() __asm__("__msan_scoped_enable_interceptor_checks");

namespace offloadcc::runtime {

/// Whether the library may have had threads before a `fork` made this process.
static std::atomic<bool> Forked;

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

OpenMPLibrary::OpenMPLibrary() : Handle(findLoadedOpenMP()) {
  if (!Handle)
    Handle = loadOpenMP();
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
  Bind(InParallel, "omp_in_parallel");
  Bind(SetThreads, "omp_set_num_threads");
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
  const KeptErrno Errno;
  const WithoutTraps Arithmetic;
  if (suspendStringChecks)
    suspendStringChecks();
  std::unique_ptr<const OpenMPLibrary> Made(new OpenMPLibrary);
  if (resumeStringChecks)
    resumeStringChecks();
  if (Chosen.compare_exchange_strong(Known, Made.get()))
    Known = Made.release();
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
