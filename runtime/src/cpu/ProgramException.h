// Reads the program's own exceptions, for the error with which they stop the
// run. None of them is thrown on into generated code.

#ifndef OFFLOADCC_RUNTIME_CPU_PROGRAMEXCEPTION_H
#define OFFLOADCC_RUNTIME_CPU_PROGRAMEXCEPTION_H

#include <string>

namespace offloadcc::runtime {

/// The class of the exception being handled, as in ": std::range_error". Empty
/// if it is not one of C++.
std::string classOfCurrentException();

/// Its `what()`, or its value if it is a string or a number, after ": " too.
/// Empty if it has none.
std::string textOfCurrentException();

} // namespace offloadcc::runtime

#endif
