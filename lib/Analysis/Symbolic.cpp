#include "offloadcc/Analysis/Symbolic.h"
#include "offloadcc/IR/Walk.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// Past these a value is no index that anyone wrote, and is given up.
constexpr size_t MaxTerms = 24, MaxDegree = 5, MaxGuards = 24;

Symbolic::Symbolic(int64_t Constant) : Known(Constant != INT64_MIN) {
  if (Known && Constant != 0)
    Terms[{}] = Constant;
}

Symbolic Symbolic::symbol(unsigned Number) {
  Symbolic Result = 0;
  Result.Terms[{Number}] = 1;
  return Result;
}

std::optional<int64_t> Symbolic::constant() const {
  if (!Known || Terms.size() > 1)
    return std::nullopt;
  if (Terms.empty())
    return 0;
  if (!Terms.begin()->first.empty())
    return std::nullopt;
  return Terms.begin()->second;
}

Symbolic Symbolic::provided(const Symbolic &Other) const {
  if (!Known || !Other)
    return {};
  Symbolic Result = *this;
  Result.Guards.insert(Other.Guards.begin(), Other.Guards.end());
  return Result.Guards.size() > MaxGuards ? Symbolic() : Result;
}

static bool addTerm(Polynomial &Terms, const std::vector<unsigned> &Product,
                    int64_t Coefficient) {
  int64_t &Sum = Terms[Product];
  if (AddOverflow(Sum, Coefficient, Sum) || Sum == INT64_MIN)
    return false;
  if (Sum == 0)
    Terms.erase(Product);
  return Terms.size() <= MaxTerms && Product.size() <= MaxDegree;
}

Symbolic Symbolic::operator+(const Symbolic &Other) const {
  Symbolic Sum = provided(Other);
  for (const auto &[Product, Coefficient] : Other.Terms)
    if (!Sum || !addTerm(Sum.Terms, Product, Coefficient))
      return {};
  return Sum;
}

Symbolic Symbolic::operator*(const Symbolic &Other) const {
  Symbolic Result = provided(Other);
  if (!Result)
    return {};
  Result.Terms.clear();
  for (const auto &[Left, First] : Terms)
    for (const auto &[Right, Second] : Other.Terms) {
      std::vector<unsigned> Product;
      std::ranges::merge(Left, Right, std::back_inserter(Product));
      int64_t Coefficient = 0;
      if (MulOverflow(First, Second, Coefficient) ||
          !addTerm(Result.Terms, Product, Coefficient))
        return {};
    }
  return Result;
}

std::pair<Symbolic, Symbolic> Symbolic::linearIn(unsigned Number) const {
  Symbolic Factor = Symbolic(0).provided(*this), Rest = Factor;
  for (const auto &[Product, Coefficient] : Terms) {
    std::vector<unsigned> Others = Product;
    size_t Power = std::erase(Others, Number);
    if (Power > 1)
      return {};
    (Power ? Factor : Rest).Terms[Others] = Coefficient;
  }
  return {Factor, Rest};
}

bool Symbolic::falls() const {
  return !Terms.empty() &&
         all_of(Terms, [](const auto &Term) { return Term.second < 0; });
}

/// The term of the highest degree, of which there must be one.
static const Polynomial::value_type &leading(const Polynomial &Terms) {
  return *max_element(Terms, [](const auto &A, const auto &Other) {
    return A.first.size() < Other.first.size();
  });
}

bool Symbolic::isFinerThan(const Symbolic &Other) const {
  auto Rank = [](const Polynomial &Of) {
    return std::pair(leading(Of).first.size(), std::abs(leading(Of).second));
  };
  return !Other.Terms.empty() &&
         (Terms.empty() || Rank(Terms) < Rank(Other.Terms));
}

std::pair<Symbolic, Symbolic>
Symbolic::dividedBy(const Symbolic &Divisor) const {
  Symbolic Quotient = Symbolic(0).provided(*this).provided(Divisor),
           Left = *this, Remainder = Quotient;
  while (Left && !Left.Terms.empty() && !Divisor.Terms.empty()) {
    auto [Product, Coefficient] = leading(Left.Terms);
    const auto &[Under, By] = leading(Divisor.Terms);
    Symbolic Part = 0;
    if (std::ranges::includes(Product, Under) && Coefficient / By != 0) {
      std::vector<unsigned> Others;
      std::ranges::set_difference(Product, Under, std::back_inserter(Others));
      Part.Terms[Others] = Coefficient / By;
      Quotient = Quotient + Part;
      Left = Left - (Part * Divisor);
    } else {
      Part.Terms[Product] = Coefficient;
      Remainder = Remainder + Part;
      Left = Left - Part;
    }
  }
  return {Quotient.provided(Left), Remainder + Left};
}

bool isAtMost(const Symbolic &Low, const Symbolic &High) {
  return (High - Low).constant().value_or(-1) >= 0;
}

Symbolic Symbols::argument(Variable *V) { return invariant(B.use(V), V->Name); }

Symbolic Symbols::invariant(const Expr *Value, const Twine &Text) {
  for (auto [Old, Number] : Invariants)
    if (sameExpr(Old, Value))
      return Symbolic::symbol(Number);
  Invariants.emplace_back(Value, All.size());
  All.push_back({B.cast(Value, B.Types.i64()), Text.str()});
  if (const Type *Ty = Value->Ty; Ty->Bits < 64) {
    All.back().Low = Ty->Signed ? minIntN(Ty->Bits) : 0;
    All.back().High = maxIntN(Ty->Bits + !Ty->Signed);
  }
  return Symbolic::symbol(All.size() - 1);
}

Symbolic Symbols::variable(const Symbolic &Low, const Symbolic &High,
                           bool Counts) {
  All.push_back({nullptr, "#" + std::to_string(All.size()), Low, High, Counts});
  return Symbolic::symbol(All.size() - 1);
}

Symbolic Symbols::index(const Symbolic &Low, const Symbolic &High) {
  return variable(Low, High).provided(Low).provided(High);
}

Symbolic Symbols::derived(Intrinsic Id, const Symbolic &A,
                          const Symbolic &Other) {
  if (!A || !Other || innermost(A) || innermost(Other))
    return {};
  Symbolic &Result = Derived[{Id, A.Terms, Other.Terms}];
  if (!Result) {
    // Each use of a symbol is spelled out in full, so nesting multiplies.
    constexpr size_t LongestText = 300;
    std::string Text = infoOf(Id).Spelling.split('_').second.str() + "(" +
                       describe(A.Terms) + ", " + describe(Other.Terms) + ")";
    if (Text.size() > LongestText)
      return {};
    Result = Symbolic::symbol(All.size());
    All.push_back({call(Id, emit(A.Terms), emit(Other.Terms)), Text});
  }
  return Result.provided(A).provided(Other);
}

Symbolic Symbols::extreme(bool Greatest, const Symbolic &A,
                          const Symbolic &Other) {
  if (!A || !Other)
    return {};
  if (Symbolic Excess = A - Other; !innermost(Excess))
    if (bool Above = isEvident(Excess); Above || isEvident(Excess * -1))
      return Above == Greatest ? A.provided(Other) : Other.provided(A);
  if (innermost(A) || innermost(Other)) {
    // One that clamps an index to a limit is all the bound that is needed.
    const Symbolic &Limit = innermost(A) ? Other : A;
    auto Bound = [&](bool Upper) {
      return Upper != Greatest && !innermost(Limit)
                 ? Limit.provided(A).provided(Other)
                 : extreme(Greatest, bound(Upper, A), bound(Upper, Other));
    };
    return index(Bound(false), Bound(true));
  }
  // What both have is spelled out once.
  Symbolic Common = 0;
  std::ranges::set_intersection(
      A.Terms, Other.Terms, std::inserter(Common.Terms, Common.Terms.end()));
  return Common + derived(Greatest ? Intrinsic::BoundMax : Intrinsic::BoundMin,
                          A - Common, Other - Common);
}

Symbolic Symbols::quotient(const Symbolic &Dividend, const Symbolic &Divisor) {
  Symbolic Valid = notNegative(Dividend).provided(notNegative(Divisor - 1));
  if (!Valid || innermost(Divisor))
    return {};
  std::optional<int64_t> Top = Dividend.constant(), Bottom = Divisor.constant();
  if (Top && Bottom)
    return Valid + (*Top / *Bottom);
  if (Bottom == 1)
    return Valid + Dividend;
  if (!innermost(Dividend))
    return Valid + derived(Intrinsic::BoundQuotient, Dividend, Divisor);
  return Valid + divide(Dividend, Divisor).Quotient;
}

Symbolic Symbols::remainder(const Symbolic &Dividend, const Symbolic &Divisor) {
  Symbolic Quotient = quotient(Dividend, Divisor);
  if (!Quotient || !innermost(Dividend) || Divisor.constant() == 1)
    return Dividend - (Divisor * Quotient);
  return divide(Dividend, Divisor).Remainder.provided(Quotient);
}

Symbols::Division Symbols::divide(const Symbolic &Dividend,
                                  const Symbolic &Divisor) {
  for (const Division &Old : reverse(Divisions))
    if (Old.Dividend.Terms == Dividend.Terms &&
        Old.Divisor.Terms == Divisor.Terms)
      return Old;
  // Its bounds serve all later places too.
  SaveAndRestore Anywhere(Facts, {});
  Symbolic Greatest = quotient(bound(true, Dividend), Divisor);
  return Divisions.emplace_back(
      Division{Dividend, Divisor, index(0, Greatest), index(0, Divisor - 1)});
}

Symbolic Symbols::recombined(Symbolic Value) const {
  for (const Division &Each : reverse(Divisions)) {
    std::optional<unsigned> Quotient = innermost(Each.Quotient),
                            Remainder = innermost(Each.Remainder);
    if (!Value || !Quotient || !Remainder || innermost(Value) < Remainder)
      continue;
    Symbolic Factor = Value.linearIn(*Remainder).first;
    if (Factor && !Factor.Terms.empty() &&
        (Value.linearIn(*Quotient).first - (Factor * Each.Divisor))
                .constant() == 0)
      Value = Value + (Factor * (Each.Dividend - Each.Remainder -
                                 (Each.Quotient * Each.Divisor)));
  }
  return Value;
}

Symbolic Symbols::inDigits(const Symbolic &Value, unsigned Index,
                           std::vector<unsigned> &Digits) const {
  for (const Division &Each : Divisions) {
    std::optional<unsigned> Quotient = innermost(Each.Quotient),
                            Remainder = innermost(Each.Remainder);
    Symbolic Shift = Each.Dividend - Symbolic::symbol(Index);
    if (!Quotient || !Remainder || !Shift || innermost(Shift))
      continue;
    std::vector<unsigned> Own;
    Symbolic Whole = inDigits(Value, *Quotient, Own) * Each.Divisor;
    Whole = Whole + inDigits(Value, *Remainder, Own) - Shift;
    if (any_of(Own, [&](unsigned Digit) { return Value.holds(Digit); })) {
      append_range(Digits, Own);
      return Whole;
    }
  }
  Digits.push_back(Index);
  return Symbolic::symbol(Index);
}

std::optional<unsigned> Symbols::innermost(const Symbolic &Value) const {
  std::optional<std::pair<bool, unsigned>> Latest;
  for (const auto &Term : Value.Terms)
    for (unsigned Number : Term.first)
      if (!All[Number].Value)
        Latest = std::max(Latest, {{All[Number].Counts, Number}});
  return Latest ? std::optional(Latest->second) : std::nullopt;
}

/// What a fact makes of `Times * Index`, where `Times` is not negative.
Symbolic Symbols::boundBy(const Symbolic &Fact, unsigned Index,
                          const Symbolic &Times, bool Upper) {
  auto [Scale, Limit] = Fact.linearIn(Index);
  if (!Scale || innermost(Scale) || Scale.falls() != Upper)
    return {};
  // From here on, `Scale * Index * Sign <= Limit`.
  int64_t Sign = Upper ? 1 : -1;
  Scale = Scale * -Sign;
  Symbolic Valid = notNegative(Scale - 1);
  auto [Whole, Odd] = Limit.dividedBy(Scale);
  if (Odd.constant() && (Scale.constant() || Odd.constant() == 0))
    return Valid + (Times * (Whole - (Odd.constant() < 0 ? 1 : 0)) * Sign);
  auto [Multiple, Left] = Times.dividedBy(Scale);
  // Rounding down matters to a loop's stride. The quotient stops at -1.
  if (!innermost(Limit) &&
      ((Upper && Scale.constant()) || Left.constant() != 0))
    return Valid + (Times * Sign *
                    (derived(Intrinsic::BoundQuotient,
                             extreme(true, Limit + Scale, 0), Scale) -
                     1));
  return Left.constant() == 0 ? Valid + (Multiple * Limit * Sign) : Symbolic();
}

Symbolic Symbols::bound(bool Upper, const Symbolic &Value) {
  // Each fact that is tried doubles the work that is left.
  constexpr unsigned MaxTries = 200;
  std::optional<unsigned> Number = innermost(Value);
  if (!Number)
    return Value;
  Tried = Depth == 0 ? 0 : Tried;
  SaveAndRestore Deeper(Depth, Depth + 1);
  auto [Factor, Rest] = Value.linearIn(*Number);
  int64_t Sign = Factor.falls() ? -1 : 1;
  bool High = Upper == (Sign > 0);
  Symbolic Own = High ? All[*Number].High : All[*Number].Low;
  Symbolic Best = bound(Upper, Rest + (Factor * Own));
  for (const Symbolic &Fact : Facts) {
    if (innermost(Fact) != Number || ++Tried > MaxTries)
      continue;
    Symbolic Other = bound(
        Upper, Rest + (boundBy(Fact, *Number, Factor * Sign, High) * Sign));
    if (Symbolic Both = extreme(!Upper, Best, Other); Both || !Best)
      Best = Best ? Both : Other;
  }
  return Best + notNegative(Factor * Sign);
}

bool Symbols::isEvident(const Symbolic &Value) const {
  auto ByTypes = [&](const Symbolic &Sum) {
    APInt Least(128, 0);
    for (const auto &[Product, Coefficient] : Sum.Terms) {
      std::optional<int64_t> Worst = 1;
      if (Product.size() == 1)
        Worst = (Coefficient > 0 ? All[Product[0]].Low : All[Product[0]].High)
                    .constant();
      if (Product.size() > 1 || !Worst)
        return false;
      Least += APInt(128, Coefficient, true) * APInt(128, *Worst, true);
    }
    return Sum && Least.isNonNegative();
  };
  return ByTypes(Value) || any_of(Given, [&](const Symbolic &Known) {
           auto [Times, Left] = Value.dividedBy(Known);
           return Times.constant() > 0 && ByTypes(Left);
         });
}

Symbolic Symbols::notNegative(const Symbolic &Value) {
  Symbolic Least = bound(false, Value);
  if (!Least || isEvident((Least * -1) - 1))
    return {};
  Symbolic Zero = Symbolic(0).provided(Least);
  if (!isEvident(Least))
    Zero.Guards.insert(Least.Terms);
  return Zero;
}

Symbolic Symbols::fitted(const Symbolic &Value, const Type *Ty) {
  if (!Value || Ty->Bits >= 64)
    return Ty->Bits == 64 ? Value : Symbolic();
  int64_t Least = Ty->Signed ? minIntN(Ty->Bits) : 0,
          Most = maxIntN(Ty->Signed ? Ty->Bits : Ty->Bits + 1);
  return Value + notNegative(Value - Least) +
         notNegative(Symbolic(Most) - Value);
}

const Expr *Symbols::call(Intrinsic Id, const Expr *A,
                          const Expr *Other) const {
  return B.intrinsic(Id, B.Types.i64(), {A, Other});
}

const Expr *Symbols::emit(const Polynomial &Terms) const {
  const Expr *Sum = nullptr;
  for (const auto &[Product, Coefficient] : reverse(Terms)) {
    const Expr *Term =
        Coefficient == 1 && !Product.empty() ? nullptr : B.i64(Coefficient);
    for (unsigned Number : Product)
      Term = Term ? call(Intrinsic::BoundProduct, Term, All[Number].Value)
                  : All[Number].Value;
    Sum = Sum ? call(Intrinsic::BoundSum, Sum, Term) : Term;
  }
  return Sum ? Sum : B.i64(0);
}

const Expr *Symbols::emit(const Symbolic &Value) const {
  if (!Value)
    return B.intrinsicValue(Intrinsic::Unbounded, B.Types.i64());
  const Expr *Result = emit(Value.Terms);
  for (const Polynomial &Guard : Value.Guards)
    Result = call(Intrinsic::BoundGuarded, Result, emit(Guard));
  return Result;
}

std::string Symbols::describe(const Polynomial &Terms) const {
  std::string Text;
  for (const auto &[Product, Coefficient] : reverse(Terms)) {
    if (!Text.empty())
      Text += Coefficient < 0 ? " - " : " + ";
    else if (Coefficient < 0)
      Text += "-";
    bool Shown = std::abs(Coefficient) != 1 || Product.empty();
    if (Shown)
      Text += std::to_string(std::abs(Coefficient));
    for (unsigned Number : Product)
      Text += (std::exchange(Shown, true) ? " * " : "") + All[Number].Text;
  }
  return Text.empty() ? "0" : Text;
}

} // namespace offloadcc
