// What an image requires of a device, and what a device has.

#ifndef OFFLOADCC_RUNTIME_DEVICE_FEATURES_H
#define OFFLOADCC_RUNTIME_DEVICE_FEATURES_H

#include "Error.h"
#include "device/Device.h"

namespace offloadcc::runtime {

class MissingFeature : public Error {
public:
  MissingFeature(std::string Feature, const std::string &DeviceName,
                 const unsigned char *Container);

  /// Gives the program the exception of <offloadcc/errors.h>. If nothing
  /// catches that, the program ends as after any other error.
  [[noreturn]] void throwToProgram(const offloadcc_entry &Entry) const;

private:
  std::string Feature;
  /// The image that needs it, or null.
  const unsigned char *Container;
};

/// The reason that `requireFeatures` would throw, or the empty string.
std::string whyFeaturesLack(const Device &Opened, const Image &Code);
void requireFeatures(const Device &Opened, const offloadcc_variant &Variant);

/// What a thread's variables may take on NVIDIA's GPUs.
inline constexpr uint64_t NvidiaPrivateBytes = 512 << 10;
/// Throws if a kernel needs more for each thread than the device has.
void requirePrivateMemory(const Device &Where, std::string_view Kernel,
                          uint64_t Bytes);

/// To follow the message of a kernel that a watchdog may have stopped.
inline constexpr const char *WatchdogAdvice =
    "; this device drives a display, whose watchdog stops a launch after a few "
    "seconds. Give each map less work, or name another device in "
    "OFFLOADCC_TARGET";

/// `Names` are as offloadcc_require_cpu takes them, for a run on `Target`.
void requireCpuFeatures(std::string_view Names, std::string_view Target);
/// Whether that throws for some target.
bool lacksCpuFeature(std::string_view Names);
/// All that the CPU has of those that a compiler may use.
std::string cpuFeatures();

/// A null device is the CPU.
bool hasFeature(const Device *Where, std::string_view Name);

} // namespace offloadcc::runtime

#endif
