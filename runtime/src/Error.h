#ifndef OFFLOADCC_RUNTIME_ERROR_H
#define OFFLOADCC_RUNTIME_ERROR_H

#include "offloadcc/abi.h"

#include <stdexcept>
#include <string>

namespace offloadcc::runtime {

/// What the runtime throws. It never crosses the C API.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A device cannot give a buffer of the size that was asked for.
class OutOfDeviceMemory : public Error {
public:
  using Error::Error;
};

/// A kernel faulted or was stopped. The device may be of no more use.
class KernelFailure : public Error {
public:
  using Error::Error;
};

/// An error of the program itself, whose text already has its location.
class LocatedError : public Error {
public:
  using Error::Error;
};

/// Device code has called `exit`, or `_Exit` if it is `Abrupt`.
class ProgramExit : public LocatedError {
public:
  ProgramExit(int Status, bool Abrupt)
      : LocatedError("exit() is called"), Status(Status), Abrupt(Abrupt) {}

  int Status;
  bool Abrupt;
};

/// Reports the exception being handled and ends the program with status 1, or
/// as a ProgramExit asks. `Entry` is what was running, or null.
[[noreturn]] void exitWithCurrentError(const offloadcc_entry *Entry);

std::string formatAddress(uint64_t Address);

} // namespace offloadcc::runtime

#endif
