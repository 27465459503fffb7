// A child of `fork` has a driver's state but none of its threads, so a launch
// there would hang.

#ifndef OFFLOADCC_RUNTIME_PROCESS_FORK_H
#define OFFLOADCC_RUNTIME_PROCESS_FORK_H

namespace offloadcc::runtime {

/// Made when a driver is loaded.
class OpeningProcess {
public:
  OpeningProcess();

  /// Throws in any other process than the one that made this.
  void require(const char *Driver) const;

private:
  unsigned Generation;
};

} // namespace offloadcc::runtime

#endif
