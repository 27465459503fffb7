// Special functions often have a case for each interval, all with the same
// polynomial and each with its own coefficients.

#include "Abstractions.h"

using namespace llvm;

namespace offloadcc {
namespace {

bool isTabulated(const Expr *E) {
  return E->isLiteral() && (E->Ty->isFloat() || E->Ty->isInt()) &&
         !E->Ty->isBool();
}

/// The code of a case, and apart from that its numbers.
struct CaseForm {
  explicit CaseForm(const Block &Body) {
    forEachStmt(Body, [&](const Stmt &S) {
      Fits &= is_contained({Stmt::Declare, Stmt::Assign, Stmt::Evaluate,
                            Stmt::Scope, Stmt::If, Stmt::Return, Stmt::Break},
                           S.K);
      if (S.Var)
        Own.try_emplace(S.Var, Own.size() + 1);
      add(S.K, S.Var ? S.Var->Ty : nullptr, S.Operands.size());
      for (const Block &Inner : S.Bodies)
        add(Inner.size());
      for (const Expr *Operand : S.Operands)
        forEachExpr(Operand, [&](const Expr *E) { addNode(E); });
    });
    const Block *Last = &Body;
    while (!Last->empty() && Last->back().K == Stmt::Scope)
      Last = &Last->back().Bodies[0];
    Fits &= !Last->empty() && Last->back().isJump();
  }

  void add(auto... Parts) { (Code.push_back(uint64_t(Parts)), ...); }

  void addNode(const Expr *E) {
    if (isTabulated(E)) {
      Numbers.push_back(E);
      return add(Op::Zero, E->Ty);
    }
    // Scalar code finds the library's routine for lanes by the place of a call.
    Fits &= !is_contained({Op::Native, Op::NativeValue, Op::AtomicAdd}, E->K) &&
            (E->K != Op::Math || !(flagsOf(E->Math) & InLibmvec));
    add(E->K, E->Ty, E->Operands.size(), Own.lookup(E->Var),
        Own.contains(E->Var) ? nullptr : E->Var, E->Object, E->Callee,
        E->Member, E->Math, E->Volatile, E->Name.data(),
        E->asInt().value_or(0));
  }

  std::vector<uint64_t> Code;
  SmallVector<const Expr *> Numbers;
  DenseMap<const Variable *, uint64_t> Own;
  /// It ends in a jump, and any of its numbers may come from memory.
  bool Fits = true;
};

/// The forms of cases that count up by one, if they differ only in numbers.
std::vector<CaseForm> formsIfAlike(Statements Cases) {
  std::vector<CaseForm> Forms;
  for (const Stmt &Case : Cases) {
    const CaseForm &Form = Forms.emplace_back(Case.Bodies[0]);
    if (Case.Operands.size() != 1 || Case.operand(0)->Ty->Bits > 64 ||
        !Form.Fits || Form.Code != Forms[0].Code ||
        static_cast<uint64_t>(*Case.operand(0)->asInt()) !=
            *Cases[0].operand(0)->asInt() + Forms.size() - 1)
      return {};
  }
  return Forms;
}

void tabulate(Builder &B, Stmt &Switch, ArrayRef<CaseForm> Forms) {
  SmallVector<size_t> Differing;
  std::vector<Field> Columns;
  for (auto [I, First] : enumerate(Forms[0].Numbers))
    if (!all_of(Forms,
                [&](auto &F) { return sameExpr(F.Numbers[I], First); })) {
      Differing.push_back(I);
      Columns.push_back({"c" + std::to_string(Columns.size()), First->Ty});
    }
  if (Columns.empty())
    return;
  const Type *RowType = B.Types.naturalRecord("case_numbers", Columns);
  SmallVector<const Expr *> Rows;
  for (const CaseForm &Form : Forms)
    Rows.push_back(
        B.aggregate(RowType, to_vector(map_range(Differing, [&](size_t I) {
                      return Form.Numbers[I];
                    }))));
  const Type *Ty = B.Types.array(RowType, Rows.size()), *Word = B.Types.u64();
  Global *Table = B.M.addGlobal({.Name = "cases",
                                 .Ty = Ty,
                                 .Loc = Switch.Loc,
                                 .Init = B.aggregate(Ty, Rows),
                                 .Constant = true});

  Block &Cases = Switch.Bodies[0];
  const Expr *Row =
      B.hold("row", B.binary(Op::Sub, B.cast(Switch.operand(0), Word),
                             B.cast(Cases[0].operand(0), Word)));
  size_t Next = 0;
  rewrite(B, Cases[0].Bodies[0], [&](const Expr *E) {
    auto *Column = isTabulated(E) ? find(Differing, Next++) : Differing.end();
    return Column == Differing.end() ? E
                                     : B.field(B.index(B.use(Table), Row),
                                               Column - Differing.begin());
  });
  const Expr *IsListed =
      B.binary(Op::Lt, Row, B.integer(Word, std::ssize(Forms)));
  Switch.Operands = {B.cast(IsListed, B.Types.i32())};
  Cases[0].Operands = {B.integer(B.Types.i32(), 1)};
  Cases.erase(Cases.begin() + 1, Cases.begin() + std::ssize(Forms));
}

} // namespace

void tabulateSwitches(Builder &B, Function &F) {
  if (!anyStmt(F.Body, hasManyCases))
    return;
  expand(B, F.Body, Stmt::Switch, [&](Stmt S) {
    Statements Cases = S.Bodies[0];
    if (hasManyCases(S))
      if (std::vector<CaseForm> Forms =
              formsIfAlike(Cases.drop_back(Cases.back().Operands.empty()));
          !Forms.empty())
        tabulate(B, S, Forms);
    B.emit(std::move(S));
  });
}

} // namespace offloadcc
