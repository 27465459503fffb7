// Whether an iteration reaches a cell that it writes by another way too. Where
// that is likely the map runs in order, and where it is possible the program
// checks it.

#include "Reads.h"
#include "Trace.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {

/// An index may well come back to a reduced element of an array this small.
constexpr int64_t SmallArrayBytes = 512;
/// Past this many checks, each distance between two bases is checked only once.
constexpr size_t ManyClashes = 256;

static bool isReduced(const Cell *C) {
  return C && C->Writer && C->Final->Is.K == Form::Running;
}

/// Whether an access that is not to C by name may still hit it.
static bool mayHit(const Term *Pointer, const Cell &C) {
  const Pointee &At = Pointer->At;
  const Type *Ty = Pointer->Ty->Element;
  bool Reduced = isReduced(&C);
  if (!mayAlias({Ty, {At.Base, At.Offset}}, {C.Place->Ty, {C.Base, C.Offset}},
                /*ByTypes=*/true))
    return false;
  // An exact scalar that can be named is a cell of its own.
  if (At.Base == C.Base && At.Offset)
    return Ty->isAggregate() || !Pointer->Outside;
  if (At.Base == C.Base && At.isBounded())
    return At.Begin <= C.Offset && C.Offset < At.End &&
           (!Reduced || At.End - At.Begin <= SmallArrayBytes);
  return !Reduced && any_of(Pointer->Roots, [&](const Term *Root) {
    return is_contained(C.Base->Roots, Root);
  });
}

/// Whether a base is a variable, or else was loaded from a closure.
static std::pair<bool, bool> originOf(const Term *Base) {
  const Expr *E = Base->Outside;
  return {(E->K == Op::AddressOf && holderOf(E->operand(0))) ||
              (E->Var && E->Var->Extent != 0),
          E->K == Op::Field && E->operand(0)->Ty->Closure};
}

static bool isSameField(const Expr *A, const Expr *Other) {
  return A->K == Op::Field && Other->K == Op::Field &&
         A->Member == Other->Member &&
         A->operand(0)->Ty == Other->operand(0)->Ty;
}

/// Whether one variable is likely to go by two names here.
static bool mayHaveTwoNames(const Term *Pointer, const Cell &C,
                            const VariableSet &Addressed) {
  if (!isExact(Pointer, /*Local=*/false) || Pointer->At.Base == C.Base ||
      Pointer->Ty->Element != C.Place->Ty)
    return false;
  auto [Named, Captured] = originOf(Pointer->At.Base);
  auto [CellNamed, CellCaptured] = originOf(C.Base);
  const Expr *Variable = (Named ? Pointer->At.Base : C.Base)->Outside;
  const Expr *Other = Named ? C.Place : Pointer->Outside;
  bool IsMember = Named ? Other->K != Op::Deref : Other->K == Op::AddressOf;
  if (Named != CellNamed)
    return (Variable->Ty->Element->isAggregate() || !IsMember) &&
           (Variable->Var ||
            Addressed.contains(holderOf(Variable->operand(0))));
  // A closure's `this` is most likely that of the code around it.
  if (Captured != CellCaptured)
    return Pointer->Outside->K == Op::AddressOf &&
           isSameField(Pointer->Outside->operand(0), C.Place);
  // One closure holds each variable once.
  return Captured && CellCaptured &&
         !sameExpr(Pointer->At.Base->Outside->operand(0),
                   C.Base->Outside->operand(0));
}

/// The variable or global that a base is the address of, if any.
static const Expr *wholeObject(Builder &B, const Term *Base) {
  const Expr *E = Base->Outside;
  if (E->K == Op::AddressOf && (E->operand(0)->Var || E->operand(0)->Object))
    return E->operand(0);
  return E->Var && E->Var->Extent != 0 ? B.deref(E) : nullptr;
}

static bool mayCoincide(Builder &B, const Cell &C, const Cell &Other,
                        const VariableSet &Addressed) {
  if (C.Base == Other.Base || C.Place->Ty != Other.Place->Ty ||
      (isReduced(&C) && isReduced(&Other) &&
       C.Final->Is.By == Other.Final->Is.By && !C.Final->Is.selects() &&
       !takesNaN(C) && !takesNaN(Other)))
    return false;
  const Expr *Ours = wholeObject(B, C.Base),
             *Theirs = wholeObject(B, Other.Base);
  if (Ours && Theirs)
    return false;
  // A caller may well give one dummy for two results that it does not want.
  if (!Ours && !Theirs)
    return !(Other.Writer && C.Base->Outside->Var && Other.Base->Outside->Var);
  const Expr *Whole = Ours ? Ours : Theirs, *Part = (Ours ? Other : C).Place;
  return (Whole->Ty->isAggregate() || Part->K == Op::Deref) &&
         (Whole->Var ? Addressed.contains(Whole->Var)
                     : !Whole->Object || !Whole->Object->Constant);
}

/// Whether E can be computed where the program would not have. Only a null
/// pointer can be told from a good one.
static bool isSafe(Builder &B, const Expr *E) {
  bool Safe = !anyExpr(E, [](const Expr *Node) {
    return Node->K == Op::Div || Node->K == Op::Rem || Node->Callee;
  });
  rewriteReads(B, E, [&](const Expr *Read) {
    const Expr *Root = Read->root();
    Safe &= (Root->K != Op::Deref || Root->operand(0)->Var) &&
            !anyExpr(Read, [](const Expr *Node) {
              return Node->K == Op::Index && !Node->operand(1)->isLiteral();
            });
    return Read;
  });
  return Safe;
}

void Trace::access(const Term *Pointer, const Cell &To) {
  const Term *When = allOf(filter_to_vector(
      Now->Guards, [](const Term *Guard) { return !Guard->Varies; }));
  Accesses.push_back(
      {Pointer, B.Loc, Writes.size(), &To, When, Now->Guards.empty()});
}

/// Whether an access takes place and hits C, as code outside the map tests it.
const Expr *Trace::meets(const Visit &A, const Cell &C,
                         const VariableSet &Addressed) {
  const Expr *Test =
      B.binary(Op::Eq, B.addressOf(C.Place), B.addressOf(A.To->Place));
  const Expr *When = A.When->Outside;
  if (!A.Always && !(When && isSafe(B, When) && isSafe(B, Test->operand(1)))) {
    if (!mayHaveTwoNames(A.Pointer, C, Addressed))
      return nullptr;
  } else if (A.When->Number != 1) {
    Test = B.binary(Op::LogicalAnd, When, Test);
  }
  const Expr *Readable = whenReadable(B, Test);
  return Readable ? B.binary(Op::LogicalAnd, Readable, Test) : Test;
}

void Trace::findClashes(const VariableSet &Addressed) {
  SmallVector<const Visit *> Uses;
  DenseSet<std::pair<const Cell *, const Term *>> Seen;
  DenseSet<const Cell *> AlwaysUsed;
  for (const Visit &A : Accesses)
    if (A.Always && AlwaysUsed.insert(A.To).second)
      Uses.push_back(&A);
  for (const Visit &A : Accesses)
    if (A.To && !AlwaysUsed.contains(A.To) &&
        Seen.insert({A.To, A.When}).second)
      Uses.push_back(&A);

  std::set<std::tuple<unsigned, unsigned, int64_t>> Distances;
  size_t Count = 0;
  for (Cell *C : Writes)
    for (const Visit *A : Uses) {
      if (!mayCoincide(B, *C, *A->To, Addressed))
        continue;
      bool New =
          Distances
              .emplace(C->Base->Id, A->To->Base->Id, C->Offset - A->To->Offset)
              .second;
      if (const Expr *Test =
              New || Count < ManyClashes ? meets(*A, *C, Addressed) : nullptr) {
        C->Clashes.push_back(Test);
        ++Count;
      }
    }
}

void Trace::checkAliases() {
  Location Before = B.Loc;
  VariableSet Addressed = addressedVariables(In.Body);
  DenseSet<std::pair<const Term *, size_t>> Seen;
  for (const Visit &A : Accesses) {
    B.Loc = A.Loc;
    if (Seen.insert({A.Pointer, A.Writes}).second)
      for (auto [I, C] : enumerate(Writes))
        if (mayHit(A.Pointer, *C) ||
            (I < A.Writes && !isReduced(C) && !isReduced(A.To) &&
             !C->Restored && mayHaveTwoNames(A.Pointer, *C, Addressed)))
          doubt("it may reach a shared object by another way");
  }
  B.Loc = Before;
  findClashes(Addressed);
  if (!std::ranges::includes(Understood, Met))
    doubt("it writes shared elements that are not known at compile time");
}

} // namespace offloadcc
