// The stand-in's two devices and their contexts.

#include "StandIn.h"

#include <cstdio>

struct CUctx_st {
  int Device;
  bool IsActive = false;
  size_t StackSize = 1024;
};

namespace offloadcc::runtime::cuda {

static CUctx_st Primaries[DeviceCount] = {{0}, {1}};
static thread_local Context Current[8];
static thread_local size_t Depth;

bool hasContext() { return Depth != 0; }

int currentDevice() { return Current[Depth - 1]->Device; }

int capability() { return setting("STAND_IN_CUDA_CAPABILITY", 90); }

size_t memoryOf(int Device) {
  return Device == setting("STAND_IN_CUDA_SMALL", 1) ? size_t(1) << 20
                                                     : size_t(16) << 30;
}

Status cuInit(unsigned) {
  STAND_IN_MAY_FAIL;
  return injects("no-device") ? NoDevice : Success;
}

Status cuDriverGetVersion(int *Version) {
  STAND_IN_MAY_FAIL;
  *Version = injects("old-driver")       ? 10020
             : injects("earlier-driver") ? 12040
                                         : 13000;
  return Success;
}

Status cuGetErrorString(Status Code, const char **Text) {
  *Text = Code == IllegalAddress   ? "an illegal memory access was encountered"
          : Code == LaunchTimeout  ? "the launch timed out and was terminated"
          : Code == InvalidImage   ? "device kernel image is invalid"
          : Code == InvalidPtx     ? "a PTX JIT compilation failed"
          : Code == InvalidContext ? "invalid device context"
                                   : "invalid argument";
  return Success;
}

Status cuDeviceGetCount(int *Count) {
  STAND_IN_MAY_FAIL;
  *Count = DeviceCount;
  return Success;
}

Status cuDeviceGet(int *Id, int Ordinal) {
  STAND_IN_MAY_FAIL;
  *Id = Ordinal;
  return Ordinal >= 0 && Ordinal < DeviceCount ? Success : InvalidValue;
}

Status cuDeviceGetName(char *Name, int Size, int Id) {
  STAND_IN_MAY_FAIL;
  std::snprintf(Name, Size, "stand-in %d", Id);
  return Success;
}

Status cuDeviceGetAttribute(int *Value, Attribute Key, int Id) {
  STAND_IN_MAY_FAIL;
  *Value = Key == CapabilityMajor   ? capability() / 10
           : Key == CapabilityMinor ? capability() % 10
           : Key == HasWatchdog     ? Id == setting("STAND_IN_CUDA_DISPLAY", -1)
           : Key == Multiprocessors ? 1
                                    : 2048;
  return Success;
}

Status cuDeviceTotalMem_v2(size_t *Size, int Id) {
  STAND_IN_MAY_FAIL;
  *Size = memoryOf(Id);
  return Success;
}

Status cuDevicePrimaryCtxRetain(Context *Primary, int Id) {
  STAND_IN_MAY_FAIL;
  if (Id == setting("STAND_IN_CUDA_BUSY", -1))
    return DeviceUnavailable;
  *Primary = &Primaries[Id];
  Primaries[Id].IsActive = true;
  return Success;
}

Status cuDevicePrimaryCtxGetState(int Id, unsigned *Flags, int *IsActive) {
  STAND_IN_MAY_FAIL;
  *Flags = 0;
  *IsActive = Primaries[Id].IsActive;
  return Success;
}

Status cuCtxCreate_v2(Context *Created, unsigned, int Id) {
  STAND_IN_MAY_FAIL;
  *Created = new CUctx_st{Id};
  return cuCtxPushCurrent_v2(*Created);
}

Status cuCtxGetCurrent(Context *Found) {
  STAND_IN_MAY_FAIL;
  *Found = Depth ? Current[Depth - 1] : nullptr;
  return Success;
}

Status cuCtxGetLimit(size_t *Value, Limit) {
  STAND_IN_MAY_FAIL;
  if (!Depth)
    return InvalidContext;
  *Value = Current[Depth - 1]->StackSize;
  return Success;
}

Status cuCtxSetLimit(Limit, size_t Value) {
  STAND_IN_MAY_FAIL;
  if (!Depth)
    return InvalidContext;
  if (Value > 512 << 10)
    return InvalidValue;
  Current[Depth - 1]->StackSize = Value;
  return Success;
}

Status cuCtxPushCurrent_v2(Context Pushed) {
  STAND_IN_MAY_FAIL;
  if (!Pushed || Depth == std::size(Current))
    return InvalidValue;
  Current[Depth++] = Pushed;
  return Success;
}

Status cuCtxPopCurrent_v2(Context *Popped) {
  STAND_IN_MAY_FAIL;
  if (!Depth)
    return InvalidContext;
  *Popped = Current[--Depth];
  return Success;
}

} // namespace offloadcc::runtime::cuda
