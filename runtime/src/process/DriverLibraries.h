// Telling the libraries that drivers brought in from the program's own.

#ifndef OFFLOADCC_RUNTIME_PROCESS_DRIVERLIBRARIES_H
#define OFFLOADCC_RUNTIME_PROCESS_DRIVERLIBRARIES_H

namespace offloadcc::runtime {

/// The libraries that are loaded while one exists count as drivers'. If
/// `ProgramMayRun`, its other threads may load some too. Then only those count
/// that have a driver's entry points, or that such a one is linked against.
class LoadingDrivers {
public:
  explicit LoadingDrivers(bool ProgramMayRun);
  LoadingDrivers(const LoadingDrivers &) = delete;
  LoadingDrivers &operator=(const LoadingDrivers &) = delete;
  ~LoadingDrivers();

private:
  bool ProgramMayRun;
};

bool isInDriverLibrary(const void *Address);

} // namespace offloadcc::runtime

#endif
