#include "region/Workspace.h"

#include "Error.h"
#include "memory/Mappings.h"

#include <algorithm>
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

static std::vector<Span> mappedAddresses() {
  MappingList List;
  std::vector<Span> Mapped(List.all().begin(), List.all().end());
  coalesce(Mapped);
  return Mapped;
}

void Workspace::replaceBuffer(uint64_t Size, uint64_t Kept) {
  // A scan that a stale pointer led into the buffer would copy it into itself,
  // and so make it grow with every call.
  constexpr uint64_t LeastWatched = 1 << 20;
  const bool IsWatched = Size >= LeastWatched;
  const Span Old = std::exchange(MappedBuffer, {});
  HostPages::replaceDriversPages(Old, {});
  const std::vector<Span> Before =
      IsWatched ? subtract(mappedAddresses(), {Kept ? Span() : Old})
                : std::vector<Span>();
  // All that is left if this fails.
  Capacity = Kept;
  if (Kept)
    Work->grow(Size, Kept);
  else
    Work->allocate(Size);
  Capacity = Size;
  if (!IsWatched)
    return;
  // Another thread may have mapped something meanwhile, but hardly of this
  // size.
  for (const Span &New : subtract(mappedAddresses(), Before))
    if (New.size() == Size)
      MappedBuffer = {New.Begin, New.End};
  HostPages::replaceDriversPages({}, MappedBuffer);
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

bool Workspace::extend(uint64_t ArenaSize, uint64_t Kept) {
  if (ArenaSize <= Capacity)
    return true;
  Work->wait();
  try {
    reserve(ArenaSize, 0, Kept);
  } catch (const OutOfDeviceMemory &) {
    return false;
  }
  return true;
}

} // namespace offloadcc::runtime
