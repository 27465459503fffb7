#include "cpu/ProgramException.h"

#include <cstdlib>
#include <cxxabi.h>
#include <exception>
#include <sstream>
#include <typeinfo>

namespace offloadcc::runtime {

std::string classOfCurrentException() {
  if (!std::current_exception())
    return "";
  const char *Mangled = abi::__cxa_current_exception_type()->name();
  char *Name = abi::__cxa_demangle(Mangled, nullptr, nullptr, nullptr);
  std::string Class = Name ? Name : Mangled;
  std::free(Name);
  return ": " + Class;
}

/// Returns false if the exception being handled has another type.
template <typename Type> static bool insertIfThrown(std::ostream &Text) {
  try {
    throw;
  } catch (const Type &Value) {
    if constexpr (std::is_same_v<Type, std::exception>)
      Text << Value.what();
    else
      Text << Value;
    return true;
  } catch (...) {
    return false;
  }
}

template <typename... Printable> static std::string textAmong() {
  std::ostringstream Text;
  (void)(insertIfThrown<Printable>(Text) || ...);
  return Text.view().empty() ? "" : ": " + Text.str();
}

std::string textOfCurrentException() {
  if (!std::current_exception())
    return "";
  return textAmong<std::exception, const char *, std::string, int, unsigned,
                   long, unsigned long, float, double>();
}

} // namespace offloadcc::runtime
