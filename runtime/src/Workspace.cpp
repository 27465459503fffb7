#include "Workspace.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <utility>

namespace offloadcc::runtime {

static std::mutex IdleLock;
static Workspace *FirstIdle;

Workspace::Workspace(Device &Owner) : Owner(Owner), Work(Owner.createQueue()) {
  grow(Window, WindowSize);
}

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
  const std::scoped_lock Guard(IdleLock);
  NextIdle = std::exchange(FirstIdle, this);
}

/// Rounds up by at most an eighth, so that slowly growing data seldom
/// reallocates, and large data wastes little.
static uint64_t withHeadroom(uint64_t Size) {
  const uint64_t Step = std::max<uint64_t>(std::bit_floor(Size) / 8, 1 << 16);
  return (Size + Step - 1) / Step * Step;
}

void Workspace::grow(HostPages &Pages, uint64_t Size) {
  if (Size <= Pages.bytes().size())
    return;
  Work->dropStaging(Pages.bytes());
  Pages.resize(withHeadroom(Size));
  Work->adoptStaging(Pages.bytes());
}

void Workspace::reserve(uint64_t ArenaSize, uint64_t SnapshotSize) {
  if (ArenaSize > Capacity) {
    Capacity = std::min(withHeadroom(ArenaSize), Owner.largestBuffer());
    Work->allocate(Capacity);
  }
  grow(Snapshot, SnapshotSize);
}

} // namespace offloadcc::runtime
