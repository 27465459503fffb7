#ifndef OFFLOADCC_RUNTIME_PROCESS_SIGNALHANDLERS_H
#define OFFLOADCC_RUNTIME_PROCESS_SIGNALHANDLERS_H

#include <csignal>
#include <vector>

namespace offloadcc::runtime {

/// The program's signal handlers, while a driver may replace them.
class SignalHandlers {
public:
  SignalHandlers();

  /// Undoes what a driver has changed, and takes note of what the program has.
  /// If the program `MayHaveRun`, the driver's changes are taken to be the
  /// handlers that lie in its libraries. While the driver `IsRunning` it keeps
  /// those for faults, with which it may be probing the machine.
  void repair(bool MayHaveRun, bool IsRunning);

  /// Whether the program has no handler for it.
  bool isDefault(int Signal) const {
    return Programs[Signal].sa_handler == SIG_DFL;
  }

private:
  std::vector<struct sigaction> Programs;
};

} // namespace offloadcc::runtime

#endif
