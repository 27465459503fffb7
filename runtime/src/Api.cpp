// The exported functions. Each turns the runtime's exceptions into a message
// and an exit, but for a missing feature, which the program may catch.

#include "Error.h"
#include "calls/AsynchronousBlocks.h"
#include "calls/Caller.h"
#include "calls/HeldOutput.h"
#include "capture/Capture.h"
#include "capture/Replay.h"
#include "cpu/HostRun.h"
#include "device/DeviceTurns.h"
#include "device/Features.h"
#include "device/TargetChoice.h"
#include "memory/OwnAllocations.h"
#include "memory/Registrations.h"
#include "offloadcc/abi.h"
#include "offloadcc/runtime.h"
#include "region/Region.h"
#include "trace/Trace.h"

#include <atomic>
#include <cstring>
#include <utility>

using namespace offloadcc::runtime;

struct offloadcc_region : Region {
  using Region::Region;
};

template <typename Action>
static auto guarded(const offloadcc_entry *Entry, Action Act) {
  try {
    const OwnAllocations Own;
    return Act();
  } catch (const std::exception &) {
    exitWithCurrentError(Entry);
  }
}

[[gnu::noinline]] static void runOnDevice(const offloadcc_entry &Entry,
                                          Choice Chosen, void **Arguments) {
  const auto Alone = takeTurnAt(*Chosen.Where);
  offloadcc_region Run(Entry, *Chosen.Variant, *Chosen.Where,
                       __builtin_frame_address(0));
  Chosen.Variant->run(&Run, Arguments);
  guarded(&Entry, [&] { Run.finish(); });
}

void offloadcc_run(const offloadcc_entry *Entry, void **Arguments) {
  // Nothing else in an entry of another version can be read.
  if (Entry->abi_version != OFFLOADCC_ABI_VERSION)
    guarded(nullptr, [&] {
      throw Error("the program needs version " +
                  std::to_string(Entry->abi_version) +
                  " of the runtime's interface, and this runtime has version " +
                  std::to_string(OFFLOADCC_ABI_VERSION));
    });
  static constinit thread_local bool Running = false;
  try {
    if (std::exchange(Running, true))
      throw Error(
          "it is called by a library while the runtime is running it; "
          "does the kernel have the name of a function of the C library?");
    const Choice Chosen = chooseTarget(*Entry);
    if (Chosen.Where) {
      runOnDevice(*Entry, Chosen, Arguments);
    } else {
      if (Residency::isInUse())
        offloadcc_synchronise();
      runOnHost(*Entry, *Chosen.Variant, Arguments);
    }
    Running = false;
  } catch (const MissingFeature &Lack) {
    Running = false;
    Lack.throwToProgram(*Entry);
  } catch (const Error &) {
    exitWithCurrentError(Entry);
  }
}

void offloadcc_require_cpu(const offloadcc_entry *Entry, const char *Features,
                           int *Checked) {
  try {
    const bool NamesTargets = std::strchr(Features, ':') != nullptr;
    requireCpuFeatures(
        Features, NamesTargets ? chooseTarget(*Entry).Variant->target : "");
  } catch (const MissingFeature &Lack) {
    Lack.throwToProgram(*Entry);
  } catch (const Error &) {
    exitWithCurrentError(Entry);
  }
  std::atomic_ref(*Checked).store(1, std::memory_order_relaxed);
}

int offloadcc_device_has(const char *Feature) {
  return guarded(nullptr, [&] {
    return Feature && hasFeature(deviceOfTarget(nullptr), Feature);
  });
}

int offloadcc_target_has(const char *Target, const char *Feature) {
  return guarded(nullptr, [&] {
    try {
      return Feature && hasFeature(deviceOfTarget(Target), Feature);
    } catch (const Error &) {
      return false;
    }
  });
}

void offloadcc_call(const offloadcc_signature *Signature, void **Arguments) {
  if (!isCapturing() || !isCallToCapture(*Signature->entry)) {
    offloadcc_run(Signature->entry, Arguments);
    return;
  }
  const void *Frame = __builtin_frame_address(0);
  guarded(Signature->entry,
          [&] { captureCall(*Signature, Arguments, Frame, offloadcc_run); });
}

/// Resident data must be brought back before a call, and an asynchronous block
/// has a stream of its own to print to.
static unsigned char ShortcutsBarred;
static void barShortcuts() { std::atomic_ref(ShortcutsBarred).store(1); }

void offloadcc_call_or_shorten(const offloadcc_signature *Signature,
                               void **Arguments, offloadcc_shortcut *Shortcut) {
  offloadcc_call(Signature, Arguments);
  if (isCapturing() || isTracing() || std::atomic_ref(Shortcut->barred).load())
    return;
  const Choice Chosen = guarded(
      Signature->entry, [&] { return chooseTarget(*Signature->entry); });
  std::atomic_ref(Shortcut->barred).store(&ShortcutsBarred);
  if (!Chosen.Where)
    std::atomic_ref(Shortcut->run).store(Chosen.Variant->run);
}

/// A replay takes the place of the program, before its constructors run.
[[gnu::constructor]] static void replayIfAsked() {
  if (isReplaying())
    guarded(nullptr, [] { replay(offloadcc_run); });
}

void offloadcc_share(offloadcc_region *Run, const void *Address, uint64_t Size,
                     uint32_t Flags, const char *Name) {
  guarded(&Run->entry(), [&] {
    Run->share(toAddress(Address), Size,
               Flags & (Span::Written | Span::Follow | Span::Scratch),
               Name ? Name : "a pointer");
  });
}

void offloadcc_peek(offloadcc_region *Run, const void *Address, uint64_t Size,
                    void *Into, const char *Name) {
  const void *Frame = __builtin_frame_address(0);
  guarded(&Run->entry(), [&] {
    Run->peek({toAddress(Address), toAddress(Address) + Size}, Into, Name,
              Frame);
  });
}

void offloadcc_allocate(offloadcc_region *Run, const void *Pointer,
                        uint64_t Extent, int64_t Begin, int64_t End,
                        uint32_t Flags, const char *Name) {
  guarded(&Run->entry(), [&] {
    Run->requests().allocate(toAddress(Pointer), Extent, {Begin, End}, Flags,
                             Name);
  });
}

void offloadcc_copy_in(offloadcc_region *Run, uint32_t Allocation,
                       int64_t Begin, int64_t End, uint32_t Flags) {
  guarded(&Run->entry(), [&] {
    Run->requests().copy(
        Allocation, {Begin, End},
        (Flags & OFFLOADCC_COPY_FOLLOW ? Span::Follow : 0) |
            (Flags & OFFLOADCC_COPY_FOLLOW_WRITTEN ? Span::WrittenBeyond : 0));
  });
}

void offloadcc_copy_out(offloadcc_region *Run, uint32_t Allocation,
                        int64_t Begin, int64_t End, uint32_t Flags) {
  guarded(&Run->entry(), [&] {
    Run->requests().copy(
        Allocation, {Begin, End},
        Span::Written | Span::Unread |
            (Flags & OFFLOADCC_COPY_OVERWRITTEN ? Span::Overwritten : 0));
  });
}

uint64_t offloadcc_place(offloadcc_region *Run, uint32_t Allocation) {
  return guarded(&Run->entry(), [&] { return Run->place(Allocation); });
}

void offloadcc_locate(offloadcc_region *Run, const char *Location) {
  Run->locate(Location);
}

void offloadcc_bind_data(offloadcc_region *Run, uint32_t Slot,
                         const void *Address) {
  guarded(&Run->entry(), [&] { Run->bind(Slot, toAddress(Address), true); });
}

void offloadcc_bind_value(offloadcc_region *Run, uint32_t Slot,
                          uint64_t Value) {
  guarded(&Run->entry(), [&] { Run->bind(Slot, Value, false); });
}

void offloadcc_upload(offloadcc_region *Run, uint32_t Flags) {
  const void *Frame = __builtin_frame_address(0);
  guarded(&Run->entry(), [&] { Run->upload(Flags, Frame); });
}

uint64_t offloadcc_offset(offloadcc_region *Run, const void *Address) {
  return guarded(&Run->entry(),
                 [&] { return Run->offset(toAddress(Address)); });
}

void offloadcc_launch(offloadcc_region *Run, const char *Kernel, int64_t Count,
                      uint32_t ArgumentCount,
                      const offloadcc_argument *Arguments) {
  if (Count > 0)
    guarded(&Run->entry(), [&] {
      Run->launch(Kernel, Count, false, {Arguments, ArgumentCount});
    });
}

void offloadcc_launch_threads(offloadcc_region *Run, const char *Kernel,
                              uint32_t ArgumentCount,
                              const offloadcc_argument *Arguments) {
  guarded(&Run->entry(), [&] {
    const std::optional<int64_t> ThreadCount = caller().ThreadCount;
    if (!ThreadCount)
      throw Error("the kernel indexes its threads itself; give their number to "
                  "offloadcc_set_threads before calling it");
    if (*ThreadCount > 0)
      Run->launch(Kernel, *ThreadCount, true, {Arguments, ArgumentCount});
  });
}

void offloadcc_fetch(offloadcc_region *Run, uint64_t Offset, uint64_t Size,
                     void *Into) {
  guarded(&Run->entry(), [&] { Run->fetch(Offset, Size, Into); });
}

void offloadcc_set_threads(int64_t Count) { caller().ThreadCount = Count; }

offloadcc_thread *offloadcc_spawn(void (*Glue)(void **), void **Arguments,
                                  const uint64_t *Sizes, uint32_t Count,
                                  uint32_t Suspended, const char *Location) {
  const void *Frame = __builtin_frame_address(0);
  return guarded(nullptr, [&] {
    barShortcuts();
    const uint64_t Number =
        createBlock(Glue, Arguments, {Sizes, Count}, Location, Frame);
    if (!Suspended)
      startBlock(Number);
    return toPointer<offloadcc_thread>(Number);
  });
}

// <liboffload> has Codeplay's names.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void offloadThreadStart(offloadcc_thread *Handle) {
  guarded(nullptr, [&] { startBlock(toAddress(Handle)); });
}

extern "C" void offloadThreadJoin(offloadcc_thread *Handle) {
  if (Handle)
    guarded(nullptr, [&] { joinBlock(toAddress(Handle)); });
}
// NOLINTEND(readability-identifier-naming)

extern "C" void offloadcc_release_output() { releaseHeldOutput(); }

void offloadcc_register_memory(const void *Start, size_t Size) {
  guarded(nullptr, [&] { registerMemory(toAddress(Start), Size); });
}

void offloadcc_unregister_memory(const void *Start) {
  guarded(nullptr, [&] { unregisterMemory(toAddress(Start)); });
}

void offloadcc_begin_residence(const void *Start, size_t Size,
                               offloadcc_residence Kind) {
  guarded(nullptr, [&] {
    barShortcuts();
    Residency::take()->begin({toAddress(Start), toAddress(Start) + Size},
                             Kind == OFFLOADCC_LENT);
  });
}

void offloadcc_end_residence(const void *Start) {
  guarded(nullptr, [&] {
    const auto Alone = takeTurn();
    Residency::take()->end(toAddress(Start));
  });
}

void offloadcc_synchronise() {
  guarded(nullptr, [] {
    const auto Alone = takeTurn();
    Residency::take()->synchronise();
  });
}
