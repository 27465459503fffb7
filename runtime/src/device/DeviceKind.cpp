#include "device/DeviceKind.h"

#include "Error.h"
#include "cuda/CudaDevice.h"
#include "device/TargetRequest.h"
#include "memory/OwnAllocations.h"
#include "opencl/OpenCLDevice.h"
#include "plugin/PluginDevice.h"

#include <algorithm>
#include <map>

namespace offloadcc::runtime {

void FailureReason::give(const std::string &Reason) {
  const OwnAllocations Own;
  const std::string *None = nullptr, *New = new std::string(Reason);
  if (!Text.compare_exchange_strong(None, New))
    delete New;
}

bool Candidate::claim() {
  try {
    if (!Lost.get())
      Where.claim();
  } catch (const Error &Failure) {
    Lost.give(Failure.what());
  }
  return !Lost.get();
}

std::span<DeviceKind> DeviceKind::builtIn() {
  static constinit DeviceKind Kinds[] = {
      {"cuda", [](const char *) { return cuda::findDevices(request().Index); }},
      {"opencl", [](const char *) {
         return findOpenCLDevices(request().Platform, request().Index);
       }}};
  return Kinds;
}

DeviceKind &DeviceKind::of(std::string_view Target) {
  for (DeviceKind &Kind : builtIn())
    if (Target == Kind.Target)
      return Kind;
  static std::mutex Lock;
  const std::scoped_lock Guard(Lock);
  const OwnAllocations Own;
  static auto &Plugins = *new std::map<std::string, DeviceKind *, std::less<>>;
  auto &[Name, Kind] = *Plugins.emplace(Target, nullptr).first;
  if (!Kind)
    Kind = new DeviceKind(Name.c_str(), [](const char *Target) {
      return std::vector{openPluginDevice(Target, request().Index)};
    });
  return *Kind;
}

std::deque<Candidate> &DeviceKind::candidates() {
  if (auto *Known = Found.load())
    return *Known;
  const std::scoped_lock Guard(Lock);
  if (!Found) {
    const OwnAllocations Own;
    auto *All = new std::deque<Candidate>;
    try {
      for (Device *Each : List(Target))
        All->emplace_back(*Each);
    } catch (const Error &Failure) {
      WhyNone.give(Failure.what());
    }
    LacksGpu = std::ranges::none_of(
        *All, [](const Candidate &Each) { return Each.Where.isGpu(); });
    Found = All;
  }
  return *Found;
}

Candidate &DeviceKind::first() {
  for (Candidate &Each : candidates())
    if (Each.claim())
      return Each;
  throw Error(
      "target '" + std::string(Target) + "' is not available: " +
      (candidates().empty() ? whyNone() : *candidates().front().Lost.get()));
}

} // namespace offloadcc::runtime
