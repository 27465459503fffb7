#include "Repairs.h"
#include "../CodeSize.h"
#include "../Maps/Nests.h"

using namespace llvm;

namespace offloadcc {

bool isBrief(const Trace &Run, bool LoopsCount) {
  constexpr size_t MaxSize = 400;
  return sizeWithCallees(Run.Root.Code, MaxSize, [&](const Stmt &S) {
           return LoopsCount && S.K == Stmt::Loop;
         }) < MaxSize;
}

const Expr *partsFor(Builder &B, const Expr *Count, bool IsBrief,
                     bool HasOrder) {
  return B.intrinsic(Intrinsic::Parts, B.Types.i64(),
                     {Count, B.boolean(IsBrief), B.boolean(HasOrder)});
}

Repairs::Repairs(Builder &B, Trace &Run, const Iteration &Of,
                 ArrayRef<const Term *> Contested)
    : B(B), Run(Run), Of(Of), Part(B.variable("part", B.Types.i64())) {
  for (const Term *Root : Contested)
    if (Root->Outside)
      Run.Updated.insert(Root);
  for (const Visit &V : Run.Visits)
    if (V.Does != Visit::Read && V.Pointer->Ty->isPointer())
      Run.StoredMembers.insert(memberAt(V.Pointer));
  // Each array that proves unfit changes what is known of the others.
  for (bool Again = !Run.Updated.empty() || findScans(); Again;) {
    Run.run();
    Again = dropUnfit() || findScans();
  }
}

bool Repairs::dropUnfit() {
  for (const Cell *C : make_first_range(Run.Misused))
    if (!C->Constant)
      Run.Unfit.insert_range(C->Base->Roots);
  Summary Accesses(B, Run, Of.ByTypes, Repeated);
  DenseSet<const Term *> Mixed;
  for (const Span &S : Accesses.Spans)
    if (!is_contained(S.base()->Roots, S.base()) ||
        (Run.Copied.contains(S.base()) &&
         !whenFilledFirst(Accesses.Numbers, S)))
      Mixed.insert_range(S.base()->Roots);
  // A place has only one detour, whatever it stands for.
  std::map<std::pair<const Activation *, const Expr *>, Terms::List> Places;
  for (const Visit &V : Run.Visits) {
    Terms::List Roots = V.Pointer->Roots,
                Others =
                    Places.try_emplace({V.In, V.Place}, Roots).first->second;
    if (Roots.size() > 1 || Roots != Others || !V.Place ||
        V.Does == Visit::Atomic)
      Mixed.insert_range(concat<const Term *const>(Roots, Others));
  }

  bool Changes = Run.Copied.remove_if(
      [&](const Term *Root) { return Mixed.contains(Root); });
  // What is not only updated may yet be scratch.
  return Run.Updated.remove_if([&](const Term *Root) {
    return Mixed.contains(Root) ||
           ((Run.Unfit.contains(Root) || updatesOf(Root).empty()) &&
            Run.Copied.insert(Root));
  }) || Changes;
}

void Repairs::loopOverPart(const Expr *Which, Block Body, bool IsSimd) const {
  Variable *Index = Of.Levels[0].Index;
  const Expr *First = B.hold("first", B.binary(Op::Mul, Which, Length));
  const Expr *End =
      B.hold("end", B.cast(smaller(B, B.binary(Op::Add, First, Length), Count),
                           Index->Ty));
  Block Loop = B.collect([&] {
    B.emitCountedLoop(Index, B.cast(First, Index->Ty), End,
                      B.integer(Index->Ty, 1), std::move(Body));
  });
  Stmt &S = Loop.front().Bodies[0].back();
  S.Simd = S.Vouched = S.Helps = IsSimd;
  B.emit(copyBlock(B, Loop, Substitution()));
}

/// Where the order of reals shows, the parts depend on the count alone.
void Repairs::divide(const Summary &Accesses, Sharing &Result) {
  const Type *Number = B.Types.i64();
  Count = B.hold("iterations", B.cast(Of.Levels[0].Held, Number));
  const Expr *Wanted = smaller(B, Count, B.i64(MaxDeviceParts));
  if (!Of.Launches) {
    bool HasOrder = Result.ReordersReals || any_of(Run.Cells, [](auto &Each) {
                      const Cell &C = Each.second;
                      return C.Writer && C.Place->Ty->isFloat() &&
                             C.Final->Is.K == Form::Running;
                    });
    Wanted = partsFor(B, Count, isBrief(Run, /*LoopsCount=*/true), HasOrder);
  }
  // All copies of an array together may take this many bytes.
  constexpr int64_t Room = 64 << 20;
  for (const Span &S : Accesses.Spans)
    if (Run.Copied.contains(S.base()))
      Wanted = B.intrinsic(
          Intrinsic::BoundMin, Number,
          {Wanted,
           B.intrinsic(Intrinsic::BoundQuotient, Number,
                       {B.i64(Room), Accesses.Numbers.Sums.emit(
                                         S.Bytes.End - S.Bytes.Begin)})});
  const Expr *Some = B.hold("some", B.i64(1));
  B.emitIf(B.binary(Op::Gt, Count, B.i64(1)), B.collect([&] {
    B.assign(Some, Wanted);
    B.assign(Some, larger(B, Some, B.i64(Of.Launches ? 2 : 1)));
  }));
  Length = B.hold("length", larger(B, divideUp(B, Count, Some), B.i64(1)));
  Parts = B.hold("parts", larger(B, divideUp(B, Count, Length), B.i64(0)));
  Result.Part = Part;
  Result.Parts = Parts;
  Repeat = [this](Block Body) { loopOverPart(B.use(Part), std::move(Body)); };
}

const Expr *Repairs::call(StringRef Member, const Type *Result,
                          Builder::Exprs Arguments) const {
  return B.intrinsic(Intrinsic::Window, Result, Arguments, "_" + Member);
}

void Repairs::apply(Independence &Plan, function_ref<void()> Test,
                    Luggage &Carried, Sharing &Result) {
  Summary &Accesses = *Plan.Accesses;
  for (const Visit &V : Run.Visits)
    Result.ReordersReals |= V.Ty->isFloat() && (V.By.By == Combiner::Add ||
                                                V.By.By == Combiner::Mul);
  for (const Scan &S : Scans)
    Result.ReordersReals |= S.Step->Ty->isFloat() && S.By.By == Combiner::Add;
  if (!Of.Launches || !Run.Copied.empty() || !Scans.empty())
    divide(Accesses, Result);
  for (const Scan &S : Scans)
    B.declare(S.Starts);

  if (!Of.Launches)
    Result.wantSeveral(B, Parts);
  if (!Scans.empty())
    B.emitIf(Result.Holds, B.collect([&] { firstPass(Accesses, Result); }));
  Test();
  for (const Span &S : Accesses.Spans)
    if (Run.Copied.contains(S.base()))
      copy(S, Accesses.Numbers, Carried, Result);
    else if (S.first().first().Updates)
      for (const Updates &Each : updatesOf(S.base()))
        scatter(S, Each, Accesses.Numbers.Sums, Carried, Result);
}

} // namespace offloadcc
