// Finds the plain loops of blocks that are to become maps. A function that gets
// a map is copied, since maps, kernels and fallbacks call it as it was written.

#include "../Abstractions/Abstractions.h"
#include "../Sharing/Reads.h"
#include "Iterations.h"
#include "LoopMapper.h"
#include "LoopWork.h"
#include "Verdicts.h"
#include "offloadcc/Analysis/Reals.h"
#include "offloadcc/Transforms/Spaces.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Of one function, through all its calls. Each is compiled for lanes, or is a
/// kernel for each chain of calls.
constexpr size_t MaxMappedLoops = 32;

/// A loop that has become a map, as code at some place before it sees it.
struct LoopAhead {
  Location Loc;
  /// Whether it will have enough work. Null if that cannot be told from here.
  /// A wrong answer only costs time.
  const Expr *IsWorthIt;
  /// No condition stands in the way to it.
  bool IsSure = true;
  Diagnostics Remarks;
};
using LoopsAhead = std::vector<LoopAhead>;

/// Statements with maps in the place of these loops. Empty if there are none.
struct WithMaps {
  Block Code;
  LoopsAhead Loops;
};

bool mayHoldLocal(const Type *T) {
  if (T->isPointer())
    return T->isLocalPointer() || T->In == Space::Tagged;
  return T->HasPointers &&
         (T->isArray() ? mayHoldLocal(T->Element)
                       : any_of(T->Fields, [](const Field &F) {
                           return mayHoldLocal(F.Ty);
                         }));
}

class LoopFinder {
public:
  LoopFinder(Module &M, const MapRules &Rules, Diagnostics &Remarks)
      : B(M), Rules(Rules), Remarks(Remarks), Remover(M),
        Recursive(from_range, recursiveFunctions(M.Roots)),
        Looping(functionsReaching(M.Roots,
                                  [](const Function &F) {
                                    return !F.InLibrary &&
                                           contains(F.Body, Stmt::Loop);
                                  })),
        Mapping(functionsReaching(M.Roots, Stmt::Map)) {
    // Later passes know these by their flags.
    for (Function *F : reachableFunctions(M.Roots))
      if (!F->Approximates.empty() || F->MultipliesComplex)
        Remover.keepCallsOf(F);
  }

  void run(Function &Entry) {
    auto [Copy, Loops] = helper(Entry);
    if (Loops.empty())
      return;
    if (effectsWithCallees(Entry.Body).any(Effects::OfThread))
      return giveUp(Loops, "its block asks which thread it is on");
    if (Rules.Launches && storesLocalAddress(Entry))
      return giveUp(Loops, "its block stores the address of a local, which "
                           "cannot outlive a launch");
    for (const LoopAhead &L : Loops) {
      Remarks.emplace_back(Diag::Taken, L.Loc, "this loop",
                           "many threads, as a map");
      append_range(Remarks, L.Remarks);
    }
    Substitution Parameters;
    for (auto [Own, P] : zip(Copy->Parameters, Entry.Parameters)) {
      Parameters[Own] = B.use(P);
      P->Restrict = Own->Restrict;
    }
    // A block of small loops stays one launch.
    B.Loc = Entry.Loc;
    const Expr *Any = Rules.Launches && !Mapping.contains(&Entry)
                          ? isAnyWorthIt(Loops, /*OnlySure=*/false)
                          : nullptr;
    Entry.Body = choice(Any, std::move(Copy->Body), std::move(Entry.Body));
    substitute(B, Entry.Body, Parameters);
    Entry.Floats = Copy->Floats;
  }

private:
  using Helper = std::pair<Function *, LoopsAhead>;

  void giveUp(LoopsAhead &Loops, StringRef Why) {
    for (const LoopAhead &L : std::exchange(Loops, {}))
      Remarks.emplace_back(Diag::OfferFails, L.Loc, Why);
  }

  /// Variables that outlive a launch lie in outer memory, which cannot hold the
  /// address of one that does not.
  bool storesLocalAddress(Function &Entry) {
    std::vector<Function *> Roots = std::exchange(B.M.Roots, {&Entry});
    std::vector<Function *> Inferred = inferSpaces(B.M);
    B.M.Roots = std::move(Roots);
    return any_of(reachableFunctions(Inferred), [&](const Function *F) {
      // Those that are declared earlier live at least as long.
      DenseMap<const Variable *, size_t> Order;
      return anyStmt(F->Body, [&](const Stmt &S) {
        if (S.Var)
          Order.try_emplace(S.Var, Order.size() + 1);
        if (S.K != Stmt::Assign || !mayHoldLocal(S.operand(1)->Ty))
          return false;
        const Variable *To = holderOf(S.operand(0));
        return !To || anyExpr(S.operand(1), [&](const Expr *E) {
          const Variable *From = E->K == Op::AddressOf ? holderOf(E->operand(0))
                                 : E->Ty->HasPointers  ? E->Var
                                                       : nullptr;
          return Order.lookup(From) > Order.lookup(To);
        });
      });
    });
  }

  /// Null if it cannot be told here. With `OnlySure`, those that cannot be told
  /// or may be skipped are left out.
  const Expr *isAnyWorthIt(const LoopsAhead &Loops, bool OnlySure) {
    SmallVector<const Expr *> Tests;
    for (const LoopAhead &L : Loops) {
      if (!L.IsWorthIt || !canComputeEarly(L.IsWorthIt, L.IsSure) ||
          (OnlySure && !L.IsSure)) {
        if (!OnlySure)
          return nullptr;
      } else if (L.IsWorthIt->asInt() == 1) {
        return L.IsWorthIt;
      } else if (none_of(Tests,
                         [&](auto *E) { return sameExpr(E, L.IsWorthIt); })) {
        Tests.push_back(L.IsWorthIt);
      }
    }
    const Expr *Any = nullptr;
    for (const Expr *Test : Tests)
      Any = either(B, Any, Test);
    return Any;
  }

  Block choice(const Expr *IsWorthIt, Block Mapped, Block Written) {
    if (!IsWorthIt || IsWorthIt->asInt())
      return Mapped;
    const Expr *Test = both(B, whenReadable(B, IsWorthIt), IsWorthIt);
    // A loop inside need not make the same choice again.
    expand(B, Mapped, Stmt::If, [&](Stmt S) {
      if (Choices.contains(S.operand(0)) && sameExpr(S.operand(0), Test))
        B.emitScope(std::move(S.Bodies[0]));
      else
        B.emit(std::move(S));
    });
    Choices.insert(Test);
    return B.collect([&] {
      B.emitIf(Test, std::move(Mapped),
               B.collect([&] { B.emitScope(std::move(Written)); }));
    });
  }

  /// E with calls such as `v.size()` replaced by what they return.
  const Expr *withoutCalls(const Expr *E) {
    return rewrite(B, E, [&](const Expr *Node) {
      const Expr *Result = Node->Callee && !Recursive.contains(Node->Callee)
                               ? returnedBy(B, Node)
                               : nullptr;
      return Result && !contains(Result, Op::Call) ? Result : Node;
    });
  }

  /// Whether S may change the size of a vector, or the like, that E reads.
  static bool mayResize(const Stmt &S, const Expr *E) {
    if (!effectsOf(E).any(Effects::Accesses))
      return false;
    auto Changes = [&](const Stmt &Store) {
      const Expr *To = Store.target();
      return To && !holderOf(To) && anyExpr(E, [&](const Expr *From) {
               return To->K == Op::Field && From->K == Op::Field
                          ? To->Member == From->Member &&
                                To->operand(0)->Ty == From->operand(0)->Ty
                          : sameExpr(To, From);
             });
    };
    return anyStmt(S, Changes) ||
           any_of(reachableFrom(S),
                  [&](const Function *F) { return anyStmt(F->Body, Changes); });
  }

  /// Turns what is known of loops after S into what is known before it.
  void lookPast(const Stmt &S, LoopsAhead &Loops) {
    if (Loops.empty())
      return;
    Substitution Value;
    VariableSet Changed = changedVariables(S);
    Changed.insert(S.Var);
    Changed.remove(nullptr);
    if (S.K == Stmt::Declare || S.K == Stmt::Assign) {
      Stmt Direct = S;
      for (const Expr *&Operand : Direct.Operands)
        Operand = withoutCalls(Operand);
      noteValue(B, Direct, Value);
    }
    for (LoopAhead &L : Loops) {
      if (!L.IsWorthIt)
        continue;
      bool IsLost =
          mayResize(S, L.IsWorthIt) || anyExpr(L.IsWorthIt, [&](const Expr *E) {
            return E->K == Op::AddressOf
                       ? Value.contains(holderOf(E->operand(0)))
                       : Changed.contains(E->Var) && !Value.contains(E->Var);
          });
      L.IsWorthIt = IsLost ? nullptr : withValues(B, L.IsWorthIt, Value);
    }
  }

  /// Forgets maps of which none will be worth it.
  void dropIfSmall(LoopsAhead &Loops) {
    if (all_of(Loops, [](const LoopAhead &L) {
          return L.IsWorthIt && anyConjunctFails(L.IsWorthIt);
        }))
      giveUp(Loops, LittleWork);
  }

  static bool anyConjunctFails(const Expr *E) {
    return E->K == Op::LogicalAnd ? any_of(E->Operands, anyConjunctFails)
                                  : E->asInt() == 0;
  }

  /// Why F can hold no launch, if it cannot.
  StringRef obstacleIn(const Function &F) const {
    if (Recursive.contains(&F))
      return "its function is recursive";
    if (contains(F.Body, Stmt::Label))
      return "its function uses 'goto'";
    if (contains(F.Body, Stmt::DeclareArray) ||
        anyExpr(F.Body,
                [](const Expr *E) { return E->Is == Intrinsic::Alloca; }))
      return "its function has an array of variable length";
    return "";
  }

  void leaveLoops(const Block &Body, StringRef Why) {
    for (const Stmt &S : Body)
      if (isPlainLoop(S))
        Remarks.emplace_back(Diag::OfferFails, S.Loc, Why);
      else if (!isParallel(S) && S.K != Stmt::Directive)
        for (const Block &Inner : S.Bodies)
          leaveLoops(Inner, Why);
  }

  Helper helper(Function &F) {
    if (auto [Known, IsNew] = Helpers.try_emplace(&F);
        !IsNew || !Looping.contains(&F))
      return Known->second;
    if (StringRef Why = obstacleIn(F); !Why.empty()) {
      if (!F.InLibrary)
        leaveLoops(F.Body, Why);
      return {};
    }
    Function *Copy = copyFunction(B, F);
    dropCopiedRestricts(*Copy);
    LoopMapper Mapper(B, Remover, *Copy, Rules);
    Walk In{Mapper, F.InLibrary};
    WithMaps New = block(In, Copy->Body);
    if (!New.Loops.empty()) {
      // Its callees are now part of it.
      if (computesWithReals(Copy))
        Copy->Floats = floatRulesOf(Copy, /*Exact=*/false);
      Copy->Body = std::move(New.Code);
    }
    return Helpers[&F] = {Copy, std::move(New.Loops)};
  }

  /// The way through one function.
  struct Walk {
    LoopMapper &Mapper;
    bool InLibrary;
    size_t Mapped = 0;
  };

  /// Has a statement call the copies that have maps.
  void calls(Walk &In, Stmt &S, LoopsAhead &All) {
    for (const Expr *&Operand : S.Operands) {
      bool IsSure =
          !anyExpr(Operand, [](const Expr *E) { return E->isShortCircuit(); });
      Operand = rewrite(B, Operand, [&](const Expr *Call) {
        auto [Copy, Loops] = Call->Callee ? helper(*Call->Callee) : Helper();
        if (Loops.empty())
          return Call;
        Substitution Arguments;
        for (auto [P, Argument] : zip(Copy->Parameters, Call->Operands))
          Arguments[P] = withoutCalls(Argument);
        for (LoopAhead &L : Loops) {
          L.IsSure &= IsSure;
          if (L.IsWorthIt)
            L.IsWorthIt = contains(L.IsWorthIt, Op::AddressOf)
                              ? nullptr
                              : withValues(B, L.IsWorthIt, Arguments);
        }
        dropIfSmall(Loops);
        if (In.Mapped + Loops.size() > MaxMappedLoops)
          giveUp(Loops, TooManyLoops);
        if (Loops.empty())
          return Call;
        In.Mapped += Loops.size();
        append_range(All, Loops);
        B.Loc = Call->Loc;
        return B.call(Copy, Call->Operands);
      });
    }
  }

  /// `Code` is a loop that stays in order, after the statements that start it.
  WithMaps aroundMaps(Walk &In, Statements Code) {
    const Stmt &Loop = Code.back();
    auto [Body, Loops] = block(In, Loop.Bodies[0]);
    if (Loops.empty())
      return {};
    Block Mapped = Code.vec();
    Mapped.back().Bodies[0] = std::move(Body);
    for (const Stmt &S : reverse(Code))
      lookPast(S, Loops);
    if (contains(Code, Stmt::Map) || any_of(reachableFrom(Code), [&](auto *F) {
          return Mapping.contains(F);
        }))
      return {std::move(Mapped), std::move(Loops)};

    // On a device each pass would be a launch, even of a small inner loop.
    B.Loc = Loop.Loc;
    const Expr *Any = isAnyWorthIt(Loops, /*OnlySure=*/Rules.Launches);
    if (!Any && Rules.Launches) {
      giveUp(Loops, "each pass of the loop around it would be a launch, and "
                    "may have little work");
      return {};
    }
    if (Rules.Launches)
      for (LoopAhead &L : Loops)
        std::tie(L.IsWorthIt, L.IsSure) = std::pair(Any, true);
    return {choice(Any, std::move(Mapped), In.Mapper.withOwnVariables(Code)),
            std::move(Loops)};
  }

  /// `Code` is a loop, after the statements that start it.
  WithMaps loop(Walk &In, Statements Code) {
    Location Loc = Code.back().Loc;
    if (In.InLibrary)
      return aroundMaps(In, Code);
    MappedLoop Map = In.Mapped < MaxMappedLoops
                         ? In.Mapper.map(Code)
                         : MappedLoop{TooManyLoops.str()};
    if (Map.IsAtStart && Code.size() > 1) {
      WithMaps Alone = loop(In, Code.back());
      Alone.Code.insert(Alone.Code.begin(), Code.begin(), Code.end() - 1);
      for (const Stmt &S : reverse(Code.drop_back()))
        lookPast(S, Alone.Loops);
      return Alone;
    }
    if (!Map.Obstacle.empty()) {
      Remarks.emplace_back(Diag::OfferFails, Loc, Map.Obstacle);
      return aroundMaps(In, Code);
    }
    ++In.Mapped;
    B.Loc = Loc;
    return {B.collect([&] { B.emitScope(std::move(Map.Code)); }),
            {{Loc, Map.IsWorthIt, true, std::move(Map.Remarks)}}};
  }

  static bool isPlainLoop(const Stmt &S) {
    return S.K == Stmt::Loop && !S.Simd;
  }

  /// Whether a scope is what the frontend makes of `for (int i = 0; ...)`.
  static bool isForLoop(const Stmt &S) {
    return S.K == Stmt::Scope && !S.Bodies[0].empty() &&
           isPlainLoop(S.Bodies[0].back()) &&
           all_of(drop_end(S.Bodies[0]), [](const Stmt &Each) {
             return Each.K == Stmt::Evaluate ||
                    (Each.K == Stmt::Declare && !Each.Var->Ty->isArray());
           });
  }

  /// The last statement, and for a loop the assignments to its counters that
  /// stand before it.
  static Statements lastPiece(Statements Body) {
    size_t Size = 1;
    if (isPlainLoop(Body.back())) {
      VariableSet Assigned = assignedVariables(Body.back());
      for (const Stmt &S : reverse(Body.drop_back())) {
        if (S.K != Stmt::Assign || !Assigned.contains(S.operand(0)->Var) ||
            hasEffects(S.operand(1)))
          break;
        ++Size;
      }
    }
    return Body.take_back(Size);
  }

  WithMaps piece(Walk &In, Statements Code) {
    const Stmt &Last = Code.back();
    if (isPlainLoop(Last))
      return loop(In, Code);
    if (isParallel(Last) || Last.K == Stmt::Directive)
      return {};
    Stmt S = Last;
    LoopsAhead All;
    calls(In, S, All);
    bool Starts =
        isForLoop(Last) && none_of(drop_end(Last.Bodies[0]), [&](auto &D) {
          return any_of(reachableFrom(D),
                        [&](const Function *F) { return Looping.contains(F); });
        });
    for (auto [Written, Body] : zip(Last.Bodies, S.Bodies)) {
      WithMaps Inner = Starts ? loop(In, Written) : block(In, Written);
      if (Inner.Loops.empty())
        continue;
      Body = std::move(Inner.Code);
      for (LoopAhead &L : Inner.Loops) {
        L.IsSure &= S.K == Stmt::Scope;
        All.push_back(std::move(L));
      }
    }
    return {{std::move(S)}, std::move(All)};
  }

  WithMaps block(Walk &In, const Block &Body) {
    SmallVector<Statements> Pieces;
    for (Statements Rest = Body; !Rest.empty();)
      Rest = Rest.drop_back(Pieces.emplace_back(lastPiece(Rest)).size());
    std::vector<WithMaps> Done;
    WithMaps All;
    for (Statements Code : reverse(Pieces)) {
      WithMaps &New = Done.emplace_back(piece(In, Code));
      append_range(All.Code, New.Loops.empty() ? Code : Statements(New.Code));
    }
    for (auto [Code, New] : zip(Pieces, reverse(Done))) {
      for (const Stmt &S : reverse(Code))
        lookPast(S, All.Loops);
      // After a `break`, no further pass can skip them.
      if (anyExit(Code, [](const Stmt &J) { return J.K != Stmt::Break; }))
        for (LoopAhead &L : All.Loops)
          L.IsSure = false;
      All.Loops.insert(All.Loops.begin(), New.Loops.begin(), New.Loops.end());
    }
    dropIfSmall(All.Loops);
    return All;
  }

  static constexpr StringLiteral TooManyLoops =
      "too many other loops have become maps";

  Builder B;
  const MapRules &Rules;
  Diagnostics &Remarks;
  AbstractionRemover Remover;
  FunctionSet Recursive, Looping, Mapping;
  DenseMap<const Function *, Helper> Helpers;
  /// The tests between code with maps and the same as it was written.
  DenseSet<const Expr *> Choices;
};

} // namespace

void mapPlainLoops(Module &M, const MapRules &Rules, Diagnostics &Remarks) {
  std::optional<LoopFinder> Finder;
  for (Function *Entry : std::vector(M.Roots))
    if (Entry->IsBlock && !Entry->Optional)
      (Finder ? *Finder : Finder.emplace(M, Rules, Remarks)).run(*Entry);
}

} // namespace offloadcc
