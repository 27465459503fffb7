#include "opencl/OpenCLChoice.h"

#include "Error.h"
#include "process/Rank.h"

#include <CL/cl_ext.h>
#include <map>
#include <vector>

namespace offloadcc::runtime {
namespace {

struct Numbered {
  cl_device_id Id;
  unsigned Platform;
  unsigned InPlatform;
};

struct Listing {
  std::vector<Numbered> Devices;
  /// What went wrong with the platforms that could not be listed.
  std::string Failures;
};

} // namespace

static std::vector<cl_platform_id> listPlatforms() {
  cl_uint Count = 0;
  const cl_int Status = openCL().clGetPlatformIDs(0, nullptr, &Count);
  if (Status == CL_PLATFORM_NOT_FOUND_KHR || (Status == CL_SUCCESS && !Count))
    throw Error("no OpenCL platform is installed");
  checkOpenCL(Status, "clGetPlatformIDs");
  std::vector<cl_platform_id> Platforms(Count);
  OFFLOADCC_OPENCL_CALL(clGetPlatformIDs, Count, Platforms.data(), nullptr);
  return Platforms;
}

static std::vector<cl_device_id> devicesOf(cl_platform_id Platform) {
  cl_uint Count = 0;
  const cl_int Status =
      openCL().clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &Count);
  if (Status == CL_DEVICE_NOT_FOUND || (Status == CL_SUCCESS && !Count))
    return {};
  checkOpenCL(Status, "clGetDeviceIDs");
  std::vector<cl_device_id> Devices(Count);
  OFFLOADCC_OPENCL_CALL(clGetDeviceIDs, Platform, CL_DEVICE_TYPE_ALL, Count,
                        Devices.data(), nullptr);
  return Devices;
}

/// One broken driver does not hide the devices of the others.
static Listing listDevices() {
  Listing Found;
  const std::vector<cl_platform_id> Platforms = listPlatforms();
  for (unsigned Platform = 0; Platform < Platforms.size(); ++Platform) {
    try {
      unsigned InPlatform = 0;
      for (cl_device_id Id : devicesOf(Platforms[Platform]))
        Found.Devices.push_back({Id, Platform, InPlatform++});
    } catch (const Error &Failure) {
      Found.Failures +=
          "; on platform " + std::to_string(Platform) + ", " + Failure.what();
    }
  }
  if (Found.Devices.empty())
    throw Error("no OpenCL platform has a device" + Found.Failures);
  return Found;
}

/// The empty string if the device is usable.
static std::string whyUnusable(cl_device_id Id) {
  const std::string Version = deviceText(Id, CL_DEVICE_VERSION);
  if (Version.starts_with("OpenCL 1.0") || Version.starts_with("OpenCL 1.1"))
    return "is too old: it has " + Version + ", and 1.2 is needed";
  if (!deviceInfo<cl_bool>(Id, CL_DEVICE_AVAILABLE))
    return "is not available";
  // The device works on a copy of the host's bytes, with the host's layouts.
  if (!deviceInfo<cl_bool>(Id, CL_DEVICE_ENDIAN_LITTLE))
    return "is big-endian";
  // Only the embedded profile may lack these.
  if (deviceText(Id, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE" &&
      !hasExtension(Id, "cles_khr_int64"))
    return "has no 64-bit integers";
  if (!hasFloatAbility(Id, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN))
    return "has floats that lack infinities or do not round to nearest";
  return "";
}

static bool mayBeChosen(cl_device_id Id) {
  try {
    // One with no compiler can run only binaries, so it has to be named.
    return whyUnusable(Id).empty() &&
           deviceInfo<cl_bool>(Id, CL_DEVICE_COMPILER_AVAILABLE);
  } catch (const Error &) {
    return false;
  }
}

/// The ranks of an MPI job take turns among the devices of one platform.
/// Another platform may have a weaker device, or the same one again.
static std::vector<cl_device_id> inOrderOfPreference(const Listing &Found) {
  std::map<std::pair<bool, unsigned>, std::vector<cl_device_id>> Groups;
  for (const bool IsWatched : {false, true})
    for (const Numbered &Each : Found.Devices)
      if (mayBeChosen(Each.Id) && hasWatchdog(Each.Id) == IsWatched)
        Groups[{!isGpuDevice(Each.Id), Each.Platform}].push_back(Each.Id);
  std::vector<cl_device_id> All;
  for (auto &[Key, Alike] : Groups) {
    rotateByRank(Alike);
    All.insert(All.end(), Alike.begin(), Alike.end());
  }
  return All;
}

static cl_device_id numbered(const Listing &Found,
                             std::optional<unsigned> Platform, unsigned Index) {
  std::string List;
  for (size_t I = 0; I < Found.Devices.size(); ++I) {
    const Numbered &Each = Found.Devices[I];
    if (Platform ? Each.Platform == *Platform && Each.InPlatform == Index
                 : I == Index)
      return Each.Id;
    List += (I ? ", " : "") + std::to_string(I) + " or " +
            std::to_string(Each.Platform) + ":" +
            std::to_string(Each.InPlatform) + " (" +
            deviceText(Each.Id, CL_DEVICE_NAME) + ")";
  }
  throw Error("there is no OpenCL device " +
              (Platform ? std::to_string(*Platform) + ":" : "") +
              std::to_string(Index) + "; the devices are " + List +
              Found.Failures);
}

std::vector<cl_device_id> listOpenCLDevices(std::optional<unsigned> Platform,
                                            std::optional<unsigned> Index) {
  const Listing Found = listDevices();
  if (!Index)
    if (std::vector<cl_device_id> All = inOrderOfPreference(Found);
        !All.empty())
      return All;
  cl_device_id Id =
      Index ? numbered(Found, Platform, *Index) : Found.Devices.front().Id;
  if (const std::string Reason = whyUnusable(Id); !Reason.empty())
    throw Error("the OpenCL device '" + deviceText(Id, CL_DEVICE_NAME) + "' " +
                Reason);
  return {Id};
}

} // namespace offloadcc::runtime
