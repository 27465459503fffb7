// OpenMP constructs as a team of one thread runs them. Their loops become maps,
// whose checks then find the last values by themselves.

#include "Privates.h"
#include "offloadcc/IR/Constants.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

template <typename Clause>
static bool isListedIn(const clang::OMPExecutableDirective *D,
                       const clang::VarDecl *V) {
  return any_of(D->getClausesOfKind<Clause>(), [&](const Clause *C) {
    return is_contained(map_range(C->varlist(), variableNamedBy), V);
  });
}

/// A loop of a directive, with its values once they are computed.
struct FunctionLowering::NestLevel : CanonicalLoop {
  const Expr *Start = nullptr, *Stride = nullptr, *Count = nullptr;

  bool dependsOn(const CanonicalLoop &Outer) const {
    return mentions(First, Outer.Counter) || mentions(Bound, Outer.Counter) ||
           mentions(Step, Outer.Counter);
  }
};

static const Expr *arithmeticOn(Builder &B, Op K, const Expr *Left,
                                const Expr *Right) {
  return foldConstant(B, B.binary(K, Left, Right));
}

/// An integer or a pointer, after that many steps.
static const Expr *advanced(Builder &B, const Expr *Start, const Expr *Steps,
                            const Expr *Stride) {
  Steps = B.cast(Steps, Stride->Ty);
  if (Stride->asInt() != 1)
    Steps = arithmeticOn(B, Op::Mul, Steps, Stride);
  if (Start->Ty->isPointer())
    return B.offset(Start, Steps);
  return B.cast(Start->asInt() == 0
                    ? Steps
                    : B.binary(Op::Add, B.cast(Start, Steps->Ty), Steps),
                Start->Ty);
}

void FunctionLowering::countIterations(NestLevel &L) {
  const Type *Ty = type(L.Counter->getType()), *Wide = Types.i64();
  auto Fixed = [&](const Twine &Name, const clang::Expr *E, const Type *To) {
    const Expr *Value = folded(E);
    Value = foldConstant(
        B, B.cast(Value ? Value : B.fullValue([&] { return value(E); }), To));
    return Value->isLiteral() ? Value : B.hold(Name, Value);
  };
  auto Negated = [&](const Expr *E) {
    return arithmeticOn(B, Op::Sub, B.i64(0), E);
  };
  L.Start = Fixed("first", L.First, Ty);
  const Expr *Bound =
      Fixed("bound", L.Bound,
            L.Bound->getType()->isIntegerType() ? type(L.Bound) : Ty);
  // An unsigned counter goes down by a step that wraps around.
  const Type *OfStep = Ty->isInt() && Ty->Bits == 32 ? Types.i32() : Wide;
  L.Stride = L.Step
                 ? foldConstant(B, B.cast(Fixed("step", L.Step, OfStep), Wide))
                 : B.i64(1);
  if (L.Subtracts)
    L.Stride = Negated(L.Stride);
  const Expr *Distance =
      Ty->isPointer()
          ? arithmetic(clang::BO_Sub, Bound, L.Start, L.Counter->getType())
          : foldConstant(B, B.cast(Bound, Wide));
  if (!Ty->isPointer() && L.Start->asInt() != 0)
    Distance = arithmeticOn(B, Op::Sub, Distance, B.cast(L.Start, Wide));
  const Expr *Size = L.Stride;
  if (L.Test == clang::BO_NE ? L.Stride->asInt().value_or(1) < 0
                             : L.Test == clang::BO_GT || L.Test == clang::BO_GE)
    std::tie(Distance, Size) = std::pair(Negated(Distance), Negated(Size));
  if (L.Test == clang::BO_LE || L.Test == clang::BO_GE)
    Distance = arithmeticOn(B, Op::Add, Distance, B.i64(1));
  L.Count =
      Size->asInt() == 1
          ? Distance
          : arithmeticOn(B, Op::Div,
                         arithmeticOn(B, Op::Add, Distance,
                                      arithmeticOn(B, Op::Sub, Size, B.i64(1))),
                         Size);
  // A negative start may be compared as a large unsigned number.
  if (Ty->isInt() && Ty->Signed && !Bound->Ty->Signed &&
      L.Start->asInt().value_or(-1) < 0 &&
      (L.Test == clang::BO_LT || L.Test == clang::BO_LE))
    L.Count =
        B.select(B.binary(Op::Lt, L.Start, B.zero(Ty)), B.i64(0), L.Count);
}

/// With a size of chunks, a thread may know which iteration it ran before.
static bool belongsToIteration(const clang::OMPExecutableDirective *D,
                               const clang::VarDecl *V) {
  const auto *Schedule = D->getSingleClause<clang::OMPScheduleClause>();
  return isa<clang::OMPLoopDirective>(D) &&
         V->getType().getNonReferenceType().isTriviallyCopyableType(
             V->getASTContext()) &&
         !(Schedule && Schedule->getChunkSize() &&
           Schedule->getScheduleKind() == clang::OMPC_SCHEDULE_static);
}

void FunctionLowering::declarePrivates(const clang::OMPExecutableDirective *D,
                                       bool OfIteration, Privates &Own) {
  const auto *Loop = dyn_cast<clang::OMPLoopDirective>(D);
  for (const auto *C : D->getClausesOfKind<clang::OMPPrivateClause>())
    for (auto [Item, Copy] : zip(C->varlist(), C->private_copies()))
      if (const clang::VarDecl *V = variableNamedBy(Item);
          belongsToIteration(D, V) == OfIteration &&
          !(Loop &&
            is_contained(map_range(Loop->counters(), variableNamedBy), V)))
        Own.declare(V, Copy);
}

void FunctionLowering::copyFirstPrivates(const clang::OMPExecutableDirective *D,
                                         Privates &Own) {
  for (const auto *C : D->getClausesOfKind<clang::OMPFirstprivateClause>())
    for (auto [Item, Copy, Source] :
         zip(C->varlist(), C->private_copies(), C->inits())) {
      const clang::VarDecl *V = variableNamedBy(Item);
      clang::QualType T = Item->getType();
      if (isListedIn<clang::OMPLastprivateClause>(D, V) ||
          !mentions(D->getRawStmt(), V) || T.isConstant(Context))
        continue;
      if (T.isTriviallyCopyableType(Context) && T->isConstantSizeType()) {
        const Expr *Original = place(Item);
        if (T->isScalarType())
          Own.hold(V, value(Item));
        else
          B.assign(Own.hold(V, nullptr), Original);
      } else if (T->isArrayType()) {
        unsupported(Item, "this kind of 'firstprivate' array");
      } else {
        Own.bind(variableNamedBy(Source), place(Item));
        Own.declare(V, Copy);
      }
    }
}

/// Its own standard says that its iterations may run on threads and in lanes. A
/// `simd` alone may still read what a later iteration stores.
static bool isVouched(const clang::OMPLoopDirective *D) {
  omp::Directive Kind = D->getDirectiveKind();
  return (clang::isOpenMPGenericLoopDirective(Kind) ||
          D->hasClausesOfKind<clang::OMPOrderClause>() ||
          (clang::isOpenMPSimdDirective(Kind) && sharesOutLoop(D))) &&
         !D->hasClausesOfKind<clang::OMPSafelenClause>() &&
         !D->hasClausesOfKind<clang::OMPIfClause>();
}

void FunctionLowering::emitMap(const clang::OMPLoopDirective *D,
                               Variable *Index, const Expr *Count,
                               function_ref<void()> Body) {
  SaveAndRestore Inside(InMap, true);
  Stmt S{.K = Stmt::Map,
         .Offered = true,
         .Loc = B.Loc,
         .Var = Index,
         .Operands = {Count}};
  S.Vouched = Unit.Options.TrustsMaps || isVouched(D);
  S.Bodies.push_back(B.scope(Body));
  Inside.get() ? (void)B.emit(std::move(S)) : emitInEitherForm(std::move(S));
}

/// Clang has written down how many iterations there are, and where each is.
void FunctionLowering::mapOverIterators(const clang::OMPLoopDirective *D,
                                        const clang::Stmt *Loop) {
  const clang::VarDecl *Counter = variableNamedBy(D->counters()[0]);
  if (D->getLoopsNumber() != 1 || Counter->getType().isDestructedType() ||
      isa<clang::OMPCapturedExprDecl>(Counter) ||
      D->hasClausesOfKind<clang::OMPLinearClause>() ||
      isListedIn<clang::OMPLastprivateClause>(D, Counter))
    return (void)unsupported(Loop, "this form of loop");
  const auto *Range = dyn_cast<clang::CXXForRangeStmt>(Loop);
  if (Range) {
    statement(Range->getInit());
    statement(Range->getRangeStmt());
    statement(Range->getEndStmt());
  }
  if (const auto *Several =
          dyn_cast_if_present<clang::CompoundStmt>(D->getPreInits()))
    for (const clang::Stmt *Each : Several->body())
      statement(Each);
  else
    statement(D->getPreInits());
  const Expr *Count = B.hold("count", B.i64(0));
  const Expr *Runs = B.fullValue([&] { return condition(D->getPreCond()); });
  B.emitIf(Runs, B.scope([&] {
    B.fullExpression([&] {
      B.assign(Count, B.cast(value(D->getNumIterations()), Count->Ty));
    });
  }));
  Variable *Index = B.variable("number", Types.i64());
  emitMap(D, Index, Count, [&] {
    Privates Own(*this);
    const clang::VarDecl *Number = variableNamedBy(D->getIterationVariable());
    Own.bind(Number,
             B.hold("position", B.cast(B.use(Index), type(Number->getType()))));
    Own.hold(Counter, nullptr);
    statement(D->updates()[0]);
    declarePrivates(D, /*OfIteration=*/true, Own);
    if (Range)
      statement(Range->getLoopVarStmt());
    B.emit(block(Range ? Range->getBody()
                       : llvm::cast<clang::ForStmt>(Loop)->getBody()));
  });
}

void FunctionLowering::mapOverCounters(const clang::OMPLoopDirective *D,
                                       MutableArrayRef<NestLevel> Nest) {
  // Only counts that are known before the first map let a nest collapse.
  for (auto [Depth, L] : enumerate(Nest))
    if (none_of(Nest.take_front(Depth),
                [&](const NestLevel &Outer) { return L.dependsOn(Outer); }))
      countIterations(L);
  // A `linear` variable is set anew by each iteration, and keeps its last
  // value.
  SmallVector<NestLevel> Linear;
  for (const auto *C : D->getClausesOfKind<clang::OMPLinearClause>())
    for (const clang::Expr *Item : C->varlist())
      if (variableNamedBy(Item) != Nest[0].Counter)
        Linear.push_back(
            {{.Counter = variableNamedBy(Item)},
             B.hold("first", value(Item)),
             B.i64(C->getStep() ? C->getStep()
                                      ->EvaluateKnownConstInt(Context)
                                      .getExtValue()
                                : 1),
             Nest[0].Count});
  auto Level = [&](auto &Self, size_t Depth) -> void {
    NestLevel L = Nest[Depth];
    if (!L.Count)
      countIterations(L);
    const Type *Ty = L.Start->Ty;
    bool IsIndex = L.Start->asInt() == 0 && L.Stride->asInt() == 1 &&
                   Ty->isInt() && Ty->Signed && Ty->Bits >= 32;
    Variable *Index = IsIndex ? B.variable(identifier(L.Counter), Ty)
                              : B.variable("number", Types.i64());
    emitMap(D, Index, L.Count, [&] {
      Privates Own(*this);
      if (IsIndex)
        Own.bind(L.Counter, B.use(Index));
      else
        Own.hold(L.Counter, advanced(B, L.Start, B.use(Index), L.Stride));
      if (Depth + 1 < Nest.size())
        return Self(Self, Depth + 1);
      for (const NestLevel &Other : Linear)
        B.assign(placeOf(Other.Counter, Here),
                 advanced(B, Other.Start, B.use(Index), Other.Stride));
      for (const clang::Expr *Inner : drop_begin(D->counters(), Nest.size()))
        if (!isListedIn<clang::OMPLastprivateClause>(D, variableNamedBy(Inner)))
          Own.hold(variableNamedBy(Inner), nullptr);
      declarePrivates(D, /*OfIteration=*/true, Own);
      B.emit(block(L.Written->getBody()));
    });
  };
  Level(Level, 0);

  SmallVector<NestLevel> Kept;
  for (const NestLevel &L : Nest)
    if (!isa<clang::DeclStmt>(L.Written->getInit()) &&
        (isListedIn<clang::OMPLastprivateClause>(D, L.Counter) ||
         (clang::isOpenMPSimdDirective(D->getDirectiveKind()) &&
          !isListedIn<clang::OMPPrivateClause>(D, L.Counter))))
      Kept.push_back(L);
  for (const NestLevel &L : Kept)
    if (L.Count)
      B.emitIf(B.binary(Op::Gt, L.Count, B.i64(0)), B.collect([&] {
        B.assign(placeOf(L.Counter, Here),
                 advanced(B, L.Start, L.Count, L.Stride));
      }));
    else
      unsupported(L.Written, "the last value of a counter whose range varies");
}

void FunctionLowering::associatedCode(const clang::OMPExecutableDirective *D) {
  const auto *Loop = dyn_cast<clang::OMPLoopDirective>(D);
  if (!Loop)
    return B.emit(
        block(D->isStandaloneDirective() ? nullptr : D->getRawStmt()));
  SmallVector<NestLevel> Nest;
  const clang::Stmt *First = D->getRawStmt()->IgnoreContainers(), *S = First;
  while (std::optional<CanonicalLoop> L = Nest.size() < Loop->getLoopsNumber()
                                              ? CanonicalLoop::match(S)
                                              : std::nullopt)
    S = Nest.emplace_back(NestLevel{*L}).Written->getBody()->IgnoreContainers();
  if (!Nest.empty())
    mapOverCounters(Loop, Nest);
  else if (isa<clang::ForStmt, clang::CXXForRangeStmt>(First))
    mapOverIterators(Loop, First);
  else
    unsupported(First, "a loop that OpenMP transforms");
}

void FunctionLowering::inOneThread(const clang::OMPExecutableDirective *D) {
  bool Locks = isa<clang::OMPCriticalDirective, clang::OMPAtomicDirective>(D);
  Target.HasCritical |= Locks;
  Target.HasOrphan |= Team == TeamSize::Unknown && !standsAlone(D) && !Locks;
  SaveAndRestore Alone(Team, TeamSize::One);
  SaveAndRestore Outer(Reductions);
  B.emitScope(B.scope([&] {
    Privates Own(*this);
    copyFirstPrivates(D, Own);
    declarePrivates(D, /*OfIteration=*/false, Own);
    size_t Earlier = Reductions.size();
    startReductions(D, Own);
    associatedCode(D);
    for (const Reduction &R : ArrayRef(Reductions).drop_front(Earlier))
      combine(R, R.Original, R.Held);
  }));
}

} // namespace offloadcc
