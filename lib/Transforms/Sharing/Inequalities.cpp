#include "Inequalities.h"
#include "llvm/Analysis/ConstraintSystem.h"
#include <numeric>

using namespace llvm;

namespace offloadcc {

void Inequalities::add(const Symbolic &Ours, const Symbolic &Theirs) {
  if (!Ours || !Theirs)
    return;
  SmallVector<int64_t, 8> Row(1);
  for (auto [IsTheirs, Value] : enumerate(std::array{&Ours, &Theirs}))
    for (const auto &[Product, Coefficient] : Value->Terms) {
      if (!isInt<48>(Coefficient))
        return;
      bool IsOwn = IsTheirs && any_of(Product, [&](unsigned Number) {
                     return Sums.isIndex(Number);
                   });
      size_t Column =
          Columns.try_emplace({Product, IsOwn}, Columns.size()).first->second;
      Row.resize(Columns.size());
      // LLVM's form is `Row[1] * x + Row[2] * y + ... <= Row[0]`.
      Row[Column] += Column == 0 ? Coefficient : -Coefficient;
    }
  // Its solver takes no account of their being integers.
  int64_t Unit = 0;
  for (int64_t Coefficient : drop_begin(Row))
    Unit = std::gcd(Unit, Coefficient);
  for (int64_t &Coefficient : Row)
    Coefficient = divideFloorSigned(Coefficient, std::max<int64_t>(Unit, 1));
  Rows.push_back(std::move(Row));
  Valid = Valid.provided(Ours).provided(Theirs);
}

void Inequalities::addPlace(bool IsTheirs, const Touch &T) {
  std::vector<Symbolic> Known = T.Facts;
  std::set<unsigned> Indices;
  for (const Symbolic &Value :
       concat<const Symbolic>(Known, ArrayRef(T.Offset)))
    for (const auto &Each : Value.Terms)
      for (unsigned Number : Each.first)
        if (Sums.isIndex(Number))
          Indices.insert(Number);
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
  ConstraintSystem Solver;
  for (SmallVector<int64_t, 8> Row : Rows) {
    Row.resize(Columns.size());
    if (!Solver.addVariableRowFill(Row) && Row[0] < 0)
      return false;
  }
  return Solver.mayHaveSolution();
}

} // namespace offloadcc
