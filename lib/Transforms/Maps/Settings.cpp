#include "offloadcc/Transforms/Settings.h"
#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/IR/Schedule.h"
#include "offloadcc/IR/Walk.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

static bool isSetting(const Expr *E) { return E->Is == Intrinsic::Setting; }
static bool isVouching(const Expr *E) {
  return E->Is == Intrinsic::Independent;
}

/// The string literal that E points to, without its spaces.
static std::string settingName(const Expr *E) {
  std::string Name;
  forEachExpr(E, [&](const Expr *Part) {
    if (Part->Object && Part->Object->Init)
      for (const Expr *Character : Part->Object->Init->Operands)
        if (auto C = static_cast<char>(Character->asInt().value_or(0));
            C && !isSpace(C))
          Name += C == '=' ? '?' : C;
  });
  return Name;
}

/// Removes from the top level of Body the calls that `Take` accepts.
static void takeFrom(Block &Body, ExprPredicate Take) {
  erase_if(Body, [&](Stmt &S) {
    if (S.K != Stmt::Scope || S.Bodies[0].empty())
      return S.K == Stmt::Evaluate && Take(S.operand(0));
    takeFrom(S.Bodies[0], Take);
    return S.Bodies[0].empty();
  });
}

static void takeSchedule(Stmt &Map) {
  Schedule Settings;
  takeFrom(Map.Bodies[0], [&](const Expr *E) {
    std::optional<int64_t> Value = isSetting(E) && E->Operands.size() == 2
                                       ? E->operand(1)->asInt()
                                       : std::nullopt;
    if (Value)
      Settings[settingName(E->operand(0))] = *Value;
    return Value.has_value();
  });
  Map.Text = printSchedule(Settings);
}

static void shareInNest(Stmt &Map) {
  SmallVector<Stmt *> Levels = nestOf(Map);
  Schedule All;
  for (const Stmt *Level : Levels)
    All.merge(parseSchedule(Level->Text).value_or(Schedule()));
  bool Vouched = any_of(Levels, [](const Stmt *S) { return S->Vouched; });
  for (Stmt *Level : Levels) {
    Level->Vouched = Vouched;
    Schedule Own = parseSchedule(Level->Text).value_or(Schedule());
    Own.insert(All.begin(), All.end());
    Level->Text = printSchedule(Own);
  }
}

void takeSettings(Module &M, bool SeesLoops, Report &Out) {
  Builder B(M);
  Findings Found;
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!anyExpr(F->Body, isSetting) && !anyExpr(F->Body, isVouching))
      continue;
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K == Stmt::Map)
        takeSchedule(S);
      if (isParallel(S))
        takeFrom(S.Bodies[0], [&](const Expr *E) {
          S.Vouched |= isVouching(E);
          return isVouching(E);
        });
    });
    expand(B, F->Body, [&](Stmt S) {
      if (!SeesLoops && S.K == Stmt::Evaluate && isVouching(S.operand(0)))
        return;
      for (const Expr *E : S.Operands)
        if (anyExpr(E, isSetting))
          Found[F].emplace_back(Diag::MisplacedSetting, S.Loc);
        else if (anyExpr(E, isVouching))
          Found[F].emplace_back(Diag::MisplacedVouching, S.Loc);
      B.emit(std::move(S));
    });
    updateEachStmt(F->Body, [](Stmt &S) {
      if (S.K == Stmt::Map)
        shareInNest(S);
    });
  }
  // An author's promise counts on the lock that is gone, so the checks decide.
  FunctionSet Locking = functionsReaching(
      M.Roots, [](const Function &F) { return F.HasCritical; });
  for (Function *F : reachableFunctions(M.Roots))
    if (Locking.contains(F))
      updateEachStmt(F->Body, [&](Stmt &S) {
        if (S.K == Stmt::Map && S.Vouched &&
            (F->HasCritical || anyExpr(S, [&](const Expr *E) {
               return Locking.contains(E->Callee);
             })))
          std::tie(S.Vouched, S.Offered) = std::pair(false, true);
      });
  Out.file(M, Found);
}

} // namespace offloadcc
