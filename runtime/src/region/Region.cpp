// The steps of a region that run kernels and report what they did.

#include "region/Region.h"

#include "Error.h"
#include "arena/Output.h"
#include "calls/Caller.h"

#include <atomic>
#include <mutex>
#include <utility>

namespace offloadcc::runtime {

const Layout &Region::layout() const {
  if (!Arena)
    throw Error("the glue uses the arena before offloadcc_upload");
  return *Arena;
}

uint64_t Region::arenaSize() const {
  return std::max(layout().outputEnd(), ScratchEnd);
}

/// A process uses one device for each target, so an image has one program.
const Program &Region::program() {
  const std::atomic_ref State(Variant.image->state);
  if (const void *Compiled = State.load())
    return *static_cast<const Program *>(Compiled);
  static std::mutex Lock;
  const std::scoped_lock Guard(Lock);
  if (!State.load()) {
    const Image Source = Image::embeddedAt(Variant.image->container);
    Source.verify();
    std::optional<TraceEvent> Event;
    if (isTracing())
      Event.emplace("jit", "compile",
                    Origin{Variant.target, Entry.name, Entry.location});
    Program *Made = Where.compile(Source);
    State.store(Made);
    // What comes from the cache is not compiled.
    if (Event && (Made->Origin != "cache" || !Made->Refusals.empty())) {
      Event->add("bytes", Source.payload().size());
      Event->add("format", Made->Origin);
      if (!Made->Refusals.empty())
        Event->add("refused", Made->Refusals);
      Event->finish();
    }
  }
  return *static_cast<const Program *>(State.load());
}

void Region::launch(const char *Kernel, uint64_t Count, bool IsThreadCount,
                    std::span<const offloadcc_argument> Arguments) {
  layout();
  // A loop of launches may be meant to end by a failure or an `exit`.
  constexpr uint64_t MostUnchecked = 4096;
  if (UsesHead && ++Launches % MostUnchecked == 0)
    fetch(0, 0, nullptr);
  uint64_t Threads = Count;
  if (std::exchange(NextUsesPool, false) && Heap)
    Threads = Heap->prepare(*Link, Count, IsThreadCount);
  const Launch Work{program(), Kernel, Arguments, Threads, IsThreadCount};
  Link->traced(
      "launch", Kernel, Location,
      [&](TraceEvent &Event) { Event.add("count", Count); },
      [&] { Link->space().queue().launch(Work); });
}

void Region::refuseAddress(const offloadcc_arena &Head) const {
  std::string Reason = "no memory that the runtime knows; if it is valid, give "
                       "its extent to offloadcc_register_memory";
  for (const Span &Each : TooLarge)
    if (Each.contains(Head.failed_address))
      Reason = "an allocation of " + std::to_string(Each.size()) +
               " bytes, and the largest buffer of device '" + Where.name() +
               "' has " + std::to_string(Where.largestBuffer());
  const std::string Text = "the device followed the pointer " +
                           formatAddress(Head.failed_address) +
                           ", which is in " + Reason;
  if (!Head.failure)
    throw Error(Text);
  throw LocatedError(Variant.image->messages[Head.failure - 1] + (": " + Text));
}

void Region::inspect(offloadcc_arena Head) {
  const uint32_t Speaker =
      Head.failure & OFFLOADCC_LAST_WORDS ? std::exchange(Head.failure, 0) : 0;
  const offloadcc_arena &Planned = layout().Head;
  const std::span Messages(Variant.image->messages,
                           Variant.image->message_count);
  if (Head.failure && Heap && !HasPrinted && !Resident)
    Heap->growIfRanOut(*Link);
  HasPrinted |= Head.output_used != 0;
  const bool Overflowed = Head.output_used > Planned.output_capacity;
  if (Head.output_used && !Overflowed) {
    std::vector<uint64_t> Words(Head.output_used);
    Link->read({Planned.output_offset,
                Planned.output_offset + (Words.size() * sizeof(uint64_t))},
               Words.data());
    Link->space().queue().wait();
    // Last words may rest on what was read through a missed pointer.
    printOutput(Words, Messages, caller().Output ? caller().Output : stdout,
                Head.failed_address ? 0 : Speaker);
  }

  if (Head.failure && Heap)
    Heap->explainFailure(*Link);
  if (Head.failure > Messages.size())
    throw Error(
        "the arena is damaged; the device may have written out of bounds");
  if (Head.failed_address)
    refuseAddress(Head);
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
  offloadcc_arena Head = {};
  if (UsesHead)
    Link->read({0, sizeof Head}, &Head);
  if (Size)
    Link->read({Offset, Offset + Size}, Into);
  Link->space().queue().wait();
  inspect(Head);
  if (Head.output_used)
    Link->send({{{0, sizeof Head}, 0}});
}

} // namespace offloadcc::runtime
