// The steps of a region that find its data and move it.

#include "Error.h"
#include "calls/AsynchronousBlocks.h"
#include "calls/Caller.h"
#include "capture/Survey.h"
#include "memory/HostRead.h"
#include "memory/Stacks.h"
#include "region/Occupants.h"
#include "region/Region.h"

#include <algorithm>
#include <cstring>

namespace offloadcc::runtime {

static constexpr uint64_t OutputSize = 16 << 20;

ExtentFinder &Region::finder(const void *GlueFrame) {
  if (!Finder)
    Finder.emplace(&Entry, Span{toAddress(GlueFrame), toAddress(CallerFrame)});
  return *Finder;
}

void Region::peek(Span Host, void *Into, const char *Name,
                  const void *GlueFrame) {
  if (Host.size() > sizeof(uint64_t))
    throw Error("the glue peeks at more than a word");
  if (Residency::isInUse() && Residency::lendsAny({Host}))
    if (const Residency::Turn Lent = Residency::take(); Lent->isDirty(Host))
      Lent->bringBack();
  const auto Known = finder(GlueFrame).findKnown(Host.Begin);
  if (!Known || Known->has(Span::MayFault) || Host.End > Known->End)
    Host.Flags = Span::MayFault;
  uint64_t Value = 0;
  const std::vector<Span> Holes =
      Host.Begin < Host.End ? readHost(Host, &Value) : std::vector{Host};
  for (const Span &Hole : Holes)
    if (Hole.Begin < Hole.End && Finder->isAccessible(Hole.Begin))
      refuseUnreadable(Name, Hole.Begin);
  std::memcpy(Into, &Value, Host.size());
  Peeks.push_back({Host, Value, Name, Holes.empty()});
}

void Region::bind(uint32_t Slot, uint64_t Value, bool IsAddress) {
  Slots.resize(std::max(Slots.size(), size_t(Slot) + 1));
  Slots[Slot] = {Value, IsAddress};
}

uint64_t Region::offset(uint64_t Address) const {
  if (const auto Offset = layout().offsetOf(Address))
    return *Offset;
  throw Error("the address " + formatAddress(Address) +
              " was not shared with the device");
}

std::vector<Span> Region::findData(const void *GlueFrame) {
  Roots = Asked.resolve(finder(GlueFrame));
  const auto Find = [&] {
    Reachable Found = findReachable(Roots, *Finder, Where.largestBuffer());
    Asked.requireNone(Found.Unreadable, *Finder);
    return Found;
  };
  Reachable Found = Find();
  if (!Residency::holdsAny(Found.Spans)) {
    TooLarge = std::move(Found.TooLarge);
    return std::move(Found.Spans);
  }
  Resident = Residency::take();
  std::vector<Span> Scanned = Found.Spans;
  std::erase_if(Scanned,
                [](const Span &Each) { return !Each.has(Span::Follow); });
  if (Residency::lendsAny(Scanned)) {
    // The device may have stored pointers there.
    Resident->bringBack();
    Found = Find();
  }
  TooLarge = std::move(Found.TooLarge);
  return std::move(Found.Spans);
}

void Region::layOut(std::vector<Span> &Shared, Span Dead) {
  const Origin From{Variant.target, Entry.name, Entry.location};
  const uint64_t SlotsEnd =
      sizeof(offloadcc_arena) + (Slots.size() * sizeof(uint64_t));
  Workspace &Space = Resident ? Resident->settle(Shared, Where, From, SlotsEnd)
                              : Workspace::borrow(Where);
  for (uint64_t Shift = 0;; Shift += OFFLOADCC_RANGE_ALIGNMENT) {
    if (Resident)
      Arena.emplace(Shared, Slots.size(), Dead, Resident->homes(),
                    Resident->top(), UsesScratch);
    else
      Arena.emplace(Shared, Slots.size(), Dead, RangeTable(), SlotsEnd + Shift,
                    UsesScratch);
    // The pointer to a slice can lie anywhere before it.
    if (!Asked.mistakesForNull(*Arena))
      break;
    if (Resident)
      Resident->displace();
  }
  Link.emplace(Space, From, Roots, Resident ? Resident->top() : 0);
}

void Region::refuseSize() const {
  std::string Text =
      "the data takes " + std::to_string(layout().Head.output_offset) +
      " bytes, and the largest buffer of device '" + Where.name() + "' has " +
      std::to_string(Where.largestBuffer());
  const auto Largest = std::ranges::max_element(
      Roots, {}, [](const Root &Each) { return Each.Where.size(); });
  if (Largest != Roots.end())
    Text += "; '" + std::string(Largest->Name) + "' takes " +
            std::to_string(Largest->Where.size());
  throw Error(Text);
}

void Region::reserve() {
  for (;;)
    try {
      return Link->space().reserve(arenaSize(), layout().CopiedEnd,
                                   Resident ? Resident->keptBytes() : 0);
    } catch (const OutOfDeviceMemory &) {
      if (!Heap || !Heap->shrink())
        throw;
      ScratchEnd = Heap->endOffset();
    }
}

void Region::copyIn() {
  const Layout &Plan = layout();
  std::byte *Snapshot = Link->space().snapshot();
  std::vector<Placed> Pieces = runtime::place(
      Plan.Ranges, Resident ? Resident->stale(Plan.CopiedIn) : Plan.CopiedIn);
  for (const Placed &Piece : Pieces)
    Asked.requireNone(readHost(Piece.Host, Snapshot + Piece.Offset), *Finder);
  if (UsesHead) {
    std::memcpy(Snapshot, &Plan.Head, sizeof Plan.Head);
    auto *Slot = reinterpret_cast<uint64_t *>(Snapshot + sizeof Plan.Head);
    for (const Binding &Each : Slots)
      *Slot++ = Each.IsAddress ? offset(Each.Value) : Each.Value;
    for (const Span Offsets : {Span{0, toAddress(Slot) - toAddress(Snapshot)},
                               Plan.writeTables(Snapshot)})
      Pieces.insert(
          std::ranges::upper_bound(Pieces, Offsets.Begin, {}, &Placed::Offset),
          {{0, Offsets.size()}, Offsets.Begin});
  }
  Link->send(Pieces);
  // What is read through a missed pointer must not pass for a size or a link.
  static constexpr std::byte Zeros[OFFLOADCC_SINK_SIZE] = {};
  if (UsesHead && std::ranges::any_of(Roots, [](const Root &Each) {
        return Each.Where.has(Span::Follow);
      }))
    Link->write({Plan.Head.sink_offset, Plan.Head.output_offset}, Zeros);
}

void Region::upload(uint32_t Flags, const void *GlueFrame) {
  if (Arena)
    throw Error("the glue calls offloadcc_upload twice");
  if (isSurveying()) {
    for (const Peeked &Each : Peeks)
      if (Each.IsReadable)
        Asked.copy(
            Asked.allocate(Each.Host.Begin, Each.Host.size(), {}, 0, Each.Name),
            {}, 0);
    endSurvey(Asked, GlueFrame);
  }
  UsesHead = !(Flags & OFFLOADCC_UPLOAD_NO_HEAD);
  UsesScratch = Flags & (OFFLOADCC_UPLOAD_SCRATCH | OFFLOADCC_UPLOAD_POOL);
  std::vector<Span> Shared = findData(GlueFrame);
  // The glue has returned by the time of the write-back.
  layOut(Shared, {toAddress(GlueFrame), toAddress(CallerFrame)});
  offloadcc_arena &Head = Arena->Head;
  const uint64_t Largest = Where.largestBuffer();
  if (Head.output_offset > Largest)
    refuseSize();
  if (Flags & OFFLOADCC_UPLOAD_PRINTS)
    Head.output_capacity =
        std::min(OutputSize, Largest - Head.output_offset) / sizeof(uint64_t);
  if (Flags & OFFLOADCC_UPLOAD_POOL)
    ScratchEnd = Heap.emplace(Where, Arena->scratchRange(),
                              Pool::Messages(Variant.image->messages,
                                             Variant.image->message_count))
                     .endOffset();
  Link->traced(
      "alloc", "arena", nullptr,
      [&](TraceEvent &Event) {
        Event.add("bytes", arenaSize());
        Event.add("device", Where.name());
      },
      [&] { reserve(); });
  if (Queue &Work = Link->space().queue(); Work.tracksVariables())
    announceOccupants(Work, layout().Ranges, Roots, std::move(Shared));
  // Where every byte is overwritten, no update can be lost.
  if (auto Updated = subtract(Arena->Written, Arena->Overwritten);
      !Updated.empty())
    Claim.emplace(std::move(Updated));
  copyIn();
  if (Resident)
    Resident->noteCopiedIn(Arena->CopiedIn);
  Finder.reset();
}

void Region::checkPeeked(const Placed &Piece, const std::byte *Bytes) const {
  for (const Peeked &Each : Peeks) {
    if (Each.Host.Begin < Piece.Host.Begin || Each.Host.End > Piece.Host.End)
      continue;
    const uint64_t At = Each.Host.Begin - Piece.Host.Begin;
    // The host may have changed it since the peek, if the device never used it.
    const void *Before = Piece.Host.has(Span::Overwritten)
                             ? static_cast<const void *>(&Each.Value)
                             : Link->space().snapshot() + Piece.Offset + At;
    if (std::memcmp(Bytes + At, Before, Each.Host.size()) != 0)
      throw Error("'" + std::string(Each.Name) +
                  "' was changed through a pointer of another type, so device "
                  "code has used its old value; declare it volatile");
  }
}

void Region::finish() {
  if (!Arena)
    return;
  if (Heap) {
    fetch(0, 0, nullptr);
    Heap->requireNoSurvivor(*Link,
                            runtime::place(Arena->Ranges, Arena->Written));
  }
  std::vector<Span> Due =
      Resident ? Resident->due(Arena->Written, Arena->Overwritten)
               : std::move(Arena->Written);
  std::vector<Placed> Pieces =
      runtime::place(Arena->Ranges, markOverwritten(Due, Arena->Overwritten));
  if (UsesHead)
    Pieces.insert(Pieces.begin(), {{0, sizeof(offloadcc_arena)}, 0});
  const Span Launcher = caller().LauncherFrames;
  Link->receive(Pieces, [&](const Placed &Piece, const std::byte *Bytes) {
    if (Piece.Offset == 0) {
      inspect(*reinterpret_cast<const offloadcc_arena *>(Bytes));
      return;
    }
    // A block that is never joined must not write into the frames of `exit`.
    if (Launcher.overlaps(Piece.Host) && isExiting() &&
        Launcher.contains(mainStackEnd() - 1))
      return;
    checkPeeked(Piece, Bytes);
    HasWrittenBack = true;
    Link->store(Piece, Bytes);
  });
  Link->traced(
      "free", "arena", nullptr,
      [&](TraceEvent &Event) { Event.add("bytes", Arena->outputEnd()); },
      [] {});
  Claim.reset();
  leaveWorkspace();
}

void Region::leaveWorkspace() {
  Workspace &Space = Link->space();
  Link.reset();
  if (Resident)
    Resident->vacateOthers();
  else
    Space.giveBack();
}

Region::~Region() {
  if (!Link)
    return;
  try {
    Link->space().queue().wait();
    leaveWorkspace();
  } catch (const std::exception &) {
    // A queue that fails is not lent again.
    return;
  }
}

} // namespace offloadcc::runtime
