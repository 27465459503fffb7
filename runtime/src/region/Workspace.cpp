#include "region/Workspace.h"

#include "Error.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

namespace offloadcc::runtime {

static std::mutex IdleLock;
static Workspace *FirstIdle;

Workspace::Workspace(Device &Owner) : Owner(Owner), Work(Owner.createQueue()) {}

Workspace &Workspace::borrow(Device &Owner) {
  {
    const std::scoped_lock Guard(IdleLock);
    for (Workspace **Link = &FirstIdle; *Link; Link = &(*Link)->NextIdle)
      if (&(*Link)->Owner == &Owner)
        return *std::exchange(*Link, (*Link)->NextIdle);
  }
  return *new Workspace(Owner);
}

void Workspace::giveBack() {
  Work->vacate({});
  const std::scoped_lock Guard(IdleLock);
  NextIdle = std::exchange(FirstIdle, this);
}

/// Rounds up by at most an eighth, so that slowly growing data seldom
/// reallocates, and large data wastes little.
static uint64_t withHeadroom(uint64_t Size) {
  const uint64_t Step = std::max<uint64_t>(std::bit_floor(Size) / 8, 1 << 16);
  return (Size + Step - 1) / Step * Step;
}

void Workspace::grow(HostPages &Pages, uint64_t Size, uint64_t Kept) {
  if (Size <= Pages.bytes().size())
    return;
  // The old pages stay if there are no new ones to be had.
  HostPages Larger;
  Larger.resize(withHeadroom(Size));
  if (Kept)
    std::memcpy(Larger.bytes().data(), Pages.bytes().data(), Kept);
  Work->dropStaging(Pages.bytes());
  Pages.swap(Larger);
  Larger.resize(0);
  Work->adoptStaging(Pages.bytes());
}

void Workspace::replaceBuffer(uint64_t Size, uint64_t Kept) {
  // All that is left if this fails.
  Capacity = Kept;
  if (Kept)
    Work->grow(Size, Kept);
  else
    Work->allocate(Size);
  Capacity = Size;
}

void Workspace::shrinkIdle() {
  const std::scoped_lock Guard(IdleLock);
  for (Workspace *Idle = FirstIdle; Idle; Idle = Idle->NextIdle)
    if (&Idle->Owner == &Owner && Idle->Capacity > 1)
      Idle->replaceBuffer(1, 0);
}

void Workspace::reserve(uint64_t ArenaSize, uint64_t SnapshotSize,
                        uint64_t Kept) {
  if (ArenaSize > Capacity) {
    try {
      replaceBuffer(std::min(withHeadroom(ArenaSize), Owner.largestBuffer()),
                    Kept);
    } catch (const OutOfDeviceMemory &) {
      // What is held only for speed must not be why a call fails.
      shrinkIdle();
      replaceBuffer(ArenaSize, Kept);
    }
  }
  grow(Snapshot, SnapshotSize, Kept);
  grow(Window, std::min(WindowSize, ArenaSize), 0);
}

} // namespace offloadcc::runtime
