#ifndef OFFLOADCC_RUNTIME_REGION_WORKSPACE_H
#define OFFLOADCC_RUNTIME_REGION_WORKSPACE_H

#include "device/Device.h"
#include "memory/HostPages.h"

namespace offloadcc::runtime {

/// A queue with its buffers on both sides. A region borrows one, so regions of
/// different threads share no lock, and a small one allocates nothing.
class Workspace {
public:
  /// The most that is read back at once: small enough to compare it while it is
  /// still in the cache.
  static constexpr uint64_t WindowSize = 4 << 20;

  static Workspace &borrow(Device &Owner);
  /// The queue must be idle.
  void giveBack();

  /// Makes room for an arena, and for a host copy of its first bytes. Both keep
  /// what they have below `Kept`. The queue must be idle.
  void reserve(uint64_t ArenaSize, uint64_t SnapshotSize, uint64_t Kept);

  /// Lengthens the arena of a region that has begun, and keeps its first bytes.
  /// False if the device has no room.
  bool extend(uint64_t ArenaSize, uint64_t Kept);

  Device &device() const { return Owner; }
  Queue &queue() { return *Work; }
  std::byte *snapshot() { return Snapshot.bytes().data(); }
  std::byte *window() { return Window.bytes().data(); }

private:
  explicit Workspace(Device &Owner);
  void grow(HostPages &Pages, uint64_t Size, uint64_t Kept);
  void replaceBuffer(uint64_t Size, uint64_t Kept);
  void shrinkIdle();

  Device &Owner;
  std::unique_ptr<Queue> Work;
  uint64_t Capacity = 0;
  /// The buffer, if the driver has mapped it into this process.
  Span MappedBuffer;
  HostPages Snapshot;
  HostPages Window;
  Workspace *NextIdle = nullptr;
};

} // namespace offloadcc::runtime

#endif
