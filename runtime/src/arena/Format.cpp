#include "arena/Format.h"

#include "Error.h"
#include "calls/HeldOutput.h"
#include "cpu/ProgramException.h"
#include "memory/Span.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <sstream>
#include <utility>
#include <vector>

namespace offloadcc::runtime {
namespace {

/// Prints one format, a conversion at a time.
class Printer {
public:
  Printer(std::string_view Format, FormatArguments &Arguments,
          std::FILE *Output)
      : Arguments(Arguments), Rest(Format), Output(Output) {}

  void print();
  /// Throws a LocatedError if what was printed ends with one.
  void raiseError();

private:
  std::string_view takeAnyOf(std::string_view Characters);
  bool take(char Character);
  std::optional<size_t> takePosition();
  int starArgument() {
    return static_cast<int>(Arguments.integer(takePosition(), false));
  }
  std::string takeLayout();
  void put(std::string_view Piece) {
    if (Text)
      *Text << Piece;
    else
      Unstreamed += Piece;
  }
  std::ostream &startStream() {
    return *(Text = std::make_unique<std::ostringstream>());
  }
  void printConversion();
  void obey(std::string_view Directive, int Value);
  void finishStretch(bool Flushes = false);
  void takeThunk();

  FormatArguments &Arguments;
  std::string_view Rest;
  std::FILE *Output;
  Outlet To = Outlet::Stdout;
  /// All that follows is the text of an error.
  bool IsError = false;
  /// The host's code for a `throw`, whose message ends that text, and the
  /// variables that it uses.
  union Slot {
    uint64_t Word;
    long double Extended;
  };
  void (*Thunk)(Slot *) = nullptr;
  std::vector<Slot> Slots;
  int Precision = -1;
  /// It has the state of the C++ stream that it stands for. A stream is slow to
  /// make, so what comes before the first directive is kept without one.
  std::unique_ptr<std::ostringstream> Text;
  std::string Unstreamed;
};

class ListedArguments : public FormatArguments {
public:
  explicit ListedArguments(std::va_list Given) { va_copy(List, Given); }
  ListedArguments(const ListedArguments &) = delete;
  ListedArguments &operator=(const ListedArguments &) = delete;
  ~ListedArguments() override { va_end(List); }

  // The analyser does not see that the constructor starts the list.
  // NOLINTBEGIN(clang-analyzer-security.VAList)
  uint64_t integer(Position, bool IsLong) override {
    return IsLong ? va_arg(List, uint64_t) : va_arg(List, uint32_t);
  }
  long double real(Position, bool IsLong) override {
    return IsLong ? va_arg(List, long double) : va_arg(List, double);
  }
  std::string text(Position, int Limit) override {
    const char *Start = va_arg(List, const char *);
    return Start ? std::string(Start, strnlen(Start, Limit)) : "(null)";
  }
  // NOLINTEND(clang-analyzer-security.VAList)

private:
  std::va_list List;
};

} // namespace

static constexpr std::string_view Digits = "0123456789";

/// Stores only what differs, since the host may be using `To` as well.
static void copyState(const std::ostream &From, std::ostream &To) {
  if (To.flags() != From.flags())
    To.flags(From.flags());
  if (To.precision() != From.precision())
    To.precision(From.precision());
  if (To.width() != From.width())
    To.width(From.width());
  if (To.fill() != From.fill())
    To.fill(From.fill());
}

std::string_view Printer::takeAnyOf(std::string_view Characters) {
  const std::string_view Taken =
      Rest.substr(0, Rest.find_first_not_of(Characters));
  Rest.remove_prefix(Taken.size());
  return Taken;
}

bool Printer::take(char Character) {
  if (!Rest.starts_with(Character))
    return false;
  Rest.remove_prefix(1);
  return true;
}

/// The index that a leading "n$" names.
std::optional<size_t> Printer::takePosition() {
  size_t Position = 0;
  const char *End = Rest.data() + Rest.size();
  const char *Stop = std::from_chars(Rest.data(), End, Position).ptr;
  if (!Position || Stop == End || *Stop != '$')
    return std::nullopt;
  Rest = {Stop + 1, End};
  return Position - 1;
}

/// The flags, width and precision, with a number for each star.
std::string Printer::takeLayout() {
  std::string Layout(takeAnyOf("-+ #0'I"));
  if (take('*'))
    Layout += std::to_string(starArgument());
  else
    Layout += takeAnyOf(Digits);
  Precision = -1;
  if (!take('.'))
    return Layout;
  if (take('*')) {
    Precision = starArgument();
  } else {
    const std::string_view Written = takeAnyOf(Digits);
    Precision = 0;
    std::from_chars(Written.data(), Written.data() + Written.size(), Precision);
  }
  return Precision < 0 ? Layout : Layout + "." + std::to_string(Precision);
}

void Printer::printConversion() {
  const std::optional<size_t> At = takePosition();
  const std::string Start = takeLayout().insert(0, 1, '%');
  const std::string_view Length = takeAnyOf("hljztLqZ");
  const char Kind = Rest.empty() ? '%' : Rest[0];
  take(Kind);
  const auto IsOneOf = [&](std::string_view Kinds) {
    return Kinds.find(Kind) != std::string_view::npos;
  };
  const auto Print = [&](std::string_view Modifier, auto Value) {
    const std::string Format = Start + std::string(Modifier) + Kind;
    char *Result = nullptr;
    const int Size = asprintf(&Result, Format.c_str(), Value);
    if (Size < 0)
      return;
    put({Result, static_cast<size_t>(Size)});
    std::free(Result);
  };
  // In a C++ stream, a conversion says only which type is inserted.
  const bool Inserts = IsError || cxxStreamOf(To);
  const bool IsLong = !Length.empty() && Length[0] != 'h';

  if (Kind == '%') {
    put("%");
  } else if (IsOneOf("cC")) {
    Print(Length, static_cast<int>(Arguments.integer(At, false)));
  } else if (IsOneOf("diouxXbB")) {
    const uint64_t Value = Arguments.integer(At, IsLong);
    if (!Inserts && IsLong)
      Print("ll", Value);
    else if (!Inserts)
      Print(Length, static_cast<int>(Value));
    else if (Kind == 'u')
      *Text << (IsLong ? Value : static_cast<uint32_t>(Value));
    else if (IsLong)
      *Text << static_cast<int64_t>(Value);
    else if (Length.empty())
      *Text << static_cast<int32_t>(Value);
    else
      *Text << static_cast<int16_t>(Value);
  } else if (IsOneOf("fFeEgGaA")) {
    const long double Value = Arguments.real(At, Length == "L");
    const auto Put = [&](std::string_view Modifier, auto Real) {
      if (Inserts && Kind == 'g')
        *Text << Real;
      else
        Print(Modifier, Real);
    };
    Length == "L" ? Put("L", Value) : Put("", static_cast<double>(Value));
  } else if (Kind == 'p') {
    const void *Address = toPointer(Arguments.integer(At, true));
    Inserts ? void(*Text << Address) : Print("", Address);
  } else if (Kind == 's') {
    Print("", Arguments.text(At, Precision).c_str());
  } else {
    throw Error(std::string("printf on a device has no conversion '%") + Kind +
                "'");
  }
}

void Printer::finishStretch(bool Flushes) {
  if (IsError)
    return;
  if (!Text)
    return deliver(Output, To, Unstreamed, Flushes);
  deliver(Output, To, Text->view(), Flushes);
  Text->str("");
  if (std::ostream *Real = cxxStreamOf(To))
    copyState(*Text, *Real);
}

/// Null if the name is not among them.
template <typename Value, size_t Count>
static const Value *
lookUp(const std::pair<std::string_view, Value> (&Table)[Count],
       std::string_view Name) {
  for (const auto &[Key, Each] : Table)
    if (Key == Name)
      return &Each;
  return nullptr;
}

static constexpr std::pair<std::string_view, Outlet> Outlets[] = {
    {"stdout", Outlet::Stdout},
    {"stderr", Outlet::Stderr},
    {"cout", Outlet::Cout},
    {"cerr", Outlet::Cerr},
    {"clog", Outlet::Clog}};

static constexpr std::pair<std::string_view,
                           std::ios_base &(*)(std::ios_base &)>
    Manipulators[] = {{"boolalpha", std::boolalpha},
                      {"noboolalpha", std::noboolalpha},
                      {"showbase", std::showbase},
                      {"noshowbase", std::noshowbase},
                      {"showpoint", std::showpoint},
                      {"noshowpoint", std::noshowpoint},
                      {"showpos", std::showpos},
                      {"noshowpos", std::noshowpos},
                      {"uppercase", std::uppercase},
                      {"nouppercase", std::nouppercase},
                      {"unitbuf", std::unitbuf},
                      {"nounitbuf", std::nounitbuf},
                      {"internal", std::internal},
                      {"left", std::left},
                      {"right", std::right},
                      {"dec", std::dec},
                      {"hex", std::hex},
                      {"oct", std::oct},
                      {"fixed", std::fixed},
                      {"scientific", std::scientific},
                      {"hexfloat", std::hexfloat},
                      {"defaultfloat", std::defaultfloat}};

/// The conversions that are left stand for a thunk and its variables.
void Printer::takeThunk() {
  while (take('%')) {
    Slot Next{};
    if (takeAnyOf("Lglup") == "Lg")
      Next.Extended = Arguments.real({}, true);
    else
      Next.Word = Arguments.integer({}, true);
    if (Thunk)
      Slots.push_back(Next);
    else
      Thunk = toPointer<void(Slot *)>(Next.Word);
  }
}

void Printer::obey(std::string_view Directive, int Value) {
  if (!Text)
    startStream() << Unstreamed;
  if (const auto *Manipulator = lookUp(Manipulators, Directive)) {
    *Text << *Manipulator;
  } else if (const Outlet *Named = lookUp(Outlets, Directive)) {
    finishStretch();
    To = *Named;
    Text->width(0);
    if (const std::ostream *Real = cxxStreamOf(To)) {
      copyState(*Real, *Text);
      Text->imbue(Real->getloc());
    }
  } else if (Directive == "exit" || Directive == "_Exit") {
    finishStretch();
    throw ProgramExit(Value, Directive == "_Exit");
  } else if (Directive == "error") {
    finishStretch();
    IsError = true;
    startStream();
  } else if (Directive == "throw") {
    takeThunk();
  } else if (Directive == "flush") {
    finishStretch(/*Flushes=*/true);
  } else if (Directive == "bool") {
    *Text << (Value != 0);
  } else if (Directive == "setw") {
    Text->width(Value);
  } else if (Directive == "setprecision") {
    Text->precision(Value);
  } else if (Directive == "setfill") {
    Text->fill(static_cast<char>(Value));
  }
}

void Printer::print() {
  while (!Rest.empty()) {
    // What stands between two conversions is one insertion.
    std::string Plain;
    for (; !Rest.empty() && (Rest[0] != '%' || Rest.starts_with("%%"));
         Rest.remove_prefix(Rest[0] == '%' ? 2 : 1))
      Plain += Rest[0];
    if (!Plain.empty())
      put(Plain);
    if (!take('%'))
      break;
    if (!take('{')) {
      printConversion();
      continue;
    }
    const int Value = take('*') ? starArgument() : 0;
    const std::string_view Directive = Rest.substr(0, Rest.find('}'));
    Rest.remove_prefix(std::min(Directive.size() + 1, Rest.size()));
    obey(Directive, Value);
  }
  finishStretch();
}

void Printer::raiseError() {
  if (!IsError)
    return;
  if (Thunk) {
    // The author's statements may print, and do so after what is held.
    releaseHeldOutput();
    try {
      Thunk(Slots.data());
    } catch (...) {
      *Text << textOfCurrentException();
    }
  }
  throw LocatedError(Text->str());
}

void printFormat(std::string_view Format, FormatArguments &Arguments,
                 std::FILE *Output) {
  // It guards the state of the C++ streams, and keeps a message in one piece.
  static std::mutex Turn;
  Printer Whole(Format, Arguments, Output);
  {
    const std::scoped_lock Guard(Turn);
    Whole.print();
  }
  Whole.raiseError();
}

void printFormat(std::string_view Format, std::va_list Arguments,
                 std::FILE *Output) {
  ListedArguments Listed(Arguments);
  printFormat(Format, Listed, Output);
}

} // namespace offloadcc::runtime
