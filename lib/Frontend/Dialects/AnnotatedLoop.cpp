#include "Dialects.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace offloadcc {
namespace {

using Words = ArrayRef<StringRef>;

StringRef textOf(Words Part) {
  return {Part.front().begin(),
          static_cast<size_t>(Part.back().end() - Part.front().begin())};
}

/// The position of the first of `Wanted` outside all brackets, or the size.
size_t findOutside(Words Part, Words Wanted) {
  int Depth = 0;
  for (auto [I, Word] : enumerate(Part)) {
    if (Depth == 0 && is_contained(Wanted, Word))
      return I;
    Depth += is_contained({"(", "[", "{"}, Word);
    Depth -= is_contained({")", "]", "}"}, Word);
  }
  return Part.size();
}

/// Takes what stands before `Separator`, and that too.
Words takeUntil(Words &Rest, StringRef Separator) {
  Words Part = Rest.take_front(findOutside(Rest, Separator));
  Rest = Rest.drop_front(std::min(Part.size() + 1, Rest.size()));
  return Part;
}

/// Whether Part is all of a comparison's operand, and the same at each step.
bool isBound(Words Part, StringRef Index) {
  auto Assigns = [](StringRef Word) {
    return is_contained({"++", "--", "<<=", ">>="}, Word) ||
           (Word.ends_with("=") &&
            !is_contained({"==", "!=", "<=", ">="}, Word));
  };
  return !Part.empty() && !is_contained(Part, Index) &&
         none_of(Part, Assigns) &&
         findOutside(Part, {"&&", "||", "and", "or", "?", ",", "==", "!=", "&",
                            "|", "^"}) == Part.size();
}

struct Step {
  bool Adds;
  StringRef Size;
};

std::optional<Step> readStep(Words Part, StringRef Index) {
  if (Part.size() == 2 && is_contained(Part, Index) &&
      (is_contained(Part, "++") || is_contained(Part, "--")))
    return Step{is_contained(Part, "++"), "1"};
  if (Part.size() < 3 || Part[0] != Index)
    return std::nullopt;
  if (Part.size() == 5 && Part[1] == "=" && Part[2] == Index &&
      is_contained({"+", "-"}, Part[3]) && Part[4] != Index)
    return Step{Part[3] == "+", Part[4]};
  if (is_contained({"+=", "-="}, Part[1]) && isBound(Part.drop_front(2), Index))
    return Step{Part[1] == "+=", textOf(Part.drop_front(2))};
  return std::nullopt;
}

struct Test {
  /// With the index on its left.
  StringRef Operator, Bound;
};

std::optional<Test> readTest(Words Part, StringRef Index) {
  static const StringMap<StringRef> Mirrored = {
      {"<", ">"}, {"<=", ">="}, {">", "<"}, {">=", "<="}, {"!=", "!="}};
  if (Part.size() < 3)
    return std::nullopt;
  if (Part[0] == Index && Mirrored.contains(Part[1]) &&
      isBound(Part.drop_front(2), Index))
    return Test{Part[1], textOf(Part.drop_front(2))};
  if (StringRef Operator = Mirrored.lookup(Part.drop_back().back());
      Part.back() == Index && !Operator.empty() &&
      isBound(Part.drop_back(2), Index))
    return Test{Operator, textOf(Part.drop_back(2))};
  return std::nullopt;
}

} // namespace

std::optional<AnnotatedLoop> readAnnotatedLoop(Words Tokens, StringRef Index) {
  if (Tokens.size() < 3 || Tokens[1] != "(")
    return std::nullopt;
  size_t Close = 2 + findOutside(Tokens.drop_front(2), {")"});
  if (Close == Tokens.size())
    return std::nullopt;
  Words Rest = Tokens.slice(2, Close - 2);
  Words First = takeUntil(Rest, ";"), Declared = takeUntil(First, "=");
  std::optional<Test> Condition = readTest(takeUntil(Rest, ";"), Index);
  std::optional<Step> Advance = readStep(Rest, Index);
  if (Declared.empty() || Declared.back() != Index || !isBound(First, Index) ||
      !Condition || !Advance)
    return std::nullopt;
  // `i += step` may count down, but `i += 2` cannot.
  bool IsUnequal = Condition->Operator == "!=",
       Up = IsUnequal ? Advance->Adds : Condition->Operator.starts_with("<");
  if (IsUnequal ? Advance->Size != "1"
                : Up != Advance->Adds && all_of(Advance->Size, isDigit))
    return std::nullopt;

  bool HasBrace = Close + 1 < Tokens.size() && Tokens[Close + 1] == "{";
  AnnotatedLoop Loop{textOf(Tokens.take_front(Close + 1 + HasBrace))};
  bool IsOwn = Declared.size() > 1,
       Inclusive = is_contained({"<=", ">="}, Condition->Operator);
  std::string Type = IsOwn ? textOf(Declared.drop_back()).str()
                           : "__typeof__(" + Index.str() + ")";
  if (IsOwn && Type != "auto" && textOf(First) == "0" && Up &&
      Advance->Size == "1" && !Inclusive) {
    Loop.Start =
        formatv("__offloadcc_map({0},{1},__offloadcc_whole(({2}),ceil))", Type,
                Index, Condition->Bound);
    return Loop;
  }
  std::string Step = formatv("({0}(__INT64_TYPE__)({1}))",
                             Advance->Adds ? "" : "-", Advance->Size);
  Loop.Start = formatv(
      "__offloadcc_stepped_map({0},{1},({2}),{3},({4}),{5},({6}),{7},{8},{9})",
      Type, Index, textOf(First), Condition->Operator, Condition->Bound,
      Up != Inclusive ? "ceil" : "floor", Advance->Size, Step, Up ? 1 : -1,
      Inclusive ? 1 : 0);
  Loop.End =
      IsOwn ? "}}"
            : formatv("__offloadcc_step_past({0},{1})}}", Index, Step).str();
  return Loop;
}

} // namespace offloadcc
