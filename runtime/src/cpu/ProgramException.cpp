#include "cpu/ProgramException.h"

#include <deque>
#include <functional>
#include <mutex>
#include <sstream>
#include <typeinfo>

namespace offloadcc::runtime {
namespace {

/// Holding the exception itself would delay its destructor, so it is known
/// again by its type and its text.
struct RecentThrow {
  std::string Type, Text, Place;
};

struct RecentThrows {
  std::mutex Lock;
  std::deque<RecentThrow> All;
};

} // namespace

/// An exit handler may throw, so this is never destroyed.
static RecentThrows &recentThrows() {
  static auto *Recent = new RecentThrows;
  return *Recent;
}

/// The text of an exception, if it is a standard one or has one of these types.
template <typename... Printable>
static std::string textOf(const std::exception_ptr &Thrown) {
  std::ostringstream Text;
  const auto Try = [&]<typename Type> {
    try {
      std::rethrow_exception(Thrown);
    } catch (const Type &Value) {
      if constexpr (std::is_same_v<Type, std::exception>)
        Text << Value.what();
      else
        Text << Value;
      return true;
    } catch (...) {
      return false;
    }
  };
  (void)(Try.template operator()<Printable>() || ...);
  return Text.str();
}

static RecentThrow describe(const std::exception_ptr &Thrown) {
  return {Thrown.__cxa_exception_type()->name(),
          textOf<std::exception, const char *, std::string, int, unsigned, long,
                 unsigned long, float, double>(Thrown),
          ""};
}

/// Empty unless device code has thrown it.
static std::string messageFor(const std::exception_ptr &Thrown) {
  const RecentThrow Uncaught = describe(Thrown);
  const std::scoped_lock Guard(recentThrows().Lock);
  for (const RecentThrow &Each : recentThrows().All)
    if (Each.Type == Uncaught.Type && Each.Text == Uncaught.Text)
      return Each.Text.empty() ? Each.Place : Each.Place + ": " + Each.Text;
  return "";
}

[[noreturn]] static void reportUncaught() {
  const std::exception_ptr Thrown = std::current_exception();
  try {
    if (const std::string Text = Thrown ? messageFor(Thrown) : "";
        !Text.empty())
      throw LocatedError(Text);
  } catch (const LocatedError &) {
    exitWithCurrentError(nullptr);
  }
  __gnu_cxx::__verbose_terminate_handler();
  std::abort();
}

static void remember(const std::exception_ptr &Thrown, const char *Place) {
  constexpr size_t MostRemembered = 16;
  RecentThrow New = describe(Thrown);
  New.Place = Place;
  RecentThrows &Recent = recentThrows();
  const std::scoped_lock Guard(Recent.Lock);
  Recent.All.push_front(std::move(New));
  if (Recent.All.size() > MostRemembered)
    Recent.All.pop_back();
  // A handler of the program's own stays.
  if (std::get_terminate() == __gnu_cxx::__verbose_terminate_handler)
    std::set_terminate(reportUncaught);
}

template <typename Standard>
static void throwStandard(const std::string &Text) {
  if constexpr (std::is_default_constructible_v<Standard>)
    throw Standard();
  else
    throw Standard(Text);
}

static constexpr std::pair<std::string_view, void (*)(const std::string &)>
    StandardClasses[] = {
#define OFFLOADCC_CLASS(Name) {"std::" #Name, throwStandard<std::Name>}
        OFFLOADCC_CLASS(logic_error),          OFFLOADCC_CLASS(domain_error),
        OFFLOADCC_CLASS(invalid_argument),     OFFLOADCC_CLASS(length_error),
        OFFLOADCC_CLASS(out_of_range),         OFFLOADCC_CLASS(runtime_error),
        OFFLOADCC_CLASS(range_error),          OFFLOADCC_CLASS(overflow_error),
        OFFLOADCC_CLASS(underflow_error),      OFFLOADCC_CLASS(bad_alloc),
        OFFLOADCC_CLASS(bad_array_new_length), OFFLOADCC_CLASS(bad_cast),
        OFFLOADCC_CLASS(bad_function_call),
#undef OFFLOADCC_CLASS
};

void ThrowRequest::carryOut() const {
  std::vector<Slot> Variables = Slots;
  const std::exception_ptr Thrown = exceptionOf([&] {
    if (Thunk)
      Thunk(Variables.data());
    for (const auto &[Name, Throw] : StandardClasses)
      if (Name == Class)
        Throw(Text);
  });
  if (Thrown) {
    remember(Thrown, what());
    std::rethrow_exception(Thrown);
  }
  try {
    throw LocatedError(what() + (Text.empty() ? "" : ": " + Text));
  } catch (const LocatedError &) {
    exitWithCurrentError(nullptr);
  }
}

} // namespace offloadcc::runtime
