// Loading what the stand-in's NVRTC made.

#include "Modules.h"

#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <map>
#include <mutex>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

struct CUmod_st {
  void *Library;
  std::mutex Lock = {};
  std::map<std::string, CUfunc_st> Functions = {};
};

namespace offloadcc::runtime::cuda {

static Status refuse(Status Code, const char *Reason, unsigned Count,
                     const JitOption *Options, void **Values) {
  char *Log = nullptr;
  size_t Size = 0;
  for (unsigned I = 0; I < Count; ++I) {
    if (Options[I] == JitErrorLog)
      Log = static_cast<char *>(Values[I]);
    if (Options[I] == JitErrorLogSize)
      Size = reinterpret_cast<size_t>(Values[I]);
  }
  std::snprintf(Log, Size, "%s", Reason);
  return Code;
}

Status cuModuleLoadDataEx(Module *Loaded, const void *Binary, unsigned Count,
                          JitOption *Options, void **Values) {
  STAND_IN_MAY_FAIL;
  if (!hasContext())
    return InvalidContext;
  const auto *Bytes = static_cast<const char *>(Binary);
  BinaryHeader Head;
  std::memcpy(&Head, Bytes, sizeof Head);
  if (Head.Magic != BinaryHeader::Expected)
    return refuse(InvalidImage,
                  std::string_view(Bytes, 4) == "\177ELF"
                      ? "the stand-in cannot run a cubin"
                      : "the stand-in cannot run PTX",
                  Count, Options, Values);
  if (Head.Capability > capability() ||
      (!Head.IsPtx && Head.Capability / 10 != capability() / 10))
    return NoBinaryForGpu;
  if (injects("failed-jit"))
    return refuse(InvalidPtx, "ptxas fatal: injected", Count, Options, Values);
  if (std::getenv("STAND_IN_CUDA_VERBOSE"))
    std::fprintf(stderr, "stand-in: loads %s for sm_%d\n",
                 Head.IsPtx ? "PTX" : "a cubin", Head.Capability);

  // The descriptor stays open, which keeps the library's name unique.
  const int File = memfd_create("stand-in module", MFD_CLOEXEC);
  if (write(File, Bytes + sizeof Head, Head.Size) !=
      static_cast<ssize_t>(Head.Size))
    return OutOfMemory;
  void *Library =
      dlopen(("/proc/self/fd/" + std::to_string(File)).c_str(), RTLD_NOW);
  if (!Library)
    return refuse(InvalidImage, dlerror(), Count, Options, Values);
  *Loaded = new CUmod_st{Library};
  return Success;
}

Status cuModuleGetFunction(Function *Found, Module Code, const char *Name) {
  STAND_IN_MAY_FAIL;
  void *Run =
      dlsym(Code->Library, ("__standin_run_" + std::string(Name)).c_str());
  if (!Run)
    return NotFound;
  const auto GetView = reinterpret_cast<ThreadView *(*)()>(
      dlsym(Code->Library, "__standin_get_view"));
  const auto Sizes = reinterpret_cast<const size_t *(*)()>(
      dlsym(Code->Library, ("__standin_sizes_" + std::string(Name)).c_str()));
  const std::scoped_lock Guard(Code->Lock);
  *Found = &Code->Functions
                .try_emplace(Name,
                             CUfunc_st{reinterpret_cast<void (*)(void **)>(Run),
                                       GetView(), Sizes()})
                .first->second;
  return Success;
}

Status cuFuncGetAttribute(int *Value, FunctionAttribute Key, Function) {
  STAND_IN_MAY_FAIL;
  *Value = Key == LocalBytes ? setting("STAND_IN_CUDA_PRIVATE", 0) : 1024;
  return hasContext() ? Success : InvalidContext;
}

Status cuOccupancyMaxPotentialBlockSize(int *Blocks, int *BlockSize, Function,
                                        size_t (*)(int), size_t, int) {
  STAND_IN_MAY_FAIL;
  // A small device, so that modest counts already make threads stride.
  *Blocks = 1;
  *BlockSize = 32;
  return hasContext() ? Success : InvalidContext;
}

} // namespace offloadcc::runtime::cuda
