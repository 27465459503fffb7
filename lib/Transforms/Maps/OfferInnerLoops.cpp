#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/Analysis/CallGraph.h"
#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/Analysis/Stores.h"
#include "offloadcc/IR/Schedule.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr int64_t MinOfferedPasses = 16;
/// The rows that one strip reads must stay within reach of the TLB.
constexpr int64_t StripLength = 128;
/// The rows that are updated together, and so share what they load.
constexpr int64_t JammedRows = 4;
/// Each is compiled once more.
constexpr size_t MaxOfferedSize = 1500;

/// Whether a loop stores its results side by side. The iterations of the map
/// around it then cannot, so their lanes would scatter.
class RowStores {
public:
  RowStores(const Stmt &Loop, Variable *Index) : Index(Index) {
    Dependent.insert(Index);
    forEachStmt(Loop.Bodies[0], [&](const Stmt &S) {
      if (S.K == Stmt::Assign && !holderOf(S.operand(0)))
        Found |= isNext(S.operand(0));
      Bends |= anyExpr(S, [&](const Expr *E) {
        return (E->K == Op::Rem && isOneMore(E->operand(0))) ||
               (E->K == Op::Select && E->Ty->isInt() &&
                (isOneMore(E->operand(1)) || isOneMore(E->operand(2))));
      });
      Variable *V = writtenVariable(S);
      if (!V || S.Operands.empty() || !depends(S.Operands.back()))
        return;
      Dependent.insert(V);
      if (S.Var && isOneMore(S.operand(0)))
        Counters.insert(V);
    });
  }

  bool Found = false;
  /// Some integer is the index wrapped around or clamped.
  bool Bends = false;

  /// Whether each pass finds a place right after that of the pass before.
  bool isNext(const Expr *Place) const {
    return Place->K == Op::Deref
               ? isOneMore(Place->operand(0))
               : Place->K == Op::Index && !depends(Place->operand(0)) &&
                     isOneMore(Place->operand(1));
  }

private:
  bool depends(const Expr *E) const {
    return anyExpr(E,
                   [&](const Expr *X) { return Dependent.contains(X->Var); });
  }

  bool isOneMore(const Expr *E) const {
    auto Only = [&](unsigned I) {
      return isOneMore(E->operand(I)) && !depends(E->operand(1 - I));
    };
    switch (E->K) {
    case Op::Variable:
      return E->Var == Index || Counters.contains(E->Var);
    case Op::AddressOf:
      return isNext(E->operand(0));
    case Op::Cast:
      return isOneMore(E->operand(0));
    case Op::Add:
    case Op::Offset:
      return Only(0) || Only(1);
    case Op::Sub:
      return Only(0);
    default:
      return false;
    }
  }

  Variable *Index;
  VariableSet Dependent, Counters;
};

/// The C compiler vectorises only simple innermost loops.
bool isBeyondCompilers(const Stmt &Loop) {
  std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  if (!Counted)
    return false;
  const Block &Body = Loop.Bodies[0];
  return RowStores(Loop, Counted->Index).Bends || contains(Body, Stmt::Loop) ||
         contains(Body, Stmt::Switch) || anyExpr(Body, [](const Expr *E) {
           return E->Callee ||
                  (E->K == Op::Math && (flagsOf(E->Math) & InLibmvec));
         });
}

std::optional<CountedLoop> asRowLoop(const Stmt &S) {
  std::optional<CountedLoop> L = asCountedLoop(S);
  return L && !S.Simd && L->stride()->asInt() == 1 &&
                 L->bound()->asInt().value_or(MinOfferedPasses) >=
                     MinOfferedPasses &&
                 sizeOf(S) <= MaxOfferedSize &&
                 !anyStmt(S, [](const Stmt &Inner) { return Inner.Simd; }) &&
                 RowStores(S, L->Index).Found
             ? L
             : std::nullopt;
}

class LoopOfferer {
public:
  LoopOfferer(Module &M, bool ByTypes) : B(M), ByTypes(ByTypes) {}

  void offerInMap(Stmt &Map, bool IsOutermost, const VariableSet &Addressed) {
    Block &Body = Map.Bodies[0];
    if (anyStmt(Body, [](const Stmt &S) { return S.Offered; }))
      return;
    openScopes(Body, Addressed);
    auto IsNest = [&](const Stmt &S) { return updatesRows(S, Addressed); };
    if (Block *Jammed =
            jamIterations(B, Map, JammedRows, IsOutermost, Addressed, IsNest))
      return offerIn(*Jammed, Addressed);
    offerIn(Body, Addressed);
  }

  /// In C, each `for` has a scope around it.
  void openScopes(Block &Body, const VariableSet &Addressed) {
    if (!contains(Body, Stmt::Loop) || contains(Body, Stmt::Label) ||
        contains(Body, Stmt::DeclareArray) || contains(Body, Stmt::Map))
      return;
    Block Open = Body;
    expand(B, Open, Stmt::Scope,
           [&](Stmt S) { B.emit(std::move(S.Bodies[0])); });
    if (anyStmt(Open, [&](const Stmt &S) { return updatesRows(S, Addressed); }))
      Body = std::move(Open);
  }

  void offerIn(Block &Body, const VariableSet &Addressed) {
    for (Stmt &S : Body) {
      B.Loc = S.Loc;
      if (isBeyondCompilers(S) && asRowLoop(S))
        S.Simd = S.Offered = true;
      else if (updatesRows(S, Addressed))
        S = interchanged(S);
      else if (!S.Simd && !S.Offered && S.K != Stmt::Directive &&
               S.K != Stmt::Map)
        for (Block &Inner : S.Bodies)
          offerIn(Inner, Addressed);
    }
  }

private:
  static bool declares(const Stmt &S) {
    return S.K == Stmt::Declare && !S.Operands.empty();
  }

  /// The place of `total[i] += x`, which an `if` may stand around.
  static const Expr *summedPlace(const Stmt &S) {
    if (S.K == Stmt::If)
      return S.Bodies[0].size() == 1 && S.Bodies[1].empty()
                 ? summedPlace(S.Bodies[0][0])
                 : nullptr;
    const Expr *Place = S.K == Stmt::Assign ? S.operand(0) : nullptr;
    return Place && !holderOf(Place) && S.operand(1)->K == Op::Add &&
                   sameExpr(Place, S.operand(1)->operand(0))
               ? Place
               : nullptr;
  }

  /// `for (k) { declarations; for (j = first; j < end; j++) row[j] += ...; }`,
  /// for one row or several. Sums may stand among the declarations.
  bool updatesRows(const Stmt &Outer, const VariableSet &Addressed) const {
    auto IsPlain = [&](const std::optional<CountedLoop> &L) {
      return L && L->countsUpByOne() && L->Test->K == Op::Lt &&
             !Addressed.contains(L->Index) &&
             L->bound()->asInt().value_or(MinOfferedPasses) >= MinOfferedPasses;
    };
    std::optional<CountedLoop> Down = asCountedLoop(Outer);
    if (!IsPlain(Down) || Outer.Simd || Outer.Bodies[0].size() < 2)
      return false;
    Statements Body = Outer.Bodies[0];
    const Stmt &Inner = Body.back(), &Start = Body.drop_back().back();
    std::optional<CountedLoop> Along = asRowLoop(Inner);
    if (!IsPlain(Along) || Start.Var != Along->Index || !declares(Start) ||
        anyExpr(Outer, hasEffects))
      return false;
    SmallVector<const Expr *> Stored;
    for (const Stmt &S : Body.drop_back())
      if (!declares(S))
        Stored.push_back(summedPlace(S));
    RowStores InRows(Inner, Along->Index);
    for (const Stmt &S : Inner.Bodies[0])
      if (!declares(S))
        Stored.push_back(S.K == Stmt::Assign && InRows.isNext(S.operand(0)) &&
                                 !holderOf(S.operand(0))
                             ? S.operand(0)
                             : nullptr);
    if (is_contained(Stored, nullptr))
      return false;

    VisibleStores Stores(Addressed, ByTypes);
    for (const Expr *Place : Stored)
      Stores.add(Place);
    VariableSet Changing(from_range, ArrayRef(Down->Index));
    auto Changes = [&](const Expr *Value) {
      return anyExpr(Value, [&](const Expr *E) {
        return Changing.contains(E->Var) ||
               (!is_contained(Stored, E) && Stores.mayChange(E));
      });
    };
    forEachStmt(Outer, [&](const Stmt &S) {
      if (S.Var && Changes(S.operand(0)))
        Changing.insert(S.Var);
    });
    VariableSet Own = declaredVariables(Outer);
    auto IsKnownBefore = [&](const Expr *Value) {
      return !Changes(Value) && !anyExpr(Value, [&](const Expr *E) {
        return Own.contains(E->Var);
      });
    };
    return none_of(Stored, Changes) && IsKnownBefore(Down->bound()) &&
           IsKnownBefore(Along->bound()) && IsKnownBefore(Start.operand(0));
  }

  /// In strips of the outer loop, lanes may first take some columns through the
  /// whole strip, which keeps them in registers. The nest then does the rest.
  Stmt interchanged(const Stmt &Outer) {
    CountedLoop Down = *asCountedLoop(Outer);
    const Expr *Index = B.use(Down.Index), *End = Down.bound();
    Block Strip = B.collect([&] {
      const Type *Word = B.Types.u64();
      const Expr *From = B.cast(Index, End->Ty);
      const Expr *Left =
          B.binary(Op::Sub, B.cast(End, Word), B.cast(From, Word));
      const Expr *Stop =
          B.hold("stop",
                 B.binary(Op::Add, From,
                          B.cast(smaller(B, Left, B.integer(Word, StripLength)),
                                 End->Ty)));
      Stmt Nest = Outer;
      Nest.Operands[0] = B.binary(Op::Lt, Down.Test->operand(0), Stop);
      Stmt &Start = Nest.Bodies[0][Nest.Bodies[0].size() - 2];
      const Expr *Column = B.hold(Start.Var->Name, Start.operand(0));

      Stmt Lanes = Nest.Bodies[0].back(), Passes = Nest;
      Passes.Bodies[0].resize(Passes.Bodies[0].size() - 2);
      // The sums are left to the nest, and stand here only to be judged.
      for (Stmt &S : Passes.Bodies[0])
        if (!declares(S))
          S = {.K = Stmt::Scope, .Helps = true, .Loc = S.Loc, .Bodies = {{S}}};
      append_range(Passes.Bodies[0], Lanes.Bodies[0]);
      Lanes.Bodies[0] = B.collect([&] {
        B.emit(copyBlock(B, Passes,
                         {{Down.Index, B.hold(Down.Index->Name, Index)}}));
      });
      Lanes.Simd = Lanes.Offered = Lanes.Helps = true;
      B.emit(copyBlock(B, Lanes, {{Start.Var, Column}}));

      Start.Operands[0] = Column;
      B.emit(std::move(Nest));
    });
    return {.K = Stmt::Loop,
            .Offered = true,
            .Loc = Outer.Loc,
            .Operands = {Down.Test},
            .Bodies = {std::move(Strip), {}}};
  }

  Builder B;
  bool ByTypes;
};

} // namespace

void offerInnerLoops(Module &M, bool ByTypes) {
  LoopOfferer Offerer(M, ByTypes);
  SetVector<Function *> Callees;
  for (Function *F : reachableFunctions(M.Roots)) {
    VariableSet Addressed = addressedVariables(F->Body);
    // By their indices: the inner maps, and those whose lanes the author chose.
    VariableSet Inner, Scheduled;
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K != Stmt::Map || S.Helps)
        return;
      Inner.set_union(declaredVariables(S.Bodies[0]));
      if (scheduled(S, "lanes") != 0)
        Scheduled.set_union(declaredVariables(S));
      if (Scheduled.contains(S.Var))
        return;
      Offerer.offerInMap(S, !Inner.contains(S.Var), Addressed);
      Callees.insert_range(reachableFrom(S));
    });
  }
  for (Function *F : Callees) {
    VariableSet Addressed = addressedVariables(F->Body);
    Offerer.openScopes(F->Body, Addressed);
    Offerer.offerIn(F->Body, Addressed);
  }
}

} // namespace offloadcc
