// Telling the libraries that drivers brought in from the program's own.

#ifndef OFFLOADCC_RUNTIME_PROCESS_DRIVERLIBRARIES_H
#define OFFLOADCC_RUNTIME_PROCESS_DRIVERLIBRARIES_H

namespace offloadcc::runtime {

/// The libraries that are loaded while one exists count as drivers'.
class LoadingDrivers {
public:
  LoadingDrivers();
  LoadingDrivers(const LoadingDrivers &) = delete;
  LoadingDrivers &operator=(const LoadingDrivers &) = delete;
  ~LoadingDrivers();
};

bool isInDriverLibrary(const void *Address);

} // namespace offloadcc::runtime

#endif
