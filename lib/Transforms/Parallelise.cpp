#include "Iterations.h"
#include "Widener.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Up to this size, all that an iteration calls is inlined into it.
constexpr size_t MaxInlinedIteration = 8000;
/// Two hide the latency of a chain of results. Four would spill.
constexpr unsigned RegistersPerValue = 2;

/// A call of one iteration, and the function that does a group of them.
struct Plan {
  const Expr *Scalar = nullptr;
  Function *Vector = nullptr;
  unsigned Lanes = 1;
};

/// The variable that `for (...; i < end; i++)` counts, where `end` is fixed.
Variable *counterOf(const Stmt &Loop, const Function &In) {
  const Expr *Test = Loop.operand(0);
  const Block &Step = Loop.Bodies[1];
  if ((Test->K != Op::Lt && Test->K != Op::Le) || Step.size() != 1 ||
      Step[0].K != Stmt::Assign)
    return nullptr;
  Variable *Counter = Step[0].operand(0)->Var;
  const Expr *Next = Step[0].operand(1), *Tested = Test->operand(0);
  if (Tested->K == Op::Cast && Tested->Ty->isInt() && Tested->Ty->Bits == 64)
    Tested = Tested->operand(0);
  VariableSet Changed = assignedVariables(Loop.Bodies[0]);
  Changed.set_union(addressedVariables(In.Body));
  bool Counts = Counter && Counter->Ty->isInt() && Tested->Var == Counter &&
                Next->K == Op::Add && Next->operand(0)->Var == Counter &&
                Next->operand(1)->asInt() == 1 && !Changed.contains(Counter) &&
                !hasEffects(Test) &&
                !anyExpr(Test->operand(1),
                         [&](const Expr *E) { return E->Var == Counter; });
  return Counts ? Counter : nullptr;
}

bool isSmallWhenInlined(Function *Root) {
  DenseMap<const Function *, size_t> Sizes;
  for (const Function *F : reachableFunctions(Root)) {
    size_t Size = sizeOf(F->Body);
    // A callee that is not yet measured closes a cycle.
    forEachCall(F->Body, [&](Function *Callee, Location) {
      Size += Sizes.lookup_or(Callee, MaxInlinedIteration);
    });
    if ((Sizes[F] = Size) > MaxInlinedIteration)
      return false;
  }
  return true;
}

std::string at(Location Loc) { return Loc ? ", at " + Loc.str() : ""; }

class Paralleliser {
public:
  Paralleliser(Module &M, const VectorOptions &Options)
      : B(M), Shapes(M), Options(Options) {}

  Diagnostics run() {
    for (Function *F : reachableFunctions(B.M.Roots))
      outlineMaps(B, *F);
    // Planning reads callees, so nothing changes until all is planned.
    std::vector<Function *> Functions = reachableFunctions(B.M.Roots);
    std::deque<Plan> Plans;
    for (Function *F : Functions)
      plan(*F, F->Body, Plans);
    for (Function *F : Functions)
      expand(B, F->Body, [&](Stmt S) {
        if (!isParallel(S)) {
          B.emit(std::move(S));
          return;
        }
        if (S.K == Stmt::Map)
          emitMap(*F, S, Plans.front());
        else
          emitLoop(std::move(S), Plans.front());
        Plans.pop_front();
      });
    return std::move(Remarks);
  }

private:
  /// Inner statements come first, as they do in `expand`.
  void plan(Function &F, const Block &Body, std::deque<Plan> &Plans) {
    for (const Stmt &S : Body) {
      for (const Block &Inner : S.Bodies)
        plan(F, Inner, Plans);
      if (!isParallel(S))
        continue;
      B.Loc = S.Loc;
      Plan &P = Plans.emplace_back();
      std::string Why = vectorise(F, S, P);
      StringRef What = S.Simd ? "loop" : "map";
      Remarks.push_back(
          Why.empty() ? Diagnostic(Diag::Vectorised, S.Loc, What, P.Lanes)
                      : Diagnostic(Diag::NotVectorised, S.Loc, What, Why));
    }
  }

  std::string obstacle(ArrayRef<Function *> Copies, bool InOrder) {
    const ShapeFacts &Facts = Shapes.facts();
    std::string Why;
    for (const Function *F : Copies) {
      for (const ShapeFacts::Event &E : Facts.Obstacles.lookup(F))
        return E.Text + at(E.Loc);
      for (const ShapeFacts::Event &E : Facts.SharedWrites.lookup(F))
        return "its iterations all write one object" + at(E.Loc);
      forEachStmt(F->Body, [&](const Stmt &S) {
        if (InOrder && S.K == Stmt::Declare &&
            anyExpr(S, [](const Expr *E) { return E->K == Op::AtomicAdd; }))
          Why = "it uses the result of atomicAdd" + at(S.Loc);
      });
    }
    return Why;
  }

  /// Returns why not, if it cannot be done.
  std::string vectorise(Function &F, const Stmt &S, Plan &P) {
    if (S.K == Stmt::Map) {
      P.Scalar = S.Bodies[0].front().operand(0);
    } else if (anyExit(S.Bodies[0],
                       [](const Stmt &J) { return J.K != Stmt::Continue; })) {
      return "it exits early";
    } else if (Variable *Counter = counterOf(S, F)) {
      P.Scalar = outlineIteration(B, F, S.Bodies[0], Counter,
                                  addressedVariables(F.Body));
    } else {
      return "it does not count up by one to a fixed end";
    }
    Function *Shaped =
        Shapes.analyse(P.Scalar->Callee, /*Aligned=*/S.K == Stmt::Map);
    std::vector<Function *> Copies = reachableFunctions(Shaped);
    erase_if(Copies, [&](Function *Each) {
      return !Shapes.facts().Copies.contains(Each);
    });
    if (std::string Why = obstacle(Copies, S.Simd); !Why.empty())
      return Why;

    // Each level would take as much stack again for every lane.
    if (any_of(recursiveFunctions(Shaped),
               [&](Function *Each) { return is_contained(Copies, Each); }))
      return "it is recursive";

    size_t Wide = 0, Narrow = 0;
    for (const Function *Each : Copies) {
      forEachExpr(Each->Body, [&](const Expr *E) {
        if (varies(E->Ty) && !E->Ty->isBool())
          ++(E->Ty->Bits == 64 ? Wide : Narrow);
      });
    }
    unsigned Bits = Narrow > 2 * Wide ? 32 : 64;
    P.Lanes = RegistersPerValue * Options.Bytes * 8 / Bits;
    std::unique_ptr<Widener> &W = Wideners[{P.Lanes, Bits}];
    if (!W)
      W = std::make_unique<Widener>(B.M, Shapes.facts(), P.Lanes, Bits,
                                    Options.Exact);
    P.Vector = W->function(Shaped, /*Masked=*/false);
    P.Vector->AlwaysInline = true;
    if (isSmallWhenInlined(P.Vector))
      for (Function *Each : reachableFunctions(P.Vector))
        Each->AlwaysInline = true;
    return "";
  }

  /// Runs whole groups of lanes while that many iterations are left.
  void emitGroups(const Expr *Counter, const Expr *End, bool Inclusive,
                  Function *Vector, unsigned Lanes, Builder::Exprs Arguments) {
    const Type *Distance = B.Types.u64();
    const Expr *Next = B.cast(Counter, End->Ty);
    const Expr *Left =
        B.binary(Op::Sub, B.cast(End, Distance), B.cast(Next, Distance));
    B.emitLoop(B.binary(Op::LogicalAnd, B.binary(Op::Lt, Next, End),
                        B.binary(Op::Ge, Left,
                                 B.integer(Distance, Lanes - Inclusive))),
               B.collect([&] { B.evaluate(B.call(Vector, Arguments)); }),
               B.collect([&] {
                 B.assign(Counter, B.binary(Op::Add, Counter,
                                            B.integer(Counter->Ty, Lanes)));
               }));
  }

  void emitLoop(Stmt S, const Plan &P) {
    const Expr *Test = S.operand(0);
    if (P.Vector)
      emitGroups(P.Scalar->operand(0), Test->operand(1), Test->K == Op::Le,
                 P.Vector, P.Lanes, P.Scalar->Operands);
    S.Simd = false;
    B.emit(std::move(S));
  }

  /// A function that runs the iterations from `next` up to `end`.
  Function *range(const Function &In, const Plan &P) {
    Variable *Next = B.variable("next", B.Types.i64()),
             *End = B.variable("end", B.Types.i64());
    Function *F =
        B.function(In.Name + "_range", B.Types.voidType(), {Next, End});
    Function *Iteration = P.Scalar->Callee;
    SmallVector<const Expr *> Arguments = {
        B.cast(B.use(Next), Iteration->Parameters[0]->Ty)};
    for (const Variable *Captured : drop_begin(Iteration->Parameters)) {
      F->Parameters.push_back(B.M.addVariable(*Captured));
      Arguments.push_back(B.use(F->Parameters.back()));
    }
    F->Body = B.collect([&] {
      auto Run = [&](Function *Callee, unsigned Lanes) {
        const Expr *Last = B.binary(Op::Add, B.use(Next), B.i64(Lanes - 1));
        B.emitLoop(B.binary(Op::Lt, Last, B.use(End)),
                   B.collect([&] { B.evaluate(B.call(Callee, Arguments)); }),
                   B.collect([&] {
                     B.assign(B.use(Next),
                              B.binary(Op::Add, B.use(Next), B.i64(Lanes)));
                   }));
      };
      if (P.Vector)
        Run(P.Vector, P.Lanes);
      Run(Iteration, 1);
    });
    return F;
  }

  void emitMap(const Function &In, const Stmt &S, const Plan &P) {
    Function *Range = range(In, P);
    auto Run = [&](const Expr *First, const Expr *End) {
      SmallVector<const Expr *> Arguments = {First, End};
      append_range(Arguments, drop_begin(P.Scalar->Operands));
      return B.collect([&] { B.evaluate(B.call(Range, Arguments)); });
    };
    B.emitScope(B.collect([&] {
      const Expr *Count = B.hold("count", S.operand(0));
      const Expr *Chunk =
          B.hold("chunk", B.named(Op::Native, "offloadcc_chunk", Count->Ty,
                                  {Count, B.i64(P.Lanes)}));
      Variable *First = B.variable("first", Count->Ty);
      const Expr *End = B.binary(Op::Add, B.use(First), Chunk);
      Block Threads = B.collect([&] {
        B.emitCountedLoop(
            First, B.i64(0), Count, Chunk,
            Run(B.use(First),
                B.select(B.binary(Op::Lt, End, Count), End, Count)));
      });
      B.emitIf(B.binary(Op::Ge, Chunk, Count), Run(B.i64(0), Count),
               B.collect([&] {
                 Stmt &Parallel = B.emit(Stmt::Directive);
                 Parallel.Text = "omp parallel for schedule(dynamic)";
                 Parallel.Bodies.push_back(std::move(Threads));
               }));
    }));
  }

  Builder B;
  ShapeAnalysis Shapes;
  const VectorOptions &Options;
  std::map<std::pair<unsigned, unsigned>, std::unique_ptr<Widener>> Wideners;
  Diagnostics Remarks;
};

} // namespace

void parallelise(Module &M, const VectorOptions &Options, Report &Out) {
  append_range(Out.Others, Paralleliser(M, Options).run());
}

} // namespace offloadcc
