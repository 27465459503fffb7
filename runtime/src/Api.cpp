// The exported functions. Each turns the runtime's exceptions into a message
// and an exit, but for a missing feature, which the program may catch.

#include "Error.h"
#include "arena/Format.h"
#include "calls/AsynchronousBlocks.h"
#include "calls/Caller.h"
#include "calls/DeviceRun.h"
#include "calls/HeldOutput.h"
#include "capture/Capture.h"
#include "capture/Replay.h"
#include "cpu/HostRun.h"
#include "cpu/ProgramException.h"
#include "device/DeviceTurns.h"
#include "device/Features.h"
#include "device/TargetChoice.h"
#include "device/TargetRequest.h"
#include "inspection/Apart.h"
#include "inspection/Disjoint.h"
#include "inspection/Scratch.h"
#include "memory/OwnAllocations.h"
#include "memory/Registrations.h"
#include "offloadcc/abi.h"
#include "offloadcc/runtime.h"
#include "process/CallerState.h"
#include "process/DriverExit.h"
#include "process/OwnThread.h"
#include "trace/Trace.h"

#include <atomic>
#include <cstring>
#include <cxxabi.h>
#include <unwind.h>
#include <utility>

using namespace offloadcc::runtime;

static DeviceRun &runOf(offloadcc_region *Run) {
  return *reinterpret_cast<DeviceRun *>(Run);
}

template <typename Action>
static auto guarded(const offloadcc_entry *Entry, Action Act) {
  try {
    const KeptErrno Errno;
    const OwnAllocations Own;
    return Act();
  } catch (const std::exception &) {
    exitWithCurrentError(Entry);
  }
}

/// For what may bring resident data back from a device.
template <typename Action> static void withResidentData(Action Act) {
  guarded(nullptr, [&] {
    const auto InTurn = [&] {
      const auto Alone = takeTurn();
      Act(Residency::take());
    };
    if (!hasUsedDevices())
      return InTurn();
    const WithoutTraps Arithmetic;
    withRoomOnStack(InTurn);
  });
}

/// Returns what has run it.
static Choice runCall(const offloadcc_entry &Entry, void **Arguments) {
  PassedOver Others(Entry);
  Others.IsOffered = caller().IsOffered;
  for (;;) {
    const Choice Chosen = chooseTarget(Entry, &Others);
    if (Chosen.Where) {
      if (runOnDevice(Entry, Chosen, Arguments, Others))
        return Chosen;
      if (!Others.IsDeclined)
        continue;
      offloadcc_decline();
      return Chosen;
    }
    if (const char *Features = caller().UncheckedCpuFeatures)
      requireCpuFeatures(Features, Chosen.Variant->target);
    if (Residency::isInUse() && hasUsedDevices())
      offloadcc_synchronise();
    runOnHost(Entry, *Chosen.Variant, Arguments);
    return Chosen;
  }
}

static Choice run(const offloadcc_entry *Entry, void **Arguments) {
  // Nothing else in an entry of another version can be read.
  if (Entry->abi_version != OFFLOADCC_ABI_VERSION)
    guarded(nullptr, [&] {
      throw Error("the program needs version " +
                  std::to_string(Entry->abi_version) +
                  " of the runtime's interface, and this runtime has version " +
                  std::to_string(OFFLOADCC_ABI_VERSION));
    });
  const KeptErrno Errno;
  Caller &Self = caller();
  const bool OuterRunsInOrder = std::exchange(Self.RunsInOrder, false);
  const auto Leave = [&] {
    --Self.Calls;
    Self.RunsInOrder = OuterRunsInOrder;
    Self.UncheckedCpuFeatures = nullptr;
  };
  try {
    // Host code that an entry calls on a CPU may reach another entry.
    constexpr unsigned MaxNestedCalls = 256;
    if (Self.Calls++ != Self.RunsOnHost || Self.Calls > MaxNestedCalls)
      throw Error(
          "it is called by a library while the runtime is running it; "
          "does the kernel have the name of a function of the C library?");
    const Choice Chosen = runCall(*Entry, Arguments);
    Leave();
    return Chosen;
  } catch (const MissingFeature &Lack) {
    Leave();
    Lack.throwToProgram(*Entry);
  } catch (const std::exception &) {
    exitWithCurrentError(Entry);
  }
}

void offloadcc_run(const offloadcc_entry *Entry, void **Arguments) {
  run(Entry, Arguments);
}

void offloadcc_require_cpu(const offloadcc_entry *Entry, const char *Features,
                           int *Checked) {
  const KeptErrno Errno;
  try {
    const bool NamesTargets = std::strchr(Features, ':') != nullptr;
    if (NamesTargets && request().Target.empty() && lacksCpuFeature(Features)) {
      // Whether it matters is known only when the call has found its target.
      requireCpuFeatures(Features, "");
      caller().UncheckedCpuFeatures = Features;
      return;
    }
    requireCpuFeatures(Features, request().Target);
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
  const KeptErrno Errno;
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
  const KeptErrno Errno;
  if (isCapturing())
    return offloadcc_call(Signature, Arguments);
  const Choice Chosen = run(Signature->entry, Arguments);
  if (!Chosen.IsLasting || std::atomic_ref(Shortcut->run).load() || isTracing())
    return;
  std::atomic_ref(Shortcut->barred).store(&ShortcutsBarred);
  std::atomic_ref(Shortcut->run).store(Chosen.Variant->run);
}

int offloadcc_offer(void (*Glue)(void **), void **Arguments) {
  Caller &Self = caller();
  Self.IsOffered = true;
  Glue(Arguments);
  Self.IsOffered = false;
  return !std::exchange(Self.HasDeclined, false);
}

int offloadcc_names_device() {
  static const bool Names = guarded(nullptr, [] {
    return !request().Target.empty() && !isHostTarget(request().Target);
  });
  return Names;
}

void offloadcc_decline() { caller().HasDeclined = true; }

void offloadcc_region_decline(offloadcc_region *Run) { runOf(Run).decline(); }

void offloadcc_declining(offloadcc_region *, void **) { offloadcc_decline(); }

/// A replay takes the place of the program, before its constructors run.
[[gnu::constructor]] static void replayIfAsked() {
  if (isReplaying())
    guarded(nullptr, [] { replay(offloadcc_run); });
}

void offloadcc_peek(offloadcc_region *Run, const void *Address, uint64_t Size,
                    void *Into, const char *Name) {
  const void *Frame = __builtin_frame_address(0);
  runOf(Run).step([&](Region &Steps) {
    Steps.peek({toAddress(Address), toAddress(Address) + Size}, Into, Name,
               Frame);
  });
}

void offloadcc_allocate(offloadcc_region *Run, const void *Pointer,
                        uint64_t Extent, int64_t Begin, int64_t End,
                        uint32_t Flags, const char *Name) {
  runOf(Run).step([&](Region &Steps) {
    Steps.requests().allocate(toAddress(Pointer), Extent, {Begin, End}, Flags,
                              Name);
  });
}

void offloadcc_copy_in(offloadcc_region *Run, uint32_t Allocation,
                       int64_t Begin, int64_t End, uint32_t Flags) {
  runOf(Run).step([&](Region &Steps) {
    Steps.requests().copy(
        Allocation, {Begin, End},
        (Flags & OFFLOADCC_COPY_FOLLOW ? Span::Follow : 0) |
            (Flags & OFFLOADCC_COPY_FOLLOW_WRITTEN ? Span::WrittenBeyond : 0));
  });
}

void offloadcc_copy_out(offloadcc_region *Run, uint32_t Allocation,
                        int64_t Begin, int64_t End, uint32_t Flags) {
  runOf(Run).step([&](Region &Steps) {
    Steps.requests().copy(
        Allocation, {Begin, End},
        Span::Written | Span::Unread |
            (Flags & OFFLOADCC_COPY_OVERWRITTEN ? Span::Overwritten : 0));
  });
}

uint64_t offloadcc_place(offloadcc_region *Run, uint32_t Allocation) {
  return runOf(Run).step(
      [&](Region &Steps) { return Steps.place(Allocation); });
}

void offloadcc_locate(offloadcc_region *Run, const char *Location) {
  runOf(Run).step([&](Region &Steps) { Steps.locate(Location); });
}

void offloadcc_trace_in_order() { noteInOrder(); }

void offloadcc_use_pool(offloadcc_region *Run) {
  runOf(Run).step([](Region &Steps) { Steps.usePool(); });
}

void offloadcc_bind_data(offloadcc_region *Run, uint32_t Slot,
                         const void *Address) {
  runOf(Run).step(
      [&](Region &Steps) { Steps.bind(Slot, toAddress(Address), true); });
}

void offloadcc_bind_value(offloadcc_region *Run, uint32_t Slot,
                          uint64_t Value) {
  runOf(Run).step([&](Region &Steps) { Steps.bind(Slot, Value, false); });
}

void offloadcc_upload(offloadcc_region *Run, uint32_t Flags) {
  runOf(Run).upload(Flags, __builtin_frame_address(0));
}

void offloadcc_launch(offloadcc_region *Run, const char *Kernel, int64_t Count,
                      uint32_t ArgumentCount,
                      const offloadcc_argument *Arguments) {
  if (Count > 0)
    runOf(Run).launch(Kernel, Count, false, {Arguments, ArgumentCount});
}

void offloadcc_launch_threads(offloadcc_region *Run, const char *Kernel,
                              uint32_t ArgumentCount,
                              const offloadcc_argument *Arguments) {
  const int64_t Count = runOf(Run).step([](Region &) {
    if (!caller().ThreadCount)
      throw Error("the kernel indexes its threads itself; give their number to "
                  "offloadcc_set_threads before calling it");
    return *caller().ThreadCount;
  });
  if (Count > 0)
    runOf(Run).launch(Kernel, Count, true, {Arguments, ArgumentCount});
}

void offloadcc_fetch(offloadcc_region *Run, uint64_t Offset, uint64_t Size,
                     void *Into) {
  runOf(Run).fetch(Offset, Size, Into);
}

int offloadcc_region_apart(offloadcc_region *Run, int64_t Position,
                           int64_t Other) {
  return runOf(Run).step(
      [&](Region &Steps) { return Steps.areApart(Position, Other); });
}

uint64_t offloadcc_region_scratch(offloadcc_region *Run, int64_t Bytes) {
  return runOf(Run).step(
      [&](Region &Steps) { return Steps.takeScratch(Bytes); });
}

void offloadcc_region_release(offloadcc_region *Run, uint64_t Scratch) {
  runOf(Run).step([&](Region &Steps) { Steps.releaseScratch(Scratch); });
}

int offloadcc_region_disjoint(offloadcc_region *Run, uint64_t Ranges,
                              int64_t Count, int64_t Groups, int64_t Written) {
  return runOf(Run).areDisjoint(Ranges, Count, Groups, Written);
}

int offloadcc_host_apart(int64_t Position, int64_t Other) {
  return guarded(nullptr, [&] { return areApart(Position, Other); });
}

int64_t offloadcc_host_block_size(int64_t Position) {
  return guarded(nullptr, [&] { return sizeOfBlockAt(Position); });
}

void *offloadcc_host_scratch(int64_t Bytes) {
  return guarded(nullptr, [&] { return takeScratch(Bytes); });
}

void offloadcc_host_release(void *Scratch) {
  guarded(nullptr, [&] { releaseScratch(Scratch); });
}

int offloadcc_host_disjoint(const int64_t *Ranges, int64_t Count,
                            int64_t Groups, int64_t Written) {
  return guarded(nullptr, [&] {
    return areDisjoint(reinterpret_cast<const Touched *>(Ranges), Count, Groups,
                       Written);
  });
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

/// A thunk's handler calls this. `AwaitEnd` does not return if an earlier
/// iteration stops the run.
extern "C" void offloadcc_stop_for_exception(const char *Start,
                                             void (*AwaitEnd)(bool)) {
  AwaitEnd(false);
  guarded(nullptr, [&] {
    throw LocatedError(Start + classOfCurrentException() +
                       textOfCurrentException());
  });
}

/// The personality routine of a thunk that cannot have a handler.
extern "C" _Unwind_Reason_Code
offloadcc_stop_unwinding(int, _Unwind_Action Actions, _Unwind_Exception_Class,
                         _Unwind_Exception *Thrown, _Unwind_Context *) {
  // Only a cancelled thread is unwound without a search for a handler.
  if (Actions & _UA_SEARCH_PHASE) {
    abi::__cxa_begin_catch(Thrown);
    offloadcc_stop_for_exception("an exception leaves host code", [](bool) {});
  }
  return _URC_CONTINUE_UNWIND;
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): generated C calls it.
extern "C" void offloadcc_print(void *Output, const char *Format, ...) {
  std::va_list Arguments;
  va_start(Arguments, Format);
  guarded(nullptr, [&] {
    const WithoutTraps Arithmetic;
    printFormat(Format, Arguments,
                Output ? static_cast<std::FILE *>(Output) : stdout);
  });
  va_end(Arguments);
}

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
  withResidentData(
      [&](const Residency::Turn &Data) { Data->end(toAddress(Start)); });
}

void offloadcc_synchronise() {
  withResidentData([](const Residency::Turn &Data) { Data->synchronise(); });
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int __cxa_atexit(void (*Function)(void *), void *Argument,
                            void *Module) noexcept {
  return registerExitHandler(Function, Argument, Module);
}
