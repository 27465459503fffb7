#include "../Abstractions/Abstractions.h"
#include "Kernels.h"
#include "offloadcc/Analysis/Accesses.h"
#include "offloadcc/Analysis/Address.h"
#include "offloadcc/IR/Walk.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// OpenCL promises room for 128 arguments, and a kernel has its own too.
constexpr size_t MaxHoisted = 48;
constexpr unsigned MaxDepth = 24, MaxVisits = 100000;

/// A place in outer memory. Only an exact one can be hoisted.
struct Path : Address<OuterRoot> {
  /// As the source would spell it, without the library's own members.
  std::string Name;

  explicit operator bool() const { return isExact(); }
  bool operator<(const Path &Other) const {
    return std::tie(Base, Offset) < std::tie(Other.Base, Other.Offset);
  }
};

/// Whether the root points to the whole of a variable, and to nothing else.
bool isWholeObject(OuterRoot Root) {
  const auto *V = dyn_cast_if_present<const Variable *>(Root);
  return V ? V->Extent != 0 : !Root.isNull();
}

/// By C's rules for which types may alias. The runtime checks the outcome.
bool mayChange(const Accesses &Found, const OuterStore &Store, const Path &At,
               const Expr *Load) {
  auto Through = [](OuterRoot Root, const Type *Ty) {
    return Access{Ty, {Root.getOpaqueValue()}, isWholeObject(Root)};
  };
  bool IsPointer = Load->Ty->isPointer();
  bool IsRetyped = IsPointer ? Found.Punned
                             : Found.CastTo.contains(Store.Ty) ||
                                   Found.CastTo.contains(Store.Record);
  const Type *Record = Load->K == Op::Field ? Load->operand(0)->Ty : nullptr;
  // Two members of structs meet only if they are the same member.
  bool AreMembers = Store.Record && Record && !Store.Ty->isAggregate() &&
                    Found.CastTo.empty() && !IsRetyped;
  return (!AreMembers ||
          (Store.Record == Record && Store.Member == Load->Member)) &&
         mayAlias(Through(Store.Root, Store.Ty), Through(At.Base, Load->Ty),
                  /*ByTypes=*/!IsRetyped);
}

class Hoister {
public:
  Hoister(Builder &B, Function &Entry, bool KeepsCalls)
      : B(B), Entry(Entry), KeepsCalls(KeepsCalls) {}

  Block run() {
    Scope Top(Entry);
    for (Variable *P : Entry.Parameters)
      if (P->Ty->isPointer())
        Top.Paths[P] = {{P, 0}, P->Name};
    Current = &Top;
    // The analysis may yet have to see the entry as it was.
    Block Body = Entry.Body;
    block(Body);
    Entry.Body = std::move(Body);

    VariableSet Used = usedVariables(Entry.Body);
    Block Needed;
    for (const Stmt &S : reverse(HostLoads))
      if (Used.contains(S.Var)) {
        Needed.insert(Needed.begin(), S);
        Used.set_union(usedVariables(S));
      }
    return Needed;
  }

private:
  struct Scope {
    explicit Scope(const Function &F) : Changing(changedVariables(F.Body)) {}

    VariableSet Changing;
    DenseMap<const Variable *, Path> Paths;
  };
  /// A copy of a function that takes hoisted values after its own parameters.
  struct Copy {
    Function *F = nullptr;
    std::vector<Variable *> Hoisted;
  };

  static Path after(const Step &S, Path From) {
    if (S.times().value_or(0) != 0 && S.Count)
      From.Name += "[" + std::to_string(*S.times()) + "]";
    return {From.advanced(S.times(), S.Bytes), From.Name};
  }

  Path pointee(const Expr *E) const {
    if (E->K == Op::AddressOf)
      return place(E->operand(0));
    if (E->K == Op::Offset)
      return after(*stepTo(E), pointee(E->operand(0)));
    if (E->K != Op::Variable || !E->Ty->isPointer())
      return {};
    if (auto Found = Sources.find(E->Var); Found != Sources.end())
      return {{E->Var, 0}, Found->second.Name};
    return Current->Paths.lookup(E->Var);
  }

  Path place(const Expr *E) const {
    if (E->K == Op::Global && !E->Object->Constant && !E->Object->isFunction())
      return {{E->Object, 0}, E->Object->Name};
    if (E->K == Op::Deref && !E->Volatile)
      return pointee(E->operand(0));
    std::optional<Step> S = E->isPlace() ? stepTo(E) : std::nullopt;
    if (!S || S->From->Ty->Union)
      return {};
    Path Inside = after(*S, place(S->From));
    if (E->K == Op::Field && !S->From->Ty->Fields[E->Member].Implicit)
      Inside.Name += "." + S->From->Ty->Fields[E->Member].Name;
    return Inside;
  }

  Variable *hostLoad(const Path &At, const Type *Ty, StringRef Suffix = "") {
    if (Variable *Old = Hoisted[{At, Ty}];
        Old || HostLoads.size() == MaxHoisted)
      return Old;
    std::string Name = At.Name;
    std::ranges::replace_if(
        Name, [](char C) { return StringRef(".[]-").contains(C); }, '_');
    Variable *V = Hoisted[{At, Ty}] = B.variable(Name + Suffix, Ty);
    Sources[V] = At;
    const auto *G = dyn_cast<const Global *>(At.Base);
    const Expr *Root =
        G ? B.addressOf(B.use(const_cast<Global *>(G)))
          : B.use(const_cast<Variable *>(cast<const Variable *>(At.Base)));
    append_range(HostLoads, B.collect([&] {
      Stmt &S = B.emit(Stmt::HostLoad,
                       B.deref(B.offsetBytes(Root, B.i64(*At.Offset), Ty)));
      S.Var = V;
      S.Text = At.Name;
    }));
    return V;
  }

  /// What stands for the value of a place, or null. A small struct with
  /// pointers, such as a span, is taken whole: E is then `Part` of it.
  const Expr *hoist(const Expr *E, bool Part = false) {
    const Type *Ty = E->Ty;
    Path At = place(E);
    if (!At)
      return nullptr;
    if (Ty->isRecord() && (Ty->HasPointers || Part) && !Ty->Union &&
        Ty->Size <= 64) {
      SmallVector<const Expr *> Members;
      bool Gains = false;
      for (auto [I, F] : enumerate(Ty->Fields)) {
        if (F.Ty->isArray())
          return nullptr;
        const Expr *Load = B.field(E, I), *Member = hoist(Load, /*Part=*/true);
        Gains |= Member != nullptr;
        Members.push_back(Member ? Member : Load);
      }
      return Gains ? B.aggregate(Ty, Members) : nullptr;
    }
    // The address of code, or of data of no type, is only ever passed on.
    if (Ty->isPointer() && Ty->Element->Size == 0)
      return nullptr;
    // Other scalars are more likely the data itself than its description.
    bool Describes = Part || (Ty->isInt() && E->K == Op::Field &&
                              E->operand(0)->Ty->HasPointers);
    if (Ty->isAggregate() || Ty->Size > 8 ||
        !(Ty->isPointer() || Describes ||
          (isWholeObject(At.Base) && E->K != Op::Index &&
           (!KeepsCalls || Depth == 0))))
      return nullptr;
    if (!Found) {
      Symbols Terms(B);
      Found = findAccesses(Entry, B, Terms);
    }
    if (any_of(Found->Stores, [&](const OuterStore &Store) {
          return mayChange(*Found, Store, At, E);
        }))
      return nullptr;
    Variable *V = hostLoad(At, Ty);
    return V ? B.use(V) : nullptr;
  }

  bool usesHoisted(const Expr *E) const {
    return anyExpr(E, [&](const Expr *Node) {
      return Node->Var && Sources.contains(Node->Var);
    });
  }

  /// The value of a call of an accessor, if that is hoisted or a fixed place.
  /// Any other function of the author's keeps its call, and so its duplicates.
  const Expr *inlined(const Expr *Call) {
    constexpr size_t LargestAccessor = 24, LargestResult = 200;
    auto IsFixed = [&](const Expr *E) {
      return !E->Ty->HasPointers || pointee(E);
    };
    const Function &Callee = *Call->Callee;
    if ((!Callee.InLibrary &&
         (KeepsCalls || !all_of(Call->Operands, IsFixed))) ||
        sizeOf(Callee.Body) > LargestAccessor)
      return nullptr;
    const Expr *Result = returnedBy(B, Call);
    if (!Result)
      return nullptr;
    Result = value(Result);
    return !hasEffects(Result) &&
                   sizeOf(Stmt{.Operands = {Result}}) <= LargestResult &&
                   (usesHoisted(Result) || pointee(Result))
               ? Result
               : nullptr;
  }

  Copy copyFor(const Function &Callee, const std::vector<Path> &Paths) {
    // A function that is being copied counts as unchanged, which ends a cycle.
    if (auto [Old, IsNew] = Copies.try_emplace({&Callee, Paths}); !IsNew)
      return Old->second;
    Scope Inside(Callee);
    for (auto [P, At] : zip(Callee.Parameters, Paths))
      if (At && !Inside.Changing.contains(P))
        Inside.Paths[P] = At;
    SaveAndRestore Entered(Current, &Inside);
    Function Changed = Callee;
    block(Changed.Body);
    Copy Result;
    for (Variable *V : usedVariables(Changed.Body))
      if (Sources.contains(V))
        Result.Hoisted.push_back(V);
    if (Result.Hoisted.empty())
      return {};
    append_range(Changed.Parameters, Result.Hoisted);
    Result.F = copyFunction(B, Changed);
    return Copies[{&Callee, Paths}] = Result;
  }

  const Expr *call(const Expr *E, SmallVector<const Expr *> Arguments) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    if (const Expr *Result = inlined(B.remake(E, E->Ty, Arguments)))
      return Result;
    std::vector<Path> Paths;
    for (const Expr *Argument : Arguments)
      Paths.push_back(pointee(Argument));
    Copy Special = copyFor(*E->Callee, Paths);
    if (!Special.F)
      return B.remake(E, E->Ty, Arguments);
    for (Variable *V : Special.Hoisted)
      Arguments.push_back(B.use(V));
    SaveAndRestore At(B.Loc, E->Loc);
    return B.call(Special.F, Arguments);
  }

  /// A size, as the host can compute it and with no pointer left in it.
  const Expr *difference(const Expr *E, Builder::Exprs Operands) {
    SmallVector<const Expr *, 2> Addresses;
    for (const Expr *Pointer : Operands) {
      Variable *Address = Pointer->Var && Sources.contains(Pointer->Var)
                              ? hostLoad(Sources.lookup(Pointer->Var), E->Ty,
                                         Addresses.empty() ? "_end" : "_start")
                              : nullptr;
      if (!Address)
        return B.remake(E, E->Ty, Operands);
      Addresses.push_back(B.use(Address));
    }
    return B.binary(
        Op::Div, B.binary(Op::Sub, Addresses[0], Addresses[1]),
        B.integer(E->Ty, static_cast<int64_t>(Operands[0]->Ty->Element->Size)));
  }

  /// A place, with the values that lead to it rewritten.
  const Expr *inPlace(const Expr *E) {
    if (E->Operands.empty())
      return E;
    if (E->K == Op::Deref)
      return B.remake(E, E->Ty, value(E->operand(0)));
    SmallVector<const Expr *, 2> Operands = {inPlace(E->operand(0))};
    if (E->K == Op::Index)
      Operands.push_back(value(E->operand(1)));
    return B.remake(E, E->Ty, Operands);
  }

  const Expr *value(const Expr *E) {
    if (Depth > MaxDepth || ++Visits > MaxVisits)
      return E;
    if (E->isPlace()) {
      const Expr *Place = inPlace(E), *Loaded = hoist(Place);
      return Loaded ? Loaded : Place;
    }
    if (E->K == Op::AddressOf)
      return B.remake(E, E->Ty, inPlace(E->operand(0)));
    auto Operands = mapOperands(E, [&](auto *X) { return value(X); });
    if (E->K == Op::Call)
      return call(E, std::move(Operands));
    if (E->K == Op::Difference && E->Ty->Bits == 64)
      return difference(E, Operands);
    return B.remake(E, E->Ty, Operands);
  }

  void block(Block &Body) {
    updateEachStmt(Body, [&](Stmt &S) {
      B.Loc = S.Loc;
      for (auto [I, Operand] : enumerate(S.Operands))
        Operand =
            S.K == Stmt::Assign && I == 0 ? inPlace(Operand) : value(Operand);
      if (S.K == Stmt::Declare && !S.Operands.empty() && !S.Var->Volatile &&
          !Current->Changing.contains(S.Var))
        if (Path At = pointee(S.operand(0)))
          Current->Paths[S.Var] = At;
    });
  }

  Builder &B;
  Function &Entry;
  bool KeepsCalls;
  /// Worked out for the first load that could be hoisted.
  std::optional<Accesses> Found;
  Block HostLoads;
  std::map<std::pair<Path, const Type *>, Variable *> Hoisted;
  DenseMap<const Variable *, Path> Sources;
  std::map<std::pair<const Function *, std::vector<Path>>, Copy> Copies;
  Scope *Current = nullptr;
  unsigned Depth = 0, Visits = 0;
};

} // namespace

Block hoistLoads(Builder &B, Function &Entry, bool KeepsCalls) {
  SaveAndRestore At(B.Loc);
  return Hoister(B, Entry, KeepsCalls).run();
}

} // namespace offloadcc
