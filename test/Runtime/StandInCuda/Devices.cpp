// The stand-in's two devices and their contexts.

#include "StandIn.h"

#include <cstdio>

struct CUctx_st {};

namespace offloadcc::runtime::cuda {

static constexpr int DeviceCount = 2;
static CUctx_st Primaries[DeviceCount];
static thread_local Context Current[8];
static thread_local size_t Depth;

bool hasContext() { return Depth != 0; }

Status cuInit(unsigned) { return injects("no-device") ? NoDevice : Success; }

Status cuDriverGetVersion(int *Version) {
  *Version = injects("old-driver") ? 10020 : 13000;
  return Success;
}

Status cuGetErrorString(Status Code, const char **Text) {
  *Text = Code == IllegalAddress   ? "an illegal memory access was encountered"
          : Code == InvalidImage   ? "device kernel image is invalid"
          : Code == InvalidContext ? "invalid device context"
                                   : "invalid argument";
  return Success;
}

Status cuDeviceGetCount(int *Count) {
  *Count = DeviceCount;
  return Success;
}

Status cuDeviceGet(int *Id, int Ordinal) {
  *Id = Ordinal;
  return Ordinal >= 0 && Ordinal < DeviceCount ? Success : InvalidValue;
}

Status cuDeviceGetName(char *Name, int Size, int Id) {
  std::snprintf(Name, Size, "stand-in %d", Id);
  return Success;
}

Status cuDeviceGetAttribute(int *Value, Attribute Key, int) {
  const int Major = injects("old-device") ? 3 : injects("new-device") ? 99 : 9;
  *Value = Key == CapabilityMajor ? Major : 0;
  return Success;
}

Status cuDeviceTotalMem_v2(size_t *Size, int Id) {
  *Size = Id == 0 ? size_t(16) << 30 : size_t(1) << 20;
  return Success;
}

Status cuDevicePrimaryCtxRetain(Context *Primary, int Id) {
  *Primary = &Primaries[Id];
  return Success;
}

Status cuCtxPushCurrent_v2(Context Pushed) {
  if (!Pushed || Depth == std::size(Current))
    return InvalidValue;
  Current[Depth++] = Pushed;
  return Success;
}

Status cuCtxPopCurrent_v2(Context *Popped) {
  if (!Depth)
    return InvalidContext;
  *Popped = Current[--Depth];
  return Success;
}

} // namespace offloadcc::runtime::cuda
