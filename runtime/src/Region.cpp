#include "Region.h"

#include "Caller.h"
#include "Error.h"
#include "Trace.h"
#include "arena/Output.h"
#include "arena/WriteBack.h"
#include "memory/HostRead.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

namespace offloadcc::runtime {

static constexpr uint64_t OutputSize = 16 << 20;

template <typename Action>
void Region::traced(const char *Category, const char *Name, const char *Key,
                    uint64_t Value, Action Act) {
  if (!isTracing()) {
    Act();
    return;
  }
  TraceEvent Event(Category, Name, Entry, Variant);
  Event.add(Key, Value);
  Act();
  // The event is to show the work, and not only its submission.
  Space->queue().wait();
  Event.finish();
}

const Layout &Region::layout() const {
  if (!Arena)
    throw Error("the glue uses the arena before offloadcc_upload");
  return *Arena;
}

uint64_t Region::arenaSize() const {
  const offloadcc_arena &Head = layout().Head;
  return Head.output_offset + (Head.output_capacity * sizeof(uint64_t));
}

void Region::share(const Root &Shared) {
  if (Shared.Address + Shared.Size < Shared.Address)
    throw Error("the size of '" + std::string(Shared.Name) +
                "' is impossible: " + std::to_string(Shared.Size) + " bytes");
  if (Shared.Address)
    Roots.push_back(Shared);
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

void Region::write(Span Offsets, const void *From) {
  traced("h2d", "copy in", "bytes", Offsets.size(),
         [&] { Space->queue().write(Offsets.Begin, Offsets.size(), From); });
}

void Region::read(Span Offsets, void *Into) {
  traced("d2h", "copy out", "bytes", Offsets.size(),
         [&] { Space->queue().read(Offsets.Begin, Offsets.size(), Into); });
}

void Region::fillSnapshot() {
  const Layout &Plan = layout();
  std::byte *Snapshot = Space->snapshot();
  std::memcpy(Snapshot, &Plan.Head, sizeof Plan.Head);
  auto *Slot = reinterpret_cast<uint64_t *>(Snapshot + sizeof Plan.Head);
  for (const Binding &Each : Slots)
    *Slot++ = Each.IsAddress ? offset(Each.Value) : Each.Value;
  std::ranges::copy(Plan.Ranges, reinterpret_cast<offloadcc_range *>(
                                     Snapshot + Plan.Head.range_offset));
  for (const Placed &Piece : Plan.CopiedIn)
    readHost(Piece.Host, Snapshot + Piece.Offset);
}

void Region::upload(bool Prints, const void *GlueFrame) {
  if (Arena)
    throw Error("the glue calls offloadcc_upload twice");
  Space = &Workspace::borrow(Where);
  const uint64_t Largest = Where.largestBuffer();
  {
    // The glue has returned by the time of the write-back.
    const Span Glue{toAddress(GlueFrame), toAddress(CallerFrame)};
    ExtentFinder Finder(&Entry, Glue);
    offloadcc_arena &Head =
        Arena.emplace(findReachable(Roots, Finder, Largest), Slots.size(), Glue)
            .Head;
    if (Head.output_offset > Largest)
      throw Error("the data takes " + std::to_string(Head.output_offset) +
                  " bytes, and the largest buffer of device '" + Where.name() +
                  "' has " + std::to_string(Largest));
    if (Prints)
      Head.output_capacity =
          std::min(OutputSize, Largest - Head.output_offset) / sizeof(uint64_t);
    traced("alloc", "arena", "bytes", arenaSize(),
           [&] { Space->reserve(arenaSize(), Head.sink_offset); });
    fillSnapshot();
  }
  const Layout &Plan = layout();
  const uint64_t HeadSize =
      Plan.Head.range_offset + (Plan.Ranges.size() * sizeof(offloadcc_range));
  for (const Span &Transfer : planTransfers(HeadSize, Plan.CopiedIn, Largest))
    write(Transfer, Space->snapshot() + Transfer.Begin);
}

/// A process uses one device for each target, so an image has one program.
Program Region::program() {
  const std::atomic_ref State(Variant.image->state);
  if (Program Compiled = State.load())
    return Compiled;
  static std::mutex Lock;
  const std::scoped_lock Guard(Lock);
  if (!State.load()) {
    const Image Source = Image::embeddedAt(Variant.image->container);
    traced("jit", "compile", "bytes", Source.payload().size(),
           [&] { State.store(Where.compile(Source)); });
  }
  return State.load();
}

void Region::launch(const char *Kernel, uint64_t Count, bool IsThreadCount,
                    std::span<const offloadcc_argument> Arguments) {
  layout();
  const Launch Work{program(), Kernel, Arguments, Count, IsThreadCount};
  traced("launch", Kernel, "count", Count,
         [&] { Space->queue().launch(Work); });
}

void Region::inspect(const offloadcc_arena &Head) {
  const offloadcc_arena &Planned = layout().Head;
  const std::span Messages(Variant.image->messages,
                           Variant.image->message_count);
  const bool Overflowed = Head.output_used > Planned.output_capacity;
  if (Head.output_used && !Overflowed) {
    std::vector<uint64_t> Words(Head.output_used);
    read({Planned.output_offset,
          Planned.output_offset + (Words.size() * sizeof(uint64_t))},
         Words.data());
    Space->queue().wait();
    printOutput(Words, Messages, caller().Output ? caller().Output : stdout);
  }

  if (Head.failure > Messages.size())
    throw Error(
        "the arena is damaged; the device may have written out of bounds");
  if (Head.failed_address) {
    const std::string Advice =
        "the device followed the pointer " +
        formatAddress(Head.failed_address) +
        ", which is in no memory that the runtime knows; if it is valid, give "
        "its extent to offloadcc_register_memory";
    if (!Head.failure)
      throw Error(Advice);
    throw LocatedError(Messages[Head.failure - 1] + (": " + Advice));
  }
  if (Head.failure)
    throw LocatedError(Messages[Head.failure - 1]);
  if (Overflowed)
    throw Error("the device printed " +
                std::to_string(uint64_t(8) * Head.output_used) +
                " bytes of output records at once, and there is room for " +
                std::to_string(8 * Planned.output_capacity));
}

void Region::fetch(uint64_t Offset, uint64_t Size, void *Into) {
  if (Offset > arenaSize() || Size > arenaSize() - Offset)
    throw Error("the glue fetches from outside the arena");
  offloadcc_arena Head;
  read({0, sizeof Head}, &Head);
  if (Size)
    read({Offset, Offset + Size}, Into);
  Space->queue().wait();
  inspect(Head);
  if (Head.output_used)
    write({0, sizeof Head}, Space->snapshot());
}

void Region::finish() {
  if (!Arena)
    return;
  const std::vector<Placed> &Pieces = Arena->WrittenBack;
  std::byte *Window = Space->window();
  auto Piece = Pieces.begin();
  for (const Span &Transfer :
       planTransfers(sizeof(offloadcc_arena), Pieces, Workspace::WindowSize)) {
    read(Transfer, Window);
    Space->queue().wait();
    if (Transfer.Begin == 0)
      inspect(*reinterpret_cast<const offloadcc_arena *>(Window));
    for (; Piece != Pieces.end() && Piece->Offset < Transfer.End; ++Piece) {
      const uint64_t Begin = std::max(Piece->Offset, Transfer.Begin);
      const uint64_t End = std::min(Piece->endOffset(), Transfer.End);
      storeChangedBytes(
          Space->snapshot() + Begin, Window + (Begin - Transfer.Begin),
          End - Begin,
          toPointer<std::byte>(Piece->Host.Begin + (Begin - Piece->Offset)));
      if (End < Piece->endOffset())
        break;
    }
  }
  traced("free", "arena", "bytes", arenaSize(), [] {});
  Space->giveBack();
}

} // namespace offloadcc::runtime
