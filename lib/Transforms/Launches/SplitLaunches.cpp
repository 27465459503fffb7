#include "../Abstractions/AbstractionRemover.h"
#include "../Abstractions/Abstractions.h"
#include "../CodeSize.h"
#include "../Maps/Groups.h"
#include "../Maps/Iterations.h"
#include "HostPart.h"
#include "Kernels.h"
#include "offloadcc/Analysis/Accesses.h"
#include "offloadcc/Transforms/Passes.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// The chains of calls from an entry towards its maps. Their number can double
/// with each function.
constexpr size_t MaxChains = 10000;
/// In expression nodes. A larger entry is not split a second time.
constexpr size_t MaxSimplifiedEntry = 5000;
/// Of serial code that is copied into both branches before it.
constexpr size_t MaxJoinedSize = 200;

size_t countChains(Function &F, const FunctionSet &Callees) {
  DenseMap<const Function *, size_t> Counts;
  for (const Function *Each : reachableFunctions(&F)) {
    size_t Count = 0;
    forEachCall(Each->Body, [&](Function *Callee, Location) {
      if (Callees.contains(Callee))
        Count = std::min(Count + 1 + Counts.lookup(Callee), MaxChains + 1);
    });
    Counts[Each] = Count;
  }
  return Counts.at(&F);
}

/// Gives an entry variables of its own for the parameters that it changes.
void copyChangedParameters(Builder &B, Function &F) {
  VariableSet Changed = changedVariables(F.Body);
  F.Body = B.collect([&] {
    for (Variable *&P : F.Parameters)
      if (Changed.contains(P)) {
        Variable *Own = std::exchange(P, B.M.addVariable(*P));
        Own->Restrict = Own->ReadOnly = Own->ByAddress = false;
        B.declare(Own, B.use(P));
      }
    B.emit(std::move(F.Body));
  });
}

/// A launch takes scalars only, so a struct is read where the host has it.
void passStructsByAddress(Builder &B, Function &F) {
  Substitution With;
  for (Variable *&P : F.Parameters)
    if (P->Ty->isAggregate()) {
      Variable *Pointer = B.M.addVariable(*P);
      Pointer->Ty = B.Types.pointer(P->Ty);
      Pointer->ByAddress = true;
      Pointer->Extent = P->Ty->Size;
      With[std::exchange(P, Pointer)] = B.deref(B.use(Pointer));
    }
  substitute(B, F.Body, With);
}

/// Serial code waits as long as it can, so that one launch runs much of it. It
/// can follow a map of a single group in that map's launch.
class Splitter {
public:
  /// Pointers may lead to the `Escaping` variables.
  Splitter(Builder &B, Function &Entry, const VariableSet &Escaping,
           unsigned &KernelCount)
      : B(B), Entry(Entry), Escaping(Escaping), KernelCount(KernelCount) {}

  Block whole(bool IndexesThreads) {
    return B.collect([&] {
      launch(Entry.Body, B.i64(IndexesThreads ? 0 : 1), IndexesThreads);
    });
  }

  Block split() {
    Part.emplace(Entry);
    std::vector<Field> Fields = {{"answer", B.Types.i64(), 0}};
    for (const Variable *V : Part->frame())
      Fields.push_back({V->Name, V->Ty, 0});
    Variable *Frame = B.variable("frame", B.Types.pointer(B.Types.naturalRecord(
                                              Entry.Name + "_frame", Fields)));
    const Expr *Whole = B.deref(B.use(Frame));
    Answer = B.field(Whole, 0);
    for (auto [I, V] : enumerate(Part->frame()))
      InFrame[V] = B.field(Whole, I + 1);

    Block Body = skeleton(Entry.Body);
    dropLastFetches(Body);
    substitute(B, Body, InFrame);
    if (usedVariables(Body).contains(Frame)) {
      Frame->Frame = true;
      Entry.Parameters.push_back(Frame);
    }
    return Body;
  }

private:
  using Leaves = SmallVector<const Stmt *>;

  /// The end of the call waits anyway.
  static void dropLastFetches(Block &Body) {
    if (!Body.empty() && Body.back().K == Stmt::Fetch)
      Body.pop_back();
    else if (!Body.empty() && isEnteredOnce(Body.back()))
      for (Block &Inner : Body.back().Bodies)
        dropLastFetches(Inner);
  }

  void launch(Block Body, const Expr *Count, bool IndexesThreads = false) {
    substitute(B, Body, InFrame);
    VariableSet Given = freeVariables(Body);
    Function *Kernel =
        makeKernel(B, Entry, Body, Given.getArrayRef(), /*Exported=*/false);
    Kernel->Symbol = (isASCII(Entry.Name) && isAlpha(Entry.Name[0]) &&
                              !StringRef(Entry.Name).contains('$')
                          ? Entry.Name
                          : "kernel") +
                     "_launch" + std::to_string(++KernelCount);
    SmallVector<const Expr *> Operands = {Count};
    for (Variable *V : Given)
      Operands.push_back(B.use(V));
    erase_if(Body, [](const Stmt &S) { return S.K == Stmt::Map; });
    if (anyStmt(Body, marksInOrder) ||
        any_of(reachableFrom(Body), [](const Function *F) {
          return anyStmt(F->Body, marksInOrder);
        }))
      B.evaluate(B.intrinsic(Intrinsic::InOrder, B.Types.voidType()));
    Stmt &S = B.emit(Stmt::Launch, Operands);
    S.Callee = Kernel;
    S.IndexesThreads = IndexesThreads;
  }

  const Expr *fetch(const Expr *Place) {
    Variable *V = B.variable("answer", Place->Ty);
    B.emit(Stmt::Fetch, Place).Var = V;
    return B.use(V);
  }

  /// Runs the waiting leaves on one thread. One that jumps out of them answers
  /// with the number of its jump, which the host then makes.
  void flush() {
    if (Waiting.empty())
      return;
    Block Jumps, Body = std::exchange(Waiting, {});
    expandExits(B, Body, [&](Stmt S) {
      Jumps.push_back(std::move(S));
      B.assign(Answer, B.i64(static_cast<int64_t>(Jumps.size())));
      B.emit(Stmt::Return);
    });
    if (!Jumps.empty())
      append_range(Body, B.collect([&] { B.assign(Answer, B.i64(0)); }));
    int64_t Threads = Body[0].K == Stmt::Map ? groupSizeOf(Body[0]) : 1;
    // What the host does next may rest on a check there, as a division does.
    bool Checks = mayStop(Body);
    launch(std::move(Body), B.i64(Threads));
    const Expr *Taken = Jumps.empty() && !Checks ? nullptr : fetch(Answer);
    for (auto [I, Jump] : enumerate(Jumps))
      B.emitIf(B.binary(Op::Eq, Taken, B.i64(static_cast<int64_t>(I) + 1)),
               {Jump});
  }

  /// Whether the waiting code uses only variables that no pointer leads to.
  bool isWaitingQuiet() const {
    return !effectsWithCallees(Waiting).any(
               Effects::Accesses | Effects::Lasting | Effects::OfThread) &&
           !anyExit(Waiting) &&
           set_intersection(usedVariables(Waiting), Escaping).empty();
  }

  /// Whether the waiting code may run after S, as far as jumps and variables
  /// go.
  bool commutesWith(const Stmt &S) const {
    auto Changes = [](Statements One, Statements Other) {
      return !set_intersection(changedVariables(One), usedVariables(Other))
                  .empty();
    };
    return !anyExit(Waiting) && !anyExit(S) && S.K != Stmt::Case &&
           !contains(S, Stmt::Label) && !Changes(S, Waiting) &&
           !Changes(Waiting, S);
  }

  /// An integer or a truth value, where the host can use it.
  const Expr *onHost(const Expr *E) {
    if (anyExit(Waiting))
      flush();
    if (Part->canCompute(E))
      return E;
    if (E->K == Op::Variable) {
      flush();
      return fetch(E);
    }
    append_range(Waiting,
                 B.collect([&] { B.assign(Answer, B.cast(E, Answer->Ty)); }));
    flush();
    return B.cast(fetch(Answer), E->Ty);
  }

  static bool mayStop(Statements Code) {
    return effectsWithCallees(Code).any(Effects::Stops);
  }

  /// A check that passes then costs no launch.
  void checkOnHost(Stmt S) {
    if (!isWaitingQuiet() || !commutesWith(S))
      flush();
    Block Later = std::exchange(Waiting, {});
    for (Block &Branch : S.Bodies)
      Branch = B.collect([&] {
        Waiting = Branch;
        flush();
      });
    B.emit(std::move(S));
    Waiting = std::move(Later);
  }

  void leaf(const Stmt &S) {
    if (Part->canRun(S)) {
      if (!Waiting.empty() && !commutesWith(S))
        flush();
      B.emit(S);
    } else if (S.K == Stmt::If && Part->canCompute(S.operand(0)) &&
               mayStop(S)) {
      checkOnHost(S);
    } else if (S.K != Stmt::Declare) {
      Waiting.push_back(S);
    } else if (!S.Operands.empty()) {
      append_range(Waiting,
                   B.collect([&] { B.assign(B.use(S.Var), S.operand(0)); }));
    }
  }

  void askRuntime(Stmt S) {
    auto Operands = mapOperands(S.operand(0), [&](const Expr *E) {
      if (!E->Ty->isPointer() || Part->canCompute(E))
        return onHost(E);
      return B.cast(onHost(B.intrinsic(Intrinsic::Position, Answer->Ty, E)),
                    E->Ty);
    });
    // Only an inspection looks at what the device has computed.
    if (S.operand(0)->Is != Intrinsic::Apart)
      flush();
    S.Operands[0] = S.operand(0)->Is == Intrinsic::Fetched
                        ? Operands[0]
                        : B.remake(S.operand(0), S.operand(0)->Ty, Operands);
    if (!Part->frame().contains(S.Var)) {
      B.emit(std::move(S));
      return;
    }
    S.Operands[0] = B.hold(S.Var->Name, S.operand(0));
    leaf(S);
  }

  static bool isSingleGroup(const Stmt &S) {
    return S.K == Stmt::Map && groupSizeOf(S) > 1 && S.Helps;
  }

  void map(const Stmt &S) {
    int64_t Size = groupSizeOf(S);
    if (isSingleGroup(S)) {
      flush();
      Waiting = B.collect([&] { emitLaunchedMap(B, S, S.operand(0)); });
      return;
    }
    const Expr *Count = B.hold("count", onHost(S.operand(0)));
    flush();
    launch(B.collect([&] { emitLaunchedMap(B, S, Count); }),
           Size > 1 ? B.binary(Op::Mul, Count, B.i64(Size)) : Count);
  }

  /// Each path through a scope or a branch ends in the `Following` leaves.
  void control(const Stmt &S, const Leaves &Following) {
    Stmt New{.K = S.K, .Loc = S.Loc, .Operands = S.Operands, .Text = S.Text};
    if (S.K == Stmt::If || S.K == Stmt::Switch)
      New.Operands[0] = onHost(S.operand(0));
    if (!isEnteredOnce(S) || !isWaitingQuiet() ||
        sizeOf(Waiting) > MaxJoinedSize)
      flush();
    Block Test, Before = std::exchange(Waiting, {});
    if (S.K == Stmt::Loop && !Part->canCompute(S.operand(0))) {
      Test = B.collect([&] { B.breakUnless(onHost(S.operand(0))); });
      New.Operands[0] = B.boolean(true);
    }
    for (const Block &Inner : S.Bodies) {
      Waiting = Before;
      New.Bodies.push_back(skeleton(Inner, Following));
    }
    if (!Test.empty())
      New.Bodies[0].insert(New.Bodies[0].begin(), Test.begin(), Test.end());
    B.emit(std::move(New));
  }

  static bool isEnteredOnce(const Stmt &S) {
    return S.K == Stmt::Scope || S.K == Stmt::If;
  }

  bool isSerial(const Stmt &S) const {
    return !Part->isSkeleton(S) && !Part->canRun(S);
  }

  bool endsInSerialCode(const Stmt &S) const {
    return isSerial(S) ||
           (isEnteredOnce(S) && all_of(S.Bodies, [&](const Block &Inner) {
              return !Inner.empty() && endsInSerialCode(Inner.back());
            }));
  }

  Block skeleton(const Block &Body, const Leaves &After = {}) {
    Leaves All = to_vector_of<const Stmt *>(make_pointer_range(Body));
    append_range(All, After);
    return B.collect([&] {
      for (ArrayRef Rest(All); !Rest.empty();) {
        const Stmt &S = *Rest.consume_front();
        B.Loc = S.Loc;
        if (!Part->isSkeleton(S)) {
          leaf(S);
          continue;
        }
        Leaves Following;
        for (size_t Size = 0; !Rest.empty() && isSerial(*Rest[0]) &&
                              endsInSerialCode(S) &&
                              !effectsOf(*Rest[0]).any(Effects::Calls) &&
                              (Size += sizeOf(*Rest[0])) <= MaxJoinedSize;)
          Following.push_back(Rest.consume_front());
        // It would rather join a single group inside S than pass it by.
        Block Later;
        if ((S.K == Stmt::Map || !isEnteredOnce(S) ||
             !anyStmt(S, isSingleGroup)) &&
            Following.empty() && !Waiting.empty() && isWaitingQuiet() &&
            commutesWith(S))
          Later = std::exchange(Waiting, {});
        if (asksRuntime(S))
          askRuntime(S);
        else if (S.K == Stmt::Map)
          map(S);
        else
          control(S, Following);
        append_range(Waiting, Later);
      }
      flush();
    });
  }

  Builder &B;
  Function &Entry;
  const VariableSet &Escaping;
  unsigned &KernelCount;
  std::optional<HostPart> Part;
  Substitution InFrame;
  const Expr *Answer = nullptr;
  Block Waiting;
};

/// Needs outlined maps.
void makeHost(Builder &B, Function &Entry, const VariableSet &Escaping,
              bool IndexesThreads, bool KeepsCalls, unsigned &KernelCount) {
  B.Loc = Entry.Loc;
  passStructsByAddress(B, Entry);
  Block HostLoads = hoistLoads(B, Entry, KeepsCalls);
  Splitter S(B, Entry, Escaping, KernelCount);
  Block Body =
      anyStmt(Entry.Body, needsHost) ? S.split() : S.whole(IndexesThreads);
  Entry.Body = std::move(HostLoads);
  append_range(Entry.Body, Body);
  Entry.Role = Function::Host;
}

/// How many of a host function's transfers would have no known range.
size_t countWholeTransfers(Builder &B, const Function &Host) {
  Symbols Terms(B);
  Accesses Found = findAccesses(Host, B, Terms);
  if (Found.ReadsAnywhere)
    return SIZE_MAX;
  size_t Count = 0;
  for (const Footprint &Use : make_second_range(Found.Footprints))
    Count += Use.Followed + Use.WrittenBeyond +
             count_if(concat<const ByteRange>(Use.Read, Use.Written),
                      [](const ByteRange &Bytes) { return !Bytes.isKnown(); });
  return Count;
}

} // namespace

void splitLaunches(Module &M, const LaunchOptions &Options, Report &Out) {
  Builder B(M);
  FunctionSet Mapping = functionsReaching(
      M.Roots, [](const Function &F) { return anyStmt(F.Body, needsHost); });
  FunctionSet Indexing = functionsReaching(M.Roots, [](const Function &F) {
    return effectsOf(F.Body).any(Effects::OfThread);
  });
  auto Indexes = [&](const Expr *E) {
    return E->has(IntrinsicInfo::OfThread) || Indexing.contains(E->Callee);
  };

  AbstractionRemover Remover(M);
  Findings Found;
  std::vector<Function *> Exported;
  unsigned KernelCount = 0;
  for (Function *Entry : M.Roots) {
    B.Loc = Entry->Loc;
    if (countChains(*Entry, Mapping) > MaxChains) {
      Found[Entry].emplace_back(Diag::TooManyChains, Entry->Loc, MaxChains);
      continue;
    }
    inlineAll(B, *Entry, Mapping);
    copyChangedParameters(B, *Entry);
    Function *Written =
        Options.KeepsCalls || Indexing.contains(Entry) ||
                sizeWithCallees(Entry, MaxSimplifiedEntry) == MaxSimplifiedEntry
            ? nullptr
            : copyFunction(B, *Entry);
    VariableSet Escaping = addressedVariables(Entry->Body);
    outlineMaps(B, *Entry);
    // Inside a map, which is by now a new function, asking for the thread is
    // harmless.
    bool IndexesThreads = anyExpr(Entry->Body, Indexes);
    B.Loc = Entry->Loc;
    if (IndexesThreads && anyStmt(Entry->Body, needsHost)) {
      Found[Entry].emplace_back(Diag::ThreadsAndMap, Entry->Loc);
      continue;
    }
    if (Options.Standalone && Entry->Exported &&
        !anyStmt(Entry->Body, asksRuntime) && !usesHeap(Entry->Body))
      if (Function *Kernel = exportedKernel(B, *Entry, IndexesThreads))
        Exported.push_back(Kernel);
    unsigned SimpleCount = KernelCount;
    makeHost(B, *Entry, Escaping, IndexesThreads, Options.KeepsCalls,
             KernelCount);

    // Small objects, such as views, hide ranges from the plan of transfers. The
    // author's functions are given up only if that shows more of them.
    size_t Whole = Written ? countWholeTransfers(B, *Entry) : 0;
    if (Whole == 0)
      continue;
    Function *Simple = Remover.simplifiedCopy(Written);
    updateEachStmt(Simple->Body, [&](Stmt &S) {
      // Without its scope, the loop's index would lie in the frame.
      if (hasFallback(S))
        S.Bodies[1] = B.collect([&] {
          B.emit(S.Bodies[1].front());
          B.emitScope(Statements(S.Bodies[1]).drop_front().vec());
        });
    });
    Escaping = addressedVariables(Simple->Body);
    outlineMaps(B, *Simple);
    makeHost(B, *Simple, Escaping, false, false, SimpleCount);
    if (SimpleCount <= KernelCount && countWholeTransfers(B, *Simple) < Whole) {
      *Entry = std::move(*Simple);
      KernelCount = SimpleCount;
    }
  }
  Out.file(M, Found);
  M.Roots.insert(M.Roots.begin(), Exported.begin(), Exported.end());
  for (Function *F : reachableFunctions(M.Roots))
    if (F->Role == Function::Kernel || F->Role == Function::Helper) {
      erase_if(F->Body, marksInOrder);
      updateEachStmt(F->Body, [](Stmt &S) {
        for (Block &Inner : S.Bodies)
          erase_if(Inner, marksInOrder);
      });
    }
}

} // namespace offloadcc
