#include "Specialiser.h"
#include "offloadcc/Transforms/Passes.h"
#include "offloadcc/Transforms/Spaces.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Past this many duplicates in all, further calls get tagged pointers.
constexpr size_t MaxExtraCopies = 10000;
/// How often all is solved again, only so that a message can name a variable.
constexpr unsigned MaxRenamings = 64;

/// Whether T holds a pointer that leads, in any number of steps, to `Record`.
bool leadsTo(const Type *T, const Type *Record, DenseSet<const Type *> &Seen) {
  if (!T->HasPointers || !Seen.insert(T).second)
    return false;
  if (T->Element)
    return T->Element == Record || leadsTo(T->Element, Record, Seen);
  return any_of(T->Fields, [&](const Field &F) {
    return F.Ty == Record || leadsTo(F.Ty, Record, Seen);
  });
}

/// Also behind a pointer to local memory.
bool holdsTagged(const Type *T) {
  if (T->isPointer() && !T->isLocalPointer())
    return T->In == Space::Tagged;
  return T->HasPointers && (T->Element ? holdsTagged(T->Element)
                                       : any_of(T->Fields, [](const Field &F) {
                                           return holdsTagged(F.Ty);
                                         }));
}

class SpaceInference : public Specialiser {
public:
  /// `Heap` is the space of what device code allocates.
  explicit SpaceInference(Module &M, Space Heap = Space::Outer)
      : Specialiser(M), Heap(Heap) {}

  /// The copy of a function that the host calls or launches.
  Function *root(Function *F) {
    std::vector<const Type *> Arguments;
    for (const Variable *P : F->Parameters)
      Arguments.push_back(P->Ty->isPointer()
                              ? Types.pointer(P->Ty->Element, Space::Outer)
                              : Types.withAddresses(P->Ty, Space::Host));
    return specialise(F, Arguments, F->Result, 0);
  }

  /// One root's casts hold for those before it too.
  std::vector<Function *> roots(ArrayRef<Function *> Sources) {
    std::vector<Function *> Copies;
    size_t Known = 0;
    do {
      Known = Overlaid.size();
      Copies.clear();
      for (Function *F : Sources)
        Copies.push_back(root(F));
    } while (Known != Overlaid.size());
    return Copies;
  }

  /// The copies in which a constant's address meets one of another space.
  FunctionSet NeedHostConstants;
  /// The copies that give an outer pointer the form in which memory holds it.
  FunctionSet MakeAddresses;

  /// Some copy puts into outer memory a pointer that may be local.
  bool MayStoreLocal = false;

  /// The checks for `__outer` that some copy gives a tagged pointer.
  DenseSet<const Expr *> CheckedAtRunTime;

private:
  const Type *joinScalars(const Type *A, const Type *Other) override {
    if (!A->isPointer() || Other->In == Space::Unknown)
      return A;
    if (A->In == Space::Unknown)
      return Other;
    if (A->In == Other->In)
      return A->isLocalPointer()
                 ? Types.pointer(join(A->Element, Other->Element), A->In)
                 : A;
    auto IsOuter = [](Space S) {
      return S == Space::Outer || S == Space::Host;
    };
    return Types.pointer(A->Element, IsOuter(A->In) && IsOuter(Other->In)
                                         ? Space::Host
                                         : Space::Tagged);
  }

  const Type *settle(const Type *Record) override {
    if (Record->Union)
      return Types.withAddresses(Record, Space::Tagged);
    // A type that spelled out each link of a private list would never end.
    return Types.mapScalars(Record, [&](const Type *T) {
      DenseSet<const Type *> Seen;
      return T->isLocalPointer() && leadsTo(T->Plain, Record->Plain, Seen)
                 ? Types.pointer(T->Element, Space::Tagged)
                 : T;
    });
  }

  const Type *required(const Type *From, const Type *To) override {
    if (!From->isLocalPointer() ||
        (To->In != From->In && To->In != Space::Tagged))
      return From;
    return Types.pointer(Types.pointee(To), From->In);
  }

  const Type *generalised(const Type *T) override {
    return Types.withAddresses(T, Space::Tagged);
  }

  bool isPastLimit(const Function *Source) const override {
    return extraCopies() >= MaxExtraCopies || Specialiser::isPastLimit(Source);
  }

  /// The variable whose address E is, as far as this function shows it.
  const Variable *origin(const Expr *E) {
    const Variable *Found = nullptr;
    forEachExpr(E, [&](const Expr *Node) {
      if (Found)
        return;
      if (Node->K == Op::AddressOf)
        Found = holderOf(Node->operand(0));
      else if (Node->Var && Node->Ty->HasPointers)
        Found = Origins.lookup_or(Node->Var, Node->Var);
    });
    return Found;
  }

  void converting(const Expr *Value, const Type *To) override {
    bool Escapes = false;
    Types.zipScalars(Value->Ty, To, [&](const Type *From, const Type *Into) {
      if (From->isPointerTo(Space::Constant) && From != Into)
        NeedHostConstants.insert(Current->Copy);
      if (From->isPointerTo(Space::Outer) && Into->isAddress())
        MakeAddresses.insert(Current->Copy);
      MayStoreLocal |=
          (From->isLocalPointer() || From->isPointerTo(Space::Tagged)) &&
          Into->In == Space::Host;
      Escapes |= From->isLocalPointer() && Into->In == Space::Host;
      return From;
    });
    if (Escapes)
      find(aboutLocal(Diag::LocalEscapes, Value));
  }

  Diagnostic aboutLocal(Diag Id, const Expr *Value) {
    const Variable *V = origin(Value);
    Diagnostic D(Id, B.Loc, V ? V->Name : "data");
    if (V)
      D.note(Diag::LocalBecause, V->Loc, V->Name);
    return D;
  }

  /// The host's variable through which E is reached.
  std::pair<StringRef, Location> outerOrigin(const Expr *E) {
    for (; !E->Var && !E->Object; E = E->operand(0))
      if (E->Operands.empty())
        return {};
    if (E->Object)
      return {E->Object->Name, E->Object->Loc};
    return OuterOrigins.lookup(E->Var);
  }

  const Expr *call(const Expr *E, Builder::Exprs Arguments,
                   unsigned Context) override {
    const Expr *Call = Specialiser::call(E, Arguments, Context);
    // The callee's diagnostics name the variable, if they are made anew.
    for (auto [Argument, P] : zip(Arguments, Call->Callee->Parameters)) {
      if (!Argument->Ty->HasPointers)
        continue;
      const Variable *V =
          Argument->Ty->isLocalPointer() ? origin(Argument) : nullptr;
      auto Outer = outerOrigin(Argument);
      bool Learnt =
          V ? Origins.try_emplace(P, V).second
            : Outer.second && OuterOrigins.try_emplace(P, Outer).second;
      if (Learnt && !Found.empty() && Renamings < MaxRenamings &&
          reachesFinding(Call->Callee)) {
        ++Renamings;
        invalidate();
      }
    }
    return Call;
  }

  bool reachesFinding(Function *F) const {
    return any_of(reachableFunctions(F),
                  [&](const Function *G) { return Found.contains(G); });
  }

  Space spaceOf(const Expr *Root) {
    if (Root->K == Op::Deref)
      return Root->operand(0)->Ty->In;
    if (Root->Object)
      return Root->Object->Constant ? Space::Constant : Space::Outer;
    return Root->Var->Shared ? Space::Shared : Space::Private;
  }

  /// Whether a cast elsewhere might lead into a T.
  bool holdsOverlaid(const Type *T) const {
    if (!T->HasPointers)
      return false;
    return Overlaid.contains(T->Plain) ||
           (T->isPointer() && Overlaid.contains(nullptr)) ||
           (T->isArray() && holdsOverlaid(T->Element)) ||
           any_of(T->Fields,
                  [&](const Field &F) { return holdsOverlaid(F.Ty); });
  }

  const Expr *addressOf(const Expr *E, const Expr *Place) {
    if (Variable *V = holderOf(Place); V && (holdsOverlaid(V->Ty) || V->Shared))
      widen(V->Ty, generalised(V->Ty));
    return B.remake(E, Types.pointer(Place->Ty, spaceOf(Place->root())), Place);
  }

  /// The variable whose local address an integer was computed from.
  const Variable *hiddenAddress(const Expr *Integer) {
    const Variable *Found = nullptr;
    if (Integer->K == Op::Cast && Integer->operand(0)->Ty->isLocalPointer())
      return origin(Integer->operand(0));
    if (Integer->Var)
      return Hidden.lookup(Integer->Var);
    // A difference of two addresses is no address.
    if (Integer->K == Op::Sub && hiddenAddress(Integer->operand(1)))
      return nullptr;
    if (Integer->Ty->Bits == 64 &&
        is_contained({Op::Cast, Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor},
                     Integer->K))
      for (const Expr *Operand : Integer->Operands)
        Found = Found ? Found : hiddenAddress(Operand);
    return Found;
  }

  const Expr *cast(const Expr *E, const Expr *Value) {
    const Type *From = Value->Ty, *To = E->Ty;
    if (!To->isPointer()) {
      if (From->isPointerTo(Space::Outer) || From->isPointerTo(Space::Constant))
        Value = flow(Value, Types.pointer(From->Element, Space::Host));
      return B.remake(E, To, Value);
    }
    if (!From->isPointer()) {
      if (const Variable *V = hiddenAddress(Value))
        find({Diag::LocalRoundTrip, B.Loc, V->Name});
      return B.remake(E, Types.pointer(To->Element, Space::Host), Value);
    }
    // Nothing is read through a pointer to an empty class.
    if (From->isLocalPointer() &&
        !(To->Element->isRecord() && To->Element->Fields.empty() &&
          To->Element->Size == 1))
      raise(Value, Types.pointer(generalised(From->Element), From->In));
    if ((From->isLocalPointer() || From->In == Space::Tagged) &&
        To->Element->HasPointers &&
        Overlaid.insert(To->Element->isRecord() ? To->Element->Plain : nullptr)
            .second)
      invalidate();
    return B.remake(E, Types.pointer(generalised(To->Element), From->In),
                    Value);
  }

  const Expr *requireOuter(const Expr *E, const Expr *Value) {
    const Type *From = Value->Ty;
    if (From->isLocalPointer()) {
      find(aboutLocal(Diag::LocalAsOuter, Value));
      return B.zero(Types.pointer(From->Element, Space::Outer));
    }
    if (From->In == Space::Tagged)
      CheckedAtRunTime.insert(E);
    return flow(Value, Types.pointer(From->Element,
                                     From->In == Space::Tagged    ? Space::Host
                                     : From->In == Space::Unknown ? Space::Outer
                                                                  : From->In));
  }

  const Expr *other(const Expr *E, Builder::Exprs Operands) override {
    const Type *First = Operands.empty() ? nullptr : Operands[0]->Ty;
    switch (E->K) {
    case Op::Global:
    case Op::Bitcast:
      return B.remake(E, Types.withAddresses(E->Ty, Space::Host), Operands);
    case Op::Deref:
      return B.remake(E, Types.pointee(First), Operands);
    case Op::Index:
      return B.remake(E, First->Element, Operands);
    case Op::Offset:
      return B.remake(E, First, Operands);
    case Op::AddressOf:
      return addressOf(E, Operands[0]);
    case Op::Cast:
      return cast(E, Operands[0]);
    case Op::Convert:
      return requireOuter(E, Operands[0]);
    case Op::Native:
    case Op::NativeValue:
      if (E->isOpaque() && E->Is != Intrinsic::HostCall &&
          any_of(Operands,
                 [](auto *X) { return X->Ty->isPointerTo(Space::Tagged); }))
        find({Diag::MixedNativeArgument, E->Loc, E->Name});
      if (E->has(IntrinsicInfo::OfHeap) && E->Ty->isPointer())
        return flow(
            B.remake(E, Types.pointer(E->Ty->Element, Space::Outer), Operands),
            Types.pointer(E->Ty->Element, Heap));
      return B.remake(E,
                      E->Ty->isPointer()
                          ? Types.pointer(E->Ty->Element, Space::Outer)
                          : E->Ty,
                      Operands);
    default:
      if ((!E->isComparison() && E->K != Op::Difference) || !First->isPointer())
        return B.remake(E, E->Ty, Operands);
      const Type *Both = join(First, Operands[1]->Ty);
      return B.remake(E, E->Ty,
                      {flow(Operands[0], Both), flow(Operands[1], Both)});
    }
  }

  Block pass() override {
    if (Current->Copy->Role != Function::Helper)
      for (const Variable *P : Current->Copy->Parameters)
        OuterOrigins.try_emplace(P, P->Name, P->Loc);
    return Specialiser::pass();
  }

  void stmt(const Stmt &S) override {
    size_t Earlier =
        Found.contains(Current->Copy) ? Found[Current->Copy].size() : 0;
    Block New = B.collect([&] { Specialiser::stmt(S); });
    const Stmt &Last = New.back();
    if (S.K == Stmt::Assign && Found.contains(Current->Copy))
      for (Diagnostic &D : drop_begin(Found[Current->Copy], Earlier))
        if (auto [Name, Loc] = outerOrigin(Last.operand(0));
            Loc && D.Id == Diag::LocalEscapes)
          D.note(Diag::OuterBecause, Loc, Name);
    const Variable *V = writtenVariable(Last);
    if (V && !Last.Operands.empty()) {
      const Expr *Value = Last.Operands.back();
      if (auto Outer = outerOrigin(Value); Outer.second && V->Ty->HasPointers)
        OuterOrigins.try_emplace(V, Outer);

      if (const Variable *From = V->Ty->HasPointers ? origin(Value) : nullptr)
        Origins.try_emplace(V, From);
      else if (const Variable *Address = hiddenAddress(Value))
        Hidden[V] = Address;
    }
    B.emit(std::move(New));
  }

  Space Heap;
  /// For messages: a variable whose address a pointer, or an integer, holds.
  DenseMap<const Variable *, const Variable *> Origins, Hidden;
  DenseMap<const Variable *, std::pair<StringRef, Location>> OuterOrigins;
  unsigned Renamings = 0;
  /// The records with pointers that some cast lays over private memory. Null
  /// stands for a bare pointer. Any variable that holds one, and whose address
  /// is taken, might be that memory.
  DenseSet<const Type *> Overlaid;
};

/// These functions, and all that call them.
FunctionSet reaching(ArrayRef<Function *> Roots, const FunctionSet &Some) {
  return functionsReaching(
      Roots, [&](const Function &F) { return Some.contains(&F); });
}

/// Returns whether any constant had to be left to the host.
bool giveUpConstants(ArrayRef<Function *> Copies, const FunctionSet &Needing) {
  FunctionSet Affected = reaching(Copies, Needing);
  bool Changed = false;
  for (Function *Root : Copies)
    if (Affected.contains(Root))
      for (Global *G : reachableGlobals(reachableFunctions(Root)))
        if (std::exchange(G->Constant, false))
          Changed = G->ReadOnly = true;
  return Changed;
}

struct Solution {
  std::vector<Function *> Copies;
  Findings Found;
  DenseSet<const Expr *> CheckedAtRunTime;
};

/// Solves all the roots, with as many constants on the device as can stay
/// there.
Solution solveAll(Module &M, ArrayRef<Function *> Roots,
                  Space Heap = Space::Outer) {
  SpaceInference Inference(M, Heap);
  std::vector<Function *> Copies = Inference.roots(Roots);
  if (giveUpConstants(Copies, Inference.NeedHostConstants))
    return solveAll(M, Roots, Heap);
  // A block may hold local addresses, as a list's nodes do, at the cost of
  // tags.
  if (Heap == Space::Outer && Inference.MayStoreLocal &&
      any_of(reachableFunctions(Roots), [](const Function *F) {
        return effectsOf(F->Body).any(Effects::UsesHeap);
      }))
    return solveAll(M, Roots, Space::Tagged);
  // The host may come to see a variable through an address that is stored.
  FunctionSet Storing = reaching(Copies, Inference.MakeAddresses);
  for (auto [Root, Copy] : zip(Roots, Copies))
    for (Variable *P : Root->Parameters)
      P->Unobserved &= !Storing.contains(Copy);
  describeCopies(Copies);
  return {std::move(Copies), std::move(Inference.Found),
          std::move(Inference.CheckedAtRunTime)};
}

} // namespace

std::vector<Function *> inferSpaces(Module &M) {
  return SpaceInference(M).roots(M.Roots);
}

void checkSpaces(Module &M, Report &Out) {
  auto [Copies, Found, Checks] = solveAll(M, M.Roots);
  for (const Function *F : reachableFunctions(Copies))
    if (F->Loc && !F->Variant.empty() && !F->Description.empty())
      Found[F].emplace_back(Diag::Duplicate, F->Loc, F->Description,
                            F->Variant);
  Out.file(M, Copies, Found);
  // What is written `__outer` has been checked, except where it has a tag.
  Builder B(M);
  auto Strip = [&](auto &Self, const Expr *E) -> const Expr * {
    if (E->K == Op::Convert && !Checks.contains(E))
      return Self(Self, E->operand(0));
    SmallVector<const Expr *> Operands;
    for (const Expr *Operand : E->Operands)
      Operands.push_back(Self(Self, Operand));
    return B.remake(E, E->Ty, Operands);
  };
  for (Function *F : reachableFunctions(M.Roots))
    updateEachStmt(F->Body, [&](Stmt &S) {
      for (const Expr *&E : S.Operands)
        E = Strip(Strip, E);
    });
}

void duplicateBySpace(Module &M, Report &Out) {
  SetVector<Function *> Sources;
  for (Function *Root : M.Roots) {
    if (Root->Role != Function::Host)
      Sources.insert(Root);
    else
      forEachCall(Root->Body,
                  [&](Function *Kernel, Location) { Sources.insert(Kernel); });
  }
  auto [Copies, Found, Checks] = solveAll(M, Sources.getArrayRef());
  for (const Function *F : reachableFunctions(Copies))
    for (const Variable *V : usedVariables(F->Body))
      if (V->Loc && holdsTagged(V->Ty))
        Found[F].emplace_back(Diag::TaggedPointer, V->Loc, V->Name);
  // Nothing calls a root, so its one copy can take its place.
  for (auto [Source, Copy] : zip(Sources, Copies)) {
    *Source = *Copy;
    if (Diagnostics Own = Found.lookup(Copy); !Own.empty())
      Found[Source] = std::move(Own);
  }
  Out.file(M, Found);
}

} // namespace offloadcc
