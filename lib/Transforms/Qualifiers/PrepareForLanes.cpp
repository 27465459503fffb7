// A variable has one shape for its whole life. These rewrites keep common
// idioms from making that shape wider than any one of its values.

#include "../Abstractions/Abstractions.h"
#include "../Flatten.h"
#include "../Maps/Iterations.h"
#include "Shapes.h"

using namespace llvm;

namespace offloadcc {

bool isHarmless(const Expr *E) {
  return ownEffects(E).Bits == 0 &&
         (E->K != Op::Math || (flagsOf(E->Math) & Cheap));
}

/// `int n = 0; n += i;` becomes two variables, where both stand in one block.
static void splitVariables(Builder &B, Block &Body, VariableSet Declared,
                           const VariableSet &Addressed) {
  Substitution Renamed;
  DenseMap<const Variable *, const Variable *> Originals;
  for (Stmt &S : Body) {
    if (!Renamed.empty()) {
      Block One = {std::move(S)};
      substitute(B, One, Renamed);
      S = std::move(One.front());
    }
    Variable *V = S.K == Stmt::Assign ? S.operand(0)->Var : nullptr;
    if (S.K == Stmt::Declare)
      Declared.insert(S.Var);
    if (V && Declared.contains(V) && !Addressed.contains(V) && !V->Volatile) {
      S.K = Stmt::Declare;
      S.Var = B.M.addVariable(*V);
      S.Var->Restrict = S.Var->ReadOnly = false;
      S.Operands.erase(S.Operands.begin());
      const Variable *Original = Originals.lookup_or(V, V);
      Originals[S.Var] = Original;
      Renamed[Original] = B.use(S.Var);
      Declared.insert(S.Var);
    }
    for (Block &Inner : S.Bodies)
      splitVariables(B, Inner, {}, Addressed);
  }
}

/// After `T *p = &v;` and no other assignment, p is spelled `&v`.
static void forwardAddresses(Builder &B, Block &Body) {
  VariableSet Changed = changedVariables(Body);
  Substitution With;
  expand(B, Body, [&](Stmt S) {
    if (S.K == Stmt::Declare && !S.Operands.empty() &&
        !Changed.contains(S.Var) && S.operand(0)->K == Op::AddressOf &&
        S.operand(0)->operand(0)->Var)
      With[S.Var] = S.operand(0);
    else
      B.emit(std::move(S));
  });
  substitute(B, Body, With);
}

/// In `T v = other; v.field = x;` that field is not copied first.
static void skipOverwrittenFields(Builder &B, Block &Body) {
  Body = B.collect([&] {
    for (size_t I = 0; I < Body.size(); ++I) {
      Stmt &S = Body[I];
      for (Block &Inner : S.Bodies)
        skipOverwrittenFields(B, Inner);
      SmallVector<uint64_t> Overwritten;
      if (S.K == Stmt::Declare && S.Var->Ty->isRecord() && !S.Var->Ty->Union &&
          !S.Operands.empty() && S.operand(0)->isPlace())
        for (const Stmt &Next : drop_begin(Body, I + 1)) {
          if (Next.K != Stmt::Assign || Next.operand(0)->K != Op::Field ||
              Next.operand(0)->operand(0)->Var != S.Var ||
              uses(Next.operand(1), S.Var))
            break;
          Overwritten.push_back(Next.operand(0)->Member);
        }
      if (Overwritten.empty()) {
        B.emit(std::move(S));
        continue;
      }
      B.Loc = S.Loc;
      B.declare(S.Var);
      for (uint64_t F = 0; F < S.Var->Ty->Fields.size(); ++F)
        if (!is_contained(Overwritten, F))
          B.assign(B.field(B.use(S.Var), F), B.field(S.operand(0), F));
    }
  });
}

static bool isBranch(const Stmt &S) {
  return S.K == Stmt::If || S.K == Stmt::Case;
}

bool surelyPrints(Statements Body) {
  return any_of(Body, [](const Stmt &S) {
    return S.K == Stmt::Print ||
           (!isBranch(S) && any_of(S.Bodies, surelyPrints));
  });
}

/// A branch that prints runs whole for each lane, which keeps a message of
/// several calls together.
static void outlinePrints(Builder &B, const Function &F, Block &Body,
                          const VariableSet &Addressed) {
  for (Stmt &S : Body)
    for (Block &Inner : S.Bodies) {
      bool Jumps = !Inner.empty() && Inner.back().isJump() &&
                   none_of(declaredVariables(Inner),
                           [&](Variable *V) { return uses(Inner.back(), V); });
      Statements Work = Statements(Inner).drop_back(Jumps);
      if (!isBranch(S) || !surelyPrints(Work) || anyExit(Work) ||
          !mayRunLanewise(Work)) {
        outlinePrints(B, F, Inner, Addressed);
        continue;
      }
      B.Loc = find_if(Work, [](const Stmt &Each) {
                return surelyPrints(Each);
              })->Loc;
      Inner = B.collect([&] {
        emitLanewise(B, F.Name + "_message", Work, Addressed);
        if (Jumps)
          B.emit(Inner.back());
      });
    }
}

/// The same for the prints that only those reach who have not left before.
static void outlineLatePrints(Builder &B, const Function &F, Block &Body,
                              bool MayHaveLeft, const VariableSet &Addressed) {
  Body = B.collect([&] {
    for (MutableArrayRef<Stmt> Rest = Body; !Rest.empty();) {
      Statements Prints =
          Rest.take_while([](const Stmt &S) { return S.K == Stmt::Print; });
      if (MayHaveLeft && !Prints.empty() && mayRunLanewise(Prints)) {
        B.Loc = Prints.front().Loc;
        emitLanewise(B, F.Name + "_message", Prints, Addressed);
        Rest = Rest.drop_front(Prints.size());
        continue;
      }
      Stmt &S = Rest.consume_front();
      for (Block &Inner : S.Bodies)
        outlineLatePrints(B, F, Inner, MayHaveLeft || isBranch(S), Addressed);
      MayHaveLeft |= anyExit(S);
      B.emit(std::move(S));
    }
  });
}

bool mayRunLanewise(Statements Body) {
  auto Waits = [](Statements Code) {
    return effectsOf(Code).any(Effects::Volatile) ||
           contains(Code, Stmt::Directive) || anyExpr(Code, [](const Expr *E) {
             return E->isOpaque() && E->Is != Intrinsic::Fence &&
                    E->Is != Intrinsic::Alloca;
           });
  };
  return !Waits(Body) && none_of(reachableFrom(Body), [&](const Function *F) {
    return F->OnHost ? F->OnHost.OfThread : Waits(F->Body);
  });
}

Function *prepareForLanes(Builder &B, const Function &F) {
  Function *Copy = copyFunction(B, F);
  removeForwardJumps(B, *Copy);
  if (contains(Copy->Body, Stmt::Print) && !contains(Copy->Body, Stmt::Goto)) {
    VariableSet Addressed = addressedVariables(Copy->Body);
    outlinePrints(B, F, Copy->Body, Addressed);
    outlineLatePrints(B, F, Copy->Body, /*MayHaveLeft=*/false, Addressed);
  }
  flatten(B, Copy->Body, needsSequence, [](const Expr *E) {
    return !isHarmless(E) || (E->Ty->isAggregate() && !E->isPlace());
  });
  if (contains(Copy->Body, Stmt::Goto))
    return Copy;
  forwardAddresses(B, Copy->Body);
  skipOverwrittenFields(B, Copy->Body);
  splitVariables(B, Copy->Body,
                 {Copy->Parameters.begin(), Copy->Parameters.end()},
                 addressedVariables(Copy->Body));
  return Copy;
}

} // namespace offloadcc
