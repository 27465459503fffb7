#include "offloadcc/Transforms/Settings.h"
#include "Nests.h"
#include "offloadcc/IR/Schedule.h"
#include "offloadcc/IR/Walk.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

static bool isSetting(const Expr *E) { return E->Is == Intrinsic::Setting; }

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

static void takeFrom(Block &Body, Schedule &Into) {
  erase_if(Body, [&](Stmt &S) {
    if (S.K == Stmt::Scope && anyExpr(S, isSetting)) {
      takeFrom(S.Bodies[0], Into);
      return S.Bodies[0].empty();
    }
    if (S.K != Stmt::Evaluate || !isSetting(S.operand(0)) ||
        S.operand(0)->Operands.size() != 2)
      return false;
    std::optional<int64_t> Value = S.operand(0)->operand(1)->asInt();
    if (Value)
      Into[settingName(S.operand(0)->operand(0))] = *Value;
    return Value.has_value();
  });
}

static void shareInNest(Stmt &Map) {
  SmallVector<Stmt *> Levels = nestOf(Map);
  Schedule All;
  for (const Stmt *Level : Levels)
    All.merge(parseSchedule(Level->Text).value_or(Schedule()));
  for (Stmt *Level : Levels) {
    Schedule Own = parseSchedule(Level->Text).value_or(Schedule());
    Own.insert(All.begin(), All.end());
    Level->Text = printSchedule(Own);
  }
}

void takeSettings(Module &M, Report &Out) {
  Findings Found;
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!anyExpr(F->Body, isSetting))
      continue;
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K == Stmt::Map) {
        Schedule Settings;
        takeFrom(S.Bodies[0], Settings);
        S.Text = printSchedule(Settings);
      } else if (any_of(S.Operands,
                        [](const Expr *E) { return anyExpr(E, isSetting); })) {
        Found[F].emplace_back(Diag::MisplacedSetting, S.Loc);
      }
    });
    updateEachStmt(F->Body, [](Stmt &S) {
      if (S.K == Stmt::Map)
        shareInNest(S);
    });
  }
  Out.file(M, Found);
}

} // namespace offloadcc
