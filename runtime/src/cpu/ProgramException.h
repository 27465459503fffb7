// The exceptions that device code throws on a CPU. They are real ones, so the
// host's handlers catch them.

#ifndef OFFLOADCC_RUNTIME_CPU_PROGRAMEXCEPTION_H
#define OFFLOADCC_RUNTIME_CPU_PROGRAMEXCEPTION_H

#include "Error.h"

#include <exception>
#include <vector>

namespace offloadcc::runtime {

/// What a format asks to be thrown. Its `what` gives the place and the class.
class ThrowRequest : public LocatedError {
public:
  using LocatedError::LocatedError;

  /// Throws the program's exception. If no handler catches that, the program
  /// ends with a located error.
  [[noreturn]] void carryOut() const;

  /// Either a class of the standard library and its message,
  std::string Class, Text;

  /// or the host's code for the `throw`, and the variables that it uses.
  union Slot {
    uint64_t Word;
    long double Extended;
  };
  void (*Thunk)(Slot *) = nullptr;
  std::vector<Slot> Slots;
};

/// Carries an exception of the program past the runtime's own handlers.
struct ProgramException {
  std::exception_ptr Thrown;
};

/// Gives the exception that leaves `Code`, if one does.
std::exception_ptr exceptionOf(const auto &Code) {
  try {
    Code();
    return nullptr;
  } catch (...) {
    if (std::exception_ptr Thrown = std::current_exception())
      return Thrown;
    // The thread is being cancelled.
    throw;
  }
}

} // namespace offloadcc::runtime

#endif
