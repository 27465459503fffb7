#include "../Maps/Nests.h"
#include "LaneRewrites.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace offloadcc {

/// The pointer that S moves by a constant, if it does.
static Variable *steppedBy(const Stmt &S) {
  Variable *V = S.K == Stmt::Assign ? S.operand(0)->Var : nullptr;
  const Expr *Next = V ? S.operand(1) : nullptr;
  return Next && Next->K == Op::Offset && Next->operand(0)->Var == V &&
                 Next->operand(1)->asInt()
             ? V
             : nullptr;
}

/// `Ended` says whether nothing reads a pointer after the loop.
static void emitCounted(Builder &B, Stmt S, const VariableSet &Addressed,
                        function_ref<bool(Variable *)> Ended) {
  const Expr *Test = S.operand(0);
  MapVector<Variable *, int64_t> Steps;
  bool Counts =
      (Test->K == Op::Ne || Test->K == Op::Lt) && !hasEffects(Test) &&
      all_of(S.Bodies[1],
             [&](const Stmt &Step) {
               Variable *V = steppedBy(Step);
               return V &&
                      Steps.insert({V, *Step.operand(1)->operand(1)->asInt()})
                          .second;
             }) &&
      Steps.lookup(Test->operand(0)->Var) == 1;
  if (!Counts)
    return (void)B.emit(std::move(S));
  VariableSet Changed = changedVariables(S.Bodies[0]);
  bool Writes =
      effectsOf(S).any(Effects::Lasting) ||
      any_of(Changed, [&](Variable *V) { return Addressed.contains(V); });
  Changed.set_union(Addressed);
  if (any_of(Steps.keys(), [&](Variable *V) { return Changed.contains(V); }) ||
      anyExpr(Test->operand(1), [&](const Expr *E) {
        return Steps.contains(E->Var) || Changed.contains(E->Var) ||
               (Writes && ownEffects(E).any(Effects::Accesses));
      }))
    return (void)B.emit(std::move(S));

  // The end of `<` may lie within an element.
  auto Size = static_cast<int64_t>(Test->operand(0)->Ty->Element->Size);
  const Expr *End = Test->operand(1);
  const Expr *Count =
      B.make(Op::Difference, B.Types.i64(), {End, Test->operand(0)});
  if (Test->K == Op::Lt && Size > 1) {
    auto InBytes = [&](const Expr *P) {
      return B.cast(P, B.Types.pointer(B.Types.byte()));
    };
    Count = divideUp(B,
                     B.make(Op::Difference, B.Types.i64(),
                            {InBytes(End), InBytes(Test->operand(0))}),
                     B.i64(Size));
  }
  Count = B.hold("count", Count);
  const Expr *Pass = B.hold("pass", B.i64(0));
  Substitution With;
  for (auto [V, Step] : Steps)
    With[V] =
        B.offset(Ended(V) ? B.use(V) : B.hold(V->Name + "_first", B.use(V)),
                 B.binary(Op::Mul, Pass, B.i64(Step)));
  substitute(B, S.Bodies[0], With);
  S.Operands[0] = B.binary(Op::Lt, Pass, Count);
  erase_if(S.Bodies[1],
           [&](const Stmt &Step) { return Ended(steppedBy(Step)); });
  append_range(S.Bodies[1], B.collect([&] {
    B.assign(Pass, B.binary(Op::Add, Pass, B.i64(1)));
  }));
  B.emit(std::move(S));
}

static void countIn(Builder &B, Block &Body, const VariableSet &Addressed) {
  Body = B.collect([&] {
    VariableSet Declared;
    for (MutableArrayRef<Stmt> Rest = Body; !Rest.empty();) {
      Stmt &S = Rest.consume_front();
      for (Block &Inner : S.Bodies)
        countIn(B, Inner, Addressed);
      B.Loc = S.Loc;
      Declared.insert(S.Var);
      if (S.K == Stmt::Loop)
        emitCounted(B, std::move(S), Addressed, [&](Variable *V) {
          return Declared.contains(V) && !uses(Statements(Rest), V);
        });
      else
        B.emit(std::move(S));
    }
  });
}

void countPointerLoops(Builder &B, Function &F) {
  countIn(B, F.Body, addressedVariables(F.Body));
}

} // namespace offloadcc
