#include "Names.h"
#include "offloadcc/IR/Math.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

/// Such as `uint8_t` and `f64x4`.
static bool isLikeOurType(StringRef Name) {
  if (Name.ends_with("_t"))
    return Name.starts_with("int") || Name.starts_with("uint");
  auto [Bits, Lanes] = Name.drop_front().split('x');
  return StringRef("iuf").contains(Name.front()) && !Bits.empty() &&
         !Lanes.empty() && all_of(Bits, isDigit) && all_of(Lanes, isDigit);
}

static bool isReservedEverywhere(StringRef Name) {
  constexpr StringLiteral List =
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
      "char char8_t char16_t char32_t class co_await co_return co_yield compl "
      "concept const const_cast consteval constexpr constinit continue "
      "decltype default delete do double dynamic_cast else enum explicit "
      "export extern false float for friend goto if inline int long mutable "
      "namespace new noexcept not not_eq nullptr operator or or_eq private "
      "protected public register reinterpret_cast requires restrict return "
      "short signed sizeof static static_assert static_cast struct switch "
      "template this thread_local throw true try typedef typeid typename "
      "typeof typeof_unqual union unsigned using virtual void volatile wchar_t "
      "while xor xor_eq main printf memcpy memmove memset memcmp bcmp fflush "
      "dprintf sincos sincosf assert errno linux unix i386 defined";
  static const StringSet<> Words(from_range, split(List, ' '));
  // Capitals are for macros, and so is a last underscore in our own.
  bool LikeMacro = Name.size() > 2 && Name.upper() == Name;
  return Words.contains(Name) || LikeMacro || Name.ends_with("_") ||
         isMathFunction(Name) ||
         ((Name.ends_with("f") || Name.ends_with("l")) &&
          isMathFunction(Name.drop_back())) ||
         isLikeOurType(Name) || Name.starts_with("omp_");
}

std::string Names::legal(StringRef Wanted) const {
  std::string Name;
  for (char C : Wanted)
    Name += isAlnum(C) || C == '_' ? std::string(1, C)
                                   : "x" + toHex(StringRef(&C, 1), true);
  StringRef Given = Name;
  bool OfImplementation =
      Given.starts_with("__") || Given.starts_with("_cl") ||
      (Given.size() > 1 && Given[0] == '_' && isUpper(Given[1]));
  if (OfImplementation || Given.starts_with_insensitive("offloadcc_") ||
      Given.empty() || isReservedEverywhere(Given) ||
      (D.IsReserved && D.IsReserved(Given)))
    return "my_" + Given.trim('_').str();
  return Name;
}

std::string Names::global(StringRef Wanted) {
  std::string Stem = legal(Wanted), Name = Stem;
  while (!Taken.insert(Name).second)
    Name = legal(Stem + "_" + std::to_string(++Suffixes[Stem] + 1));
  return Name;
}

std::string Names::local(StringRef Wanted) {
  return Locals.emplace_back(global(Wanted), legal(Wanted)).first;
}

void Names::leaveScope(size_t Mark) {
  assert(Mark <= Locals.size() && "inner scopes end first");
  for (; Locals.size() > Mark; Locals.pop_back()) {
    auto &[Name, Stem] = Locals.back();
    Taken.erase(Name);
    if (Name != Stem)
      --Suffixes[Stem];
  }
}

} // namespace offloadcc
