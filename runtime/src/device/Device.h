#ifndef OFFLOADCC_RUNTIME_DEVICE_DEVICE_H
#define OFFLOADCC_RUNTIME_DEVICE_DEVICE_H

#include "image/Image.h"
#include "memory/Span.h"
#include "offloadcc/abi.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace offloadcc::runtime {

/// An image compiled for one device, which derives its own kind from this.
struct Program {
  Image Description;
  /// The format that it was made from, or "cache".
  std::string_view Origin = Description.get("format");
  /// A line for each form that was tried before, with the driver's reason.
  std::string Refusals = {};

  void noteRefusal(std::string_view Form, std::string_view Reason) {
    Refusals.append(Form).append(": ").append(Reason).append("\n");
  }
};

struct Launch {
  const Program &Code;
  const char *Kernel;
  std::span<const offloadcc_argument> Arguments;
  /// The iterations to stride over, at least one.
  uint64_t Count;
  /// Whether `Count` is instead the very number of threads.
  bool IsThreadCount;
};

/// An in-order stream of work, with one buffer for the arena. One thread uses
/// it at a time. Any call may return before its work is done, so host memory
/// given to it must stay until `wait`.
class Queue {
public:
  virtual ~Queue() = default;

  /// Replaces the buffer, whose contents are lost. The queue is idle.
  virtual void allocate(uint64_t Size) = 0;
  /// Replaces the buffer by a larger one that starts with its first `Kept`
  /// bytes. The queue is idle, and is so afterwards. After
  /// `OutOfDeviceMemory` those bytes are still there.
  virtual void grow(uint64_t Size, uint64_t Kept) = 0;
  virtual void write(uint64_t Offset, uint64_t Size, const void *From) = 0;
  virtual void read(uint64_t Offset, uint64_t Size, void *Into) = 0;
  virtual void launch(const Launch &Work) = 0;
  virtual void wait() = 0;

  /// Brackets the life of host memory that many transfers will use.
  virtual void adoptStaging(std::span<std::byte> Memory) {}
  virtual void dropStaging(std::span<std::byte> Memory) {}

  /// Then it is told where variables lie, and no transfer has bytes to spare.
  virtual bool tracksVariables() const { return false; }
  /// Offsets that have an occupant keep it.
  virtual void occupy(Span Offsets, const std::string &Name) {}
  /// Removes the occupants that touch none of these sorted offsets.
  virtual void vacate(const std::vector<Span> &Kept) {}
};

/// A device with its own memory. It is thread-safe, and is never destroyed, so
/// that static destructors can use it.
class Device {
public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual bool isGpu() const = 0;
  /// Otherwise its code is part of the program, and runs on the caller's stack.
  virtual bool hasDriver() const { return true; }
  /// Makes it ready for `compile` and `createQueue`. Throws if this process
  /// cannot use it. It is cheap when repeated.
  virtual void claim() {}
  /// Whether only one thread may use the device and its queues at a time.
  virtual bool needsTurns() const { return false; }
  /// Whether it has a feature that images require, such as "fp64".
  virtual bool hasFeature(std::string_view Name) const { return true; }
  /// Whether the image's kernels take the rounding mode of the calling thread.
  virtual bool roundsAsCaller(const Image &Code) const { return false; }
  virtual uint64_t largestBuffer() const = 0;
  /// For the variables of one thread.
  virtual uint64_t mostPrivateBytes() const { return UINT64_MAX; }
  /// The empty string if it can.
  virtual std::string whyCannotRun(const Image &Code) const { return ""; }
  /// The result is never freed.
  virtual Program *compile(const Image &Source) = 0;
  virtual std::unique_ptr<Queue> createQueue() = 0;
};

} // namespace offloadcc::runtime

#endif
