#include "Inequalities.h"
#include "llvm/Analysis/ConstraintSystem.h"
#include <numeric>

using namespace llvm;

namespace offloadcc {

// LLVM's form of a row is `Row[1] * x + Row[2] * y + ... <= Row[0]`. Its solver
// takes no account of their being integers, so these two functions do.

static void tighten(MutableArrayRef<int64_t> Row) {
  int64_t Unit = 0;
  for (int64_t Coefficient : drop_begin(Row))
    Unit = std::gcd(Unit, Coefficient);
  for (int64_t &Coefficient : Row)
    Coefficient = divideFloorSigned(Coefficient, std::max<int64_t>(Unit, 1));
}

/// Removes an unknown that two opposite rows fix. Returns whether it could.
static bool substituteOne(MutableArrayRef<SmallVector<int64_t, 8>> Rows) {
  auto IsSmall = [](ArrayRef<int64_t> Row) {
    return all_of(drop_begin(Row), isInt<14>);
  };
  if (!all_of(Rows, IsSmall))
    return false;
  for (const SmallVector<int64_t, 8> &Row : Rows) {
    size_t Column = std::find(Row.begin() + 1, Row.end(), 1) - Row.begin();
    if (Column == Row.size() || !isInt<32>(Row[0]) ||
        !is_contained(Rows, ConstraintSystem::negateOrEqual(Row)))
      continue;
    SmallVector<int64_t, 8> Equation = Row;
    for (SmallVector<int64_t, 8> &Other : Rows) {
      int64_t Times = Other[Column];
      for (auto [Own, Less] : zip(Other, Equation))
        Own -= Times * Less;
      tighten(Other);
    }
    return true;
  }
  return false;
}

void Inequalities::add(const Symbolic &Ours, const Symbolic &Theirs) {
  if (!Ours || !Theirs)
    return;
  SmallVector<int64_t, 8> Row(1);
  for (auto [IsTheirs, Value] : enumerate(std::array{&Ours, &Theirs}))
    for (const auto &[Product, Coefficient] : Value->Terms) {
      if (!isInt<48>(Coefficient))
        return;
      bool IsOwn = IsTheirs && holdsIndex(Sums, Product);
      size_t Column =
          Columns.try_emplace({Product, IsOwn}, Columns.size()).first->second;
      Row.resize(Columns.size());
      Row[Column] += Column == 0 ? Coefficient : -Coefficient;
    }
  tighten(Row);
  Rows.push_back(std::move(Row));
  Valid = Valid.provided(Ours).provided(Theirs);
}

void Inequalities::addPlace(bool IsTheirs, const Touch &T,
                            ArrayRef<unsigned> Axes) {
  std::vector<Symbolic> Known = T.Facts;
  for (unsigned Axis : Axes) {
    std::vector<unsigned> Digits;
    Symbolic Zero =
        Sums.inDigits(T.Offset, Axis, Digits) - Symbolic::symbol(Axis);
    append_values(Known, Zero, Zero * -1);
  }
  std::set<unsigned> Indices;
  for (const Symbolic &Value :
       concat<const Symbolic>(Known, ArrayRef(T.Offset)))
    Indices.merge(indicesIn(Sums, Value));
  Sums.Facts.clear();
  for (unsigned Number : Indices) {
    Symbolic Index = Symbolic::symbol(Number);
    append_values(Known, Index - Sums.bound(false, Index),
                  Sums.bound(true, Index) - Index);
  }
  for (const Symbolic &Fact : Known)
    IsTheirs ? add(0, Fact) : add(Fact, 0);
}

bool Inequalities::mayHold() const {
  std::vector<SmallVector<int64_t, 8>> All = Rows;
  for (SmallVector<int64_t, 8> &Row : All)
    Row.resize(Columns.size());
  while (substituteOne(All))
    ;
  ConstraintSystem Solver;
  for (ArrayRef<int64_t> Row : All)
    if (!Solver.addVariableRowFill(Row) && Row[0] < 0)
      return false;
  return Solver.mayHaveSolution();
}

} // namespace offloadcc
