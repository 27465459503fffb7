#include "FunctionLowering.h"
#include "offloadcc/IR/Declarations.h"

using namespace llvm;

namespace offloadcc {

/// A range of more values than this is tested, not listed.
constexpr int64_t MaxListedRange = 256;

static std::pair<APSInt, APSInt> valuesOf(const clang::CaseStmt *Case,
                                          const clang::ASTContext &Context) {
  auto Value = [&](const clang::Expr *E) {
    return E->EvaluateKnownConstInt(Context).extOrTrunc(128);
  };
  return {Value(Case->getLHS()),
          Value(Case->getRHS() ? Case->getRHS() : Case->getLHS())};
}

/// Whether every label stands directly in the body, and is short enough to
/// list.
static bool isRegular(const clang::SwitchStmt *S,
                      ArrayRef<const clang::Stmt *> Body,
                      const clang::ASTContext &Context) {
  DenseSet<const clang::Stmt *> Direct;
  for (const clang::Stmt *Inner : Body)
    for (; isa<clang::SwitchCase>(Inner);
         Inner = cast<clang::SwitchCase>(Inner)->getSubStmt())
      Direct.insert(Inner);
  for (const clang::SwitchCase *Label = S->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    if (!Direct.contains(Label))
      return false;
    if (const auto *Case = dyn_cast<clang::CaseStmt>(Label))
      if (auto [Low, High] = valuesOf(Case, Context);
          (High - Low).ugt(MaxListedRange))
        return false;
  }
  return Body.empty() || Direct.contains(Body.front());
}

/// Moves the declarations that a later case may use to before the switch.
static void hoistSharedVariables(Builder &B, Block &Cases) {
  VariableSet Shared = addressedVariables(Cases);
  for (const Stmt &Case : Cases)
    Shared.set_union(freeVariables(Case));
  for (Stmt &Case : Cases)
    hoistDeclarations(B, Case.Bodies[0],
                      [&](Variable *V) { return Shared.contains(V); });
}

void FunctionLowering::switchByJumps(const clang::SwitchStmt *S,
                                     const Expr *Selector) {
  Selector = B.share("selector", Selector);
  // A switch of one case remains, for `break` to leave.
  Block Body = B.collect([&] {
    const clang::SwitchCase *Default = nullptr;
    for (const clang::SwitchCase *Label = S->getSwitchCaseList(); Label;
         Label = Label->getNextSwitchCase()) {
      const auto *Case = dyn_cast<clang::CaseStmt>(Label);
      if (!Case) {
        Default = Label;
        continue;
      }
      auto [Low, High] = valuesOf(Case, Context);
      auto Compare = [&](Op K, const APSInt &Value) {
        return B.binary(K, Selector, B.integer(Selector->Ty, Value));
      };
      B.emitIf(Low == High ? Compare(Op::Eq, Low)
                           : B.binary(Op::LogicalAnd, Compare(Op::Ge, Low),
                                      Compare(Op::Le, High)),
               B.collect([&] { B.emitText(Stmt::Goto, label(Case, "case")); }));
    }
    if (Default)
      B.emitText(Stmt::Goto, label(Default, "case"));
    else
      B.emit(Stmt::Break);
    B.emit(block(S->getBody()));
  });
  Block Cases =
      B.collect([&] { B.emit(Stmt::Case).Bodies.push_back(std::move(Body)); });
  B.emit(Stmt::Switch, B.zero(Types.i32())).Bodies.push_back(std::move(Cases));
}

void FunctionLowering::switchStatement(const clang::SwitchStmt *S) {
  statement(S->getInit());
  declaration(S->getConditionVariable());
  const Expr *Selector = B.fullValue([&] { return value(S->getCond()); });
  if (Selector->Ty->isBool())
    Selector = B.cast(Selector, Types.i32());
  SmallVector<const clang::Stmt *> Body = {S->getBody()};
  if (const auto *Compound = dyn_cast<clang::CompoundStmt>(S->getBody()))
    Body.assign(Compound->body_begin(), Compound->body_end());
  if (!isRegular(S, Body, Context)) {
    switchByJumps(S, Selector);
    return;
  }

  Block Cases;
  for (const clang::Stmt *Inner : Body) {
    while (const auto *Label = dyn_cast<clang::SwitchCase>(Inner)) {
      Values Listed;
      if (const auto *Case = dyn_cast<clang::CaseStmt>(Label)) {
        auto [Low, High] = valuesOf(Case, Context);
        for (; Low < High; ++Low)
          Listed.push_back(B.integer(Selector->Ty, Low));
        Listed.push_back(B.integer(Selector->Ty, High));
      }
      append_range(Cases, B.collect([&] {
        B.emit(Stmt::Case, Listed).Bodies.emplace_back();
      }));
      Inner = Label->getSubStmt();
    }
    assert(!Cases.empty() && "a regular switch starts with a label");
    append_range(Cases.back().Bodies[0], B.collect([&] { statement(Inner); }));
  }
  for (Stmt &Case : Cases)
    B.endScope(Case.Bodies[0]);
  hoistSharedVariables(B, Cases);
  B.emit(Stmt::Switch, Selector).Bodies.push_back(std::move(Cases));
}

} // namespace offloadcc
