#include "calls/DeviceRun.h"

#include "Error.h"
#include "calls/Caller.h"
#include "device/DeviceTurns.h"
#include "device/TargetRequest.h"
#include "process/CallerState.h"
#include "process/OwnThread.h"

namespace offloadcc::runtime {

static std::atomic<bool> HasUsedDevices;

bool hasUsedDevices() { return HasUsedDevices.load(); }

static void printForCaller(const Printed &Text) {
  Text.deliverTo(caller().Output ? caller().Output : stdout);
}

DeviceRun::DeviceRun(const offloadcc_entry &Entry, const Choice &Chosen,
                     PassedOver &Others, const void *CallerFrame)
    : Entry(Entry), Chosen(Chosen), Others(Others),
      Steps(Entry, Chosen.Where->variant(), Chosen.Where->candidate().Where,
            CallerFrame) {}

bool DeviceRun::hasLeftNoMark() const {
  return !HasPrinted && !MayUseResidentData && !Steps.hasWrittenBack();
}

bool DeviceRun::canStartAgain(const std::exception &Failure) const {
  if (!request().Target.empty())
    return false;
  if (Reached != Stage::Launched &&
      !dynamic_cast<const KernelFailure *>(&Failure))
    return true;
  return Chosen.HasHostBehind && hasLeftNoMark();
}

void DeviceRun::giveUp(const std::exception &Failure) {
  const OwnAllocations Own;
  if (dynamic_cast<const PoolHasGrown *>(&Failure))
    return;
  Others.IsDeclined = Others.IsOffered && hasLeftNoMark() &&
                      dynamic_cast<const NeedsHostHeap *>(&Failure);
  if (!Others.IsDeclined && !canStartAgain(Failure)) {
    printForCaller(LastWords);
    exitWithCurrentError(&Entry);
  }
  // Up to the upload, a failure is that of this call's data. So is a lack of
  // memory, which a driver may notice later.
  Placement &Where = *Chosen.Where;
  if (dynamic_cast<const KernelFailure *>(&Failure))
    Where.candidate().Lost.give(Failure.what());
  else if (Reached == Stage::Uploaded && !Where.isCompiled())
    Where.noteFailedCompilation(Failure.what());
  else if (Reached != Stage::Preparing &&
           !dynamic_cast<const OutOfDeviceMemory *>(&Failure))
    Where.noteFailure(Failure.what());
  try {
    Others.noteFailure(Where, Failure.what());
  } catch (const std::exception &) {
    exitWithCurrentError(&Entry);
  }
}

/// Output that comes with a failure would be printed again by the next target.
template <typename Action> void DeviceRun::stepThatPrints(Action Act) {
  if (!MayPrint || !(Chosen.HasHostBehind || Others.IsOffered) || HasPrinted)
    return step(Act);
  step([&](Region &) {
    const HeldOutput Held;
    std::FILE *const Output = std::exchange(caller().Output, Held.stream());
    try {
      Act(Steps);
    } catch (const std::exception &) {
      caller().Output = Output;
      LastWords = Held.contents();
      throw;
    }
    caller().Output = Output;
    const Printed All = Held.contents();
    HasPrinted = !All.Text.empty();
    printForCaller(All);
  });
}

void DeviceRun::decline() {
  Others.IsDeclined = true;
  std::longjmp(Start, 1);
}

void DeviceRun::upload(uint32_t Flags, const void *GlueFrame) {
  step([&](Region &) { Steps.upload(Flags, GlueFrame); });
  Reached = Stage::Uploaded;
  MayPrint = Flags & OFFLOADCC_UPLOAD_PRINTS;
  MayUseResidentData = Residency::isInUse();
}

void DeviceRun::launch(const char *Kernel, uint64_t Count, bool IsThreadCount,
                       std::span<const offloadcc_argument> Arguments) {
  step(
      [&](Region &) { Steps.launch(Kernel, Count, IsThreadCount, Arguments); });
  Reached = Stage::Launched;
}

void DeviceRun::fetch(uint64_t Offset, uint64_t Size, void *Into) {
  stepThatPrints([&](Region &) { Steps.fetch(Offset, Size, Into); });
}

bool DeviceRun::areDisjoint(uint64_t Offset, int64_t Count, int64_t Groups,
                            int64_t Written) {
  bool Verdict = false;
  stepThatPrints([&](Region &) {
    Verdict = Steps.areDisjoint(Offset, Count, Groups, Written);
  });
  return Verdict;
}

bool DeviceRun::run(void **Arguments) {
  if (setjmp(Start) != 0)
    return false;
  Chosen.Variant->run(reinterpret_cast<offloadcc_region *>(this), Arguments);
  Reached = Stage::Launched;
  stepThatPrints([&](Region &) { Steps.finish(); });
  return true;
}

[[gnu::noinline]] static bool runHere(const offloadcc_entry &Entry,
                                      const Choice &Chosen, void **Arguments,
                                      PassedOver &Others) {
  const WithoutTraps Arithmetic(Chosen.Where->roundsAsCaller());
  const auto Alone = takeTurnAt(Chosen.Where->candidate().Where);
  return DeviceRun(Entry, Chosen, Others, __builtin_frame_address(0))
      .run(Arguments);
}

bool runOnDevice(const offloadcc_entry &Entry, const Choice &Chosen,
                 void **Arguments, PassedOver &Others) {
  if (!hasUsedDevices())
    HasUsedDevices = true;
  bool HasRun = false;
  const auto Run = [&] { HasRun = runHere(Entry, Chosen, Arguments, Others); };
  if (Chosen.Where->candidate().Where.hasDriver())
    withRoomOnStack(Run);
  else
    Run();
  return HasRun;
}

} // namespace offloadcc::runtime
