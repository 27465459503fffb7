#ifndef OFFLOADCC_RUNTIME_CALLS_DEVICERUN_H
#define OFFLOADCC_RUNTIME_CALLS_DEVICERUN_H

#include "calls/HeldOutput.h"
#include "device/TargetChoice.h"
#include "memory/OwnAllocations.h"
#include "region/Region.h"

#include <csetjmp>

namespace offloadcc::runtime {

/// Runs a call on the device that was chosen. With no target named, a failure
/// that has left no mark on the program is noted and gives false, and the call
/// can start again elsewhere. Any other failure ends the program.
bool runOnDevice(const offloadcc_entry &Entry, const Choice &Chosen,
                 void **Arguments, PassedOver &Others);

/// Whether any call has been tried on a device.
bool hasUsedDevices();

/// The region of such a call. The glue takes its steps through this.
class DeviceRun {
public:
  DeviceRun(const offloadcc_entry &Entry, const Choice &Chosen,
            PassedOver &Others, const void *CallerFrame);

  bool run(void **Arguments);

  /// If the step fails, this does not return to the glue.
  template <typename Action> auto step(Action Act) {
    try {
      const OwnAllocations Own;
      return Act(Steps);
    } catch (const std::exception &Failure) {
      giveUp(Failure);
    }
    // The glue is C, and may have no tables for unwinding.
    std::longjmp(Start, 1);
  }

  /// Ends the run with nothing copied back.
  [[noreturn]] void decline();
  void upload(uint32_t Flags, const void *GlueFrame);
  void launch(const char *Kernel, uint64_t Count, bool IsThreadCount,
              std::span<const offloadcc_argument> Arguments);
  void fetch(uint64_t Offset, uint64_t Size, void *Into);
  bool areDisjoint(uint64_t Offset, int64_t Count, int64_t Groups,
                   int64_t Written);

private:
  enum class Stage { Preparing, Uploaded, Launched };

  template <typename Action> void stepThatPrints(Action Act);
  bool hasLeftNoMark() const;
  bool canStartAgain(const std::exception &Failure) const;
  void giveUp(const std::exception &Failure);

  const offloadcc_entry &Entry;
  const Choice &Chosen;
  PassedOver &Others;
  Region Steps;
  std::jmp_buf Start;
  Stage Reached = Stage::Preparing;
  bool MayPrint = false, HasPrinted = false, MayUseResidentData = false;
  /// What the device printed before its failure.
  Printed LastWords;
};

} // namespace offloadcc::runtime

#endif
