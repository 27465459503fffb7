#include "../Abstractions/Abstractions.h"
#include "../Flatten.h"
#include "../Maps/Iterations.h"
#include "../Sharing/Reads.h"
#include "Kernels.h"
#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

/// Whether every thread may run these statements, while others are in the map.
static bool isRepeatable(Statements Body, bool MayLoad) {
  auto MayBeWritten = [](const Expr *E) {
    if (E->K != Op::Deref)
      return false;
    // Nothing writes what a restrict pointer to const points to.
    while (E->K == Op::Deref || E->K == Op::Offset || E->K == Op::Cast)
      E = E->operand(0);
    return !(E->Var && E->Var->Restrict && E->Var->ReadOnly);
  };
  auto MayDiffer = [&](Statements Code) {
    return (!MayLoad && anyExpr(Code, MayBeWritten)) ||
           contains(Code, Stmt::Goto);
  };
  return !effectsWithCallees(Body).any((Effects::Lasting & ~Effects::Stops) |
                                       Effects::OfThread) &&
         !MayDiffer(Body) &&
         none_of(reachableFrom(Body),
                 [&](const Function *F) { return MayDiffer(F->Body); });
}

static void emitForOneThread(Builder &B, Block Body) {
  B.emitIf(
      B.binary(Op::Eq, B.intrinsic(Intrinsic::Thread, B.Types.i64()), B.i64(0)),
      std::move(Body));
}

/// A call that runs a test again, and gives a hash of all that it loads.
static const Expr *digestOf(Builder &B, Statements Test) {
  const Type *Word = B.Types.u64();
  Function *F = B.function("tested_values", Word);
  const Expr *Digest = B.use(B.variable("digest", Word));
  SmallVector<const Expr *> Arguments;
  Substitution With;
  VariableSet Addressed = addressedVariables(Test);
  for (Variable *V : freeVariables(Test)) {
    bool ByAddress = Addressed.contains(V) || V->Ty->isAggregate();
    Arguments.push_back(ByAddress ? B.addressOf(B.use(V)) : B.use(V));
    const Expr *P = B.use(
        F->Parameters.emplace_back(B.variable(V->Name, Arguments.back()->Ty)));
    With[V] = ByAddress ? B.deref(P) : P;
  }
  Block Copy = copyBlock(B, Test, With);
  DenseMap<const Type *, Function *> Mixers;
  std::function<const Expr *(const Expr *)> Mixed = [&](const Expr *Place) {
    const Type *Ty = Place->Ty;
    if (Place->root()->K != Op::Deref || Ty->isAggregate())
      return static_cast<const Expr *>(nullptr);
    Function *&Mix = Mixers[Ty];
    if (!Mix) {
      const Expr *Value = B.use(B.variable("value", Ty)),
                 *To = B.use(B.variable("digest", B.Types.pointer(Word)));
      Mix = B.function("mix", Ty, {Value->Var, To->Var});
      const Expr *Bits =
          Ty->isFloat()
              ? B.make(Op::Bitcast, B.Types.intType(Ty->Bits, false), Value)
              : Value;
      Mix->Body = B.collect([&] {
        B.assign(B.deref(To),
                 B.binary(Op::Add, B.cast(Bits, Word),
                          B.binary(Op::Mul, B.deref(To),
                                   B.integer(Word, 1099511628211))));
        B.emit(Stmt::Return, Value);
      });
    }
    Function *Callee = Mix;
    return B.call(Callee,
                  {rewriteReadsBelow(B, Place, Mixed), B.addressOf(Digest)});
  };
  rewriteAllReads(B, Copy, Mixed);
  F->Body = B.collect([&] {
    B.declare(Digest->Var, B.zero(Word));
    B.emit(std::move(Copy));
    B.emit(Stmt::Return, Digest);
  });
  flatten(B, F->Body, needsSequence);
  return B.call(F, Arguments);
}

/// Other threads make the test while one is in the loop that follows its
/// failure. So that loop must leave alone what the test loads.
static Block watchingTest(Builder &B, Statements Test, Block Loop) {
  if (isRepeatable(Test, /*MayLoad=*/false))
    return Loop;
  std::string Message = B.Loc.str() +
                        ": this map overwrites a pointer or a size that its "
                        "iterations share, so another launcher cannot start it";
  Function Holder{.Body = std::move(Loop)};
  FunctionSet Writers;
  for (Function *F : reachableFrom(Holder.Body))
    if (effectsWithCallees(F->Body).any(Effects::Writes | Effects::Acts) &&
        !is_contained(reachableFrom(F->Body), F))
      Writers.insert(F);
  inlineAll(B, Holder, Writers);
  return B.collect([&] {
    const Expr *Digest = digestOf(B, Test), *Before = B.hold("tested", Digest);
    expand(B, Holder.Body, [&](Stmt S) {
      bool Stores = S.Bodies.empty() && !marksInOrder(S) &&
                    effectsWithCallees(S).any(Effects::Writes | Effects::Acts);
      B.emit(std::move(S));
      if (Stores)
        B.emitIf(B.binary(Op::Ne, Digest, Before),
                 B.collect([&] { B.emitText(Stmt::Fail, Message); }));
    });
    B.emit(std::move(Holder.Body));
  });
}

/// Emits Body if it is one map, after statements that any thread may repeat.
/// The map's test counts as such. It follows the count, in a scope of its own.
static bool emitAsOneLaunch(Builder &B, const Function &Entry, Statements Body,
                            bool IsScope = false) {
  while (!Body.empty() && Body.back().K == Stmt::Return)
    Body = Body.drop_back();
  if (Body.empty())
    return false;
  const Stmt &Last = Body.consume_back();
  bool IsTested = hasFallback(Last);
  if (!isRepeatable(Body, /*MayLoad=*/IsTested && IsScope) ||
      !isRepeatable(Body.take_front(), /*MayLoad=*/false))
    return false;
  B.emit(Body.vec());
  if (Last.K != Stmt::Map && Last.K != Stmt::Scope && Last.K != Stmt::If)
    return false;
  if (!isRepeatable(B.collect([&] { B.emit(Stmt::Evaluate, Last.Operands); }),
                    /*MayLoad=*/IsTested))
    return false;
  if (Last.K == Stmt::Map) {
    // Each thread would count in a copy of its own.
    const Expr *Call = Last.Bodies[0].front().operand(0);
    if (!addressedVariables(Entry.Body).empty() &&
        functionsReaching(Call->Callee, [](const Function &F) {
          return contains(F.Body, Op::AtomicAdd);
        }).contains(Call->Callee))
      return false;
    emitLaunchedMap(B, Last, B.share("count", Last.operand(0)));
    return true;
  }
  bool Done = Last.K == Stmt::Scope || Last.Bodies[1].empty() || IsTested;
  Stmt Around = Last;
  Around.Bodies[0] = B.collect([&] {
    Done = Done &&
           emitAsOneLaunch(B, Entry, Last.Bodies[0], Last.K == Stmt::Scope);
  });
  B.Loc = Last.Loc;
  if (IsTested)
    Around.Bodies[1] = B.collect(
        [&] { emitForOneThread(B, watchingTest(B, Body, Last.Bodies[1])); });
  B.emit(std::move(Around));
  return Done;
}

Function *exportedKernel(Builder &B, Function &Entry, bool IndexesThreads) {
  std::vector<Function *> Functions = reachableFunctions(&Entry);
  auto PrintsOddly = [](const Stmt &S) {
    return S.K == Stmt::Print && !printsPortably(S.Text) &&
           !isLastWords(S.Text);
  };
  if (any_of(
          Functions,
          [&](const Function *F) { return anyStmt(F->Body, PrintsOddly); }) ||
      any_of(Entry.Parameters, [](const Variable *P) {
        return P->Ty->isRecord() && P->Ty->HasPointers;
      }))
    return nullptr;
  bool Done = true;
  Block Body = B.collect([&] {
    if (IndexesThreads)
      B.emit(Entry.Body);
    else if (!contains(Entry.Body, Stmt::Map))
      emitForOneThread(B, Entry.Body);
    else
      Done = emitAsOneLaunch(B, Entry, Entry.Body);
  });
  return Done ? makeKernel(B, Entry, Body, Entry.Parameters, /*Exported=*/true)
              : nullptr;
}

} // namespace offloadcc
