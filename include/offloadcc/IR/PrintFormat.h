#ifndef OFFLOADCC_IR_PRINTFORMAT_H
#define OFFLOADCC_IR_PRINTFORMAT_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace offloadcc {

/// A part of a printf format that takes one argument. It points into the
/// format.
struct Conversion {
  char Letter;            ///< `*` for a width or precision, `?` if malformed.
  llvm::StringRef Length; ///< Such as `ll`.
  llvm::StringRef Precision; ///< What follows the dot.

  /// The precision as a number, or -1.
  int64_t limit() const {
    int64_t Value = 0;
    return Precision.getAsInteger(10, Value) ? -1 : Value;
  }
};

/// Visits the plain text and the conversions of a format, in their order.
inline void forEachPart(llvm::StringRef Format,
                        llvm::function_ref<void(llvm::StringRef)> Plain,
                        llvm::function_ref<void(const Conversion &)> Converts) {
  while (!Format.empty()) {
    size_t Next = Format.find('%');
    bool IsDoubled = Format.substr(Next).starts_with("%%");
    Plain(Format.take_front(IsDoubled ? Next + 1 : Next));
    Format = Format.substr(Next).substr(IsDoubled ? 2 : 1);
    if (IsDoubled || Next == llvm::StringRef::npos)
      continue;
    bool IsDirective = Format.consume_front("{");
    llvm::StringRef Rest = IsDirective ? Format.substr(Format.find('}'))
                                       : Format.ltrim("-+ #0123456789.*'");
    llvm::StringRef Flags = Format.drop_back(Rest.size());
    for (size_t Stars = Flags.count('*'); Stars != 0; --Stars)
      Converts({'*', "", ""});
    Format = Rest.ltrim("hljztLq");
    if (!IsDirective)
      Converts({Format.empty() ? '?' : Format.front(),
                Rest.drop_back(Format.size()), Flags.split('.').second});
    Format = Format.substr(1);
  }
}

inline std::vector<Conversion> conversionsOf(llvm::StringRef Format) {
  std::vector<Conversion> Found;
  forEachPart(
      Format, [](llvm::StringRef) {},
      [&](const Conversion &C) { Found.push_back(C); });
  return Found;
}

/// Whether a format has a directive, such as `%{cerr}`, that starts like this.
inline bool hasDirective(llvm::StringRef Format, llvm::StringRef Start = "") {
  for (; !(Format = Format.substr(Format.find('%'))).empty();
       Format = Format.substr(2))
    if (Format.starts_with("%{") && Format.substr(2).starts_with(Start))
      return true;
  return false;
}

/// Whether the run ends once it is printed. A `fail` follows it all the same.
inline bool isLastWords(llvm::StringRef Format) {
  return hasDirective(Format, "*exit}") || hasDirective(Format, "*_Exit}") ||
         hasDirective(Format, "error}");
}

/// Whether it throws an exception once it is printed, which only a CPU can.
inline bool throwsOnCpu(llvm::StringRef Format) {
  return hasDirective(Format, "throw");
}

/// How the format of an exception's message starts. The `fail` after it has the
/// same text, without the values.
constexpr llvm::StringLiteral ThrownStart = "%{stdout}%{error}";

/// The format that prints this text.
inline std::string formatOf(llvm::StringRef Text) {
  std::string Format;
  for (char C : Text)
    Format.append(C == '%' ? 2 : 1, C);
  return Format;
}

/// Whether a GPU's own printf can take it. OpenCL's prints only literal
/// strings.
inline bool printsPortably(llvm::StringRef Format) {
  return !hasDirective(Format) &&
         llvm::none_of(conversionsOf(Format), [](const Conversion &C) {
           return llvm::StringRef("s*p").contains(C.Letter);
         });
}

} // namespace offloadcc

#endif
