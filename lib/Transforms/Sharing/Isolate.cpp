#include "Partials.h"
#include "Reads.h"
#include "Sharing.h"
#include "SideValues.h"
#include "Trace.h"
#include "offloadcc/IR/PrintFormat.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// A GPU thread, and each lane of a CPU, has to hold this much.
constexpr uint64_t MaxOwnBytes = 16 << 10;
/// Each costs a comparison in every access.
constexpr size_t MaxCandidates = 16;

/// A part of shared memory of which each iteration gets a copy.
struct CopiedPart {
  const Term *Base;
  int64_t Begin;
  const Type *Ty;
  /// The numbers of the fields that hold the copy, its flags, and the address
  /// of the original. Zero is never one of the last two.
  unsigned Copy = 0, Flags = 0, Origin = 0;
  bool NeedsFlags = false, NeedsOrigin = false;

  int64_t end() const { return Begin + static_cast<int64_t>(Ty->Size); }
};

using Members = SmallVector<uint64_t>;

/// The members that lead to an object of type `Part` inside `Whole`.
std::optional<Members> pathTo(const Type *Whole, int64_t Offset,
                              const Type *Part) {
  Members Path;
  while (Offset != 0 || Whole != Part) {
    if (!Whole->isAggregate() || Whole->Union || Whole->Size == 0)
      return std::nullopt;
    uint64_t I = Whole->isArray() ? Offset / Whole->Element->Size
                                  : find_if(Whole->Fields, [&](const Field &F) {
                                      return Offset - F.Offset < F.Ty->Size &&
                                             scalarsIn(F.Ty) != 0;
                                    }) - Whole->Fields.begin();
    if (I >= Whole->members())
      return std::nullopt;
    Path.push_back(I);
    Offset -= static_cast<int64_t>(Whole->isArray() ? I * Whole->Element->Size
                                                    : Whole->Fields[I].Offset);
    Whole = Whole->member(I);
  }
  return Path;
}

class Isolator {
public:
  /// `Compares` finds the copy for a place by comparing addresses even where
  /// the place stays within one base.
  Isolator(Builder &B, Trace &Run, const Luggage &Carried, bool Compares)
      : B(B), Run(Run), Carried(Carried), Sides(B, Run), Compares(Compares) {}

  bool plan() {
    if (!collect(Run.Root))
      return false;
    sort(Anchors, [](const Anchor &A, const Anchor &Other) {
      return std::tuple(A.At.Base->Id, A.At.First, Other.end()) <
             std::tuple(Other.At.Base->Id, Other.At.First, A.end());
    });
    for (ArrayRef<Anchor> Rest = Anchors; !Rest.empty();) {
      int64_t End = Rest[0].end();
      ArrayRef<Anchor> Group = Rest.take_while([&](const Anchor &A) {
        bool Overlaps = A.At.Base == Rest[0].At.Base && A.At.First < End;
        End = Overlaps ? std::max(End, A.end()) : End;
        return Overlaps;
      });
      if (Group.empty() || !addPart(Group, End))
        return false;
      Rest = Rest.drop_front(Group.size());
    }
    return layOut();
  }

  void apply(function_ref<void(Block)> Repeat, Sharing &Result) {
    Variable *Own = B.variable("own", OwnType);
    Block &Body = Run.Root.Code->Body;
    redirect(Run.Root, B.use(Own));
    Result.Isolated = B.collect([&] {
      B.declare(Own, B.zero(OwnType));
      for (auto [I, Each] : enumerate(Carried))
        B.assign(B.field(B.use(Own), I), Each.second);
      Block Clauses;
      for (const CopiedPart &R : CopiedParts)
        start(R, B.use(Own), Clauses);
      Sides.finish(B.use(Own), Clauses);
      if (Repeat)
        Repeat(std::move(Body));
      else if (anyExit(Body) && !Clauses.empty())
        B.emitLoop(B.boolean(true), std::move(Body),
                   B.collect([&] { B.emit(Stmt::Break); }));
      else
        B.emitScope(std::move(Body));
      B.emit(std::move(Clauses));
    });
  }

private:
  /// The largest part of a place that is always the same object, or else the
  /// elements that its pointer ranges over.
  struct Anchor {
    const Expr *Place;
    Reach At;
    /// It is one of several objects that the place may be.
    bool Compared = false;

    bool moves() const { return At.First != At.Last; }
    int64_t end() const {
      return At.Last + static_cast<int64_t>(Place->Ty->Size);
    }
  };

  static Anchor anchorOf(const Activation &A, const Expr *Place) {
    Anchor Found{Place, A.Places.lookup(Place)};
    return Found.moves() && (Place->K == Op::Field || Place->K == Op::Index) &&
                   Found.At.Base
               ? anchorOf(A, Place->operand(0))
               : Found;
  }

  bool isWritten(const Term *Base, int64_t Begin, int64_t End) const {
    return any_of(Run.overlapping(Base, Begin, End),
                  [](const Cell *C) { return C->Writer; });
  }

  /// The written objects that a place may be, if only its address tells which.
  SmallVector<Anchor> candidatesFor(const Activation &A,
                                    const Expr *Place) const {
    Reach At = A.Places.lookup(Place);
    SmallVector<Anchor> Found;
    if (!A.Touching.contains(Place) ||
        any_of(At.Arrays,
               [&](const Pointee &Array) {
                 return isWritten(Array.Base, Array.Begin, Array.End);
               }) ||
        (At.Base && (!Compares || At.First == At.Last)))
      return Found;
    for (auto [Base, Offset] : At.Objects) {
      Anchor One{Place, {Base, Offset, Offset}, /*Compared=*/true};
      if (isWritten(Base, Offset, One.end()))
        Found.push_back(One);
    }
    return Found;
  }

  bool collect(const Activation &A) {
    for (const Expr *Place : A.Touching) {
      SmallVector<Anchor> Candidates = candidatesFor(A, Place);
      if (Candidates.size() > MaxCandidates || A.Detours.contains(Place))
        return false;
      append_range(Anchors, Candidates);
      if (Candidates.empty() &&
          !Anchors.emplace_back(anchorOf(A, Place)).At.Base)
        return false;
    }
    return all_of(A.Callees,
                  [&](const auto &Each) { return collect(*Each.second); });
  }

  /// The way to the array whose elements a moving anchor ranges over.
  static std::optional<Members> pathToFirst(const CopiedPart &R,
                                            const Anchor &A) {
    std::optional<Members> Path =
        pathTo(R.Ty, A.At.First - R.Begin, A.Place->Ty);
    if (!Path || !A.moves())
      return Path;
    const Type *Array = R.Ty;
    if (Path->empty() || A.At.Step % static_cast<int64_t>(A.Place->Ty->Size))
      return std::nullopt;
    for (uint64_t I : drop_end(*Path))
      Array = Array->member(I);
    uint64_t Count = (A.end() - A.At.First) / A.Place->Ty->Size;
    return Array->isArray() && Path->back() + Count <= Array->Count
               ? Path
               : std::nullopt;
  }

  bool addPart(ArrayRef<Anchor> Group, int64_t End) {
    for (const Anchor &Model : Group) {
      CopiedPart R{Model.At.Base, Group[0].At.First, Model.Place->Ty};
      if (R.end() != End && R.Ty->Size != 0)
        R.Ty = B.Types.array(R.Ty, (End - R.Begin) / R.Ty->Size);
      if (R.end() == End &&
          all_of(Group, [&](const Anchor &A) { return pathToFirst(R, A); })) {
        R.NeedsOrigin = any_of(
            Group, [](const Anchor &A) { return A.moves() || A.Compared; });
        CopiedParts.push_back(R);
        return true;
      }
    }
    return false;
  }

  SmallVector<Cell *> cellsOf(const CopiedPart &R) {
    return Run.overlapping(R.Base, R.Begin, R.end());
  }

  /// `x = x && y` also turns any other true value into 1.
  bool needsFlag(const Cell &C) const {
    const Form &Is = C.Final->Is;
    return Is.K == Form::Partial || Sides.watches(C) ||
           ((Is.By == Combiner::All || Is.By == Combiner::Any) &&
            !C.Place->Ty->isBool());
  }

  /// T with a bool for each scalar.
  const Type *flagsFor(const Type *T) {
    if (!T->isRecord())
      return T->isArray() ? B.Types.array(flagsFor(T->Element), T->Count)
                          : B.Types.boolType();
    const Type *Known = FlagTypes.lookup(T);
    if (Known)
      return Known;
    std::vector<Field> Fields = T->Fields;
    for (Field &F : Fields)
      F.Ty = flagsFor(F.Ty);
    return FlagTypes[T] = B.Types.naturalRecord(T->Name + "_written", Fields);
  }

  bool layOut() {
    std::vector<Field> Fields;
    auto Add = [&](const Twine &Name, const Type *Ty) {
      Fields.push_back({Name.str(), Ty, 0});
      return static_cast<unsigned>(Fields.size() - 1);
    };
    for (const auto &[Name, Value] : Carried)
      Add(Name + "_" + Twine(Fields.size()), Value->Ty);
    uint64_t Bytes = 0;
    for (CopiedPart &R : CopiedParts) {
      for (const Cell *C : cellsOf(R)) {
        if (!pathTo(R.Ty, C->Offset - R.Begin, C->Place->Ty))
          return false;
        R.NeedsFlags |= C->Writer && needsFlag(*C);
      }
      std::string Name = fieldName(cellsOf(R).front()->Place, Fields);
      R.Copy = Add(Name, R.Ty);
      if (R.NeedsFlags)
        R.Flags = Add(Name + "_written", flagsFor(R.Ty));
      if (R.NeedsOrigin)
        R.Origin = Add(Name + "_origin", B.Types.pointer(R.Ty));
      for (const Cell *C : cellsOf(R))
        Sides.addFields(*C, Fields);
      Bytes += R.Ty->Size;
    }
    OwnType = B.Types.naturalRecord(Run.Root.Code->Name + "_own", Fields);
    return Bytes <= MaxOwnBytes;
  }

  const Expr *follow(const Expr *Whole, ArrayRef<uint64_t> Path) {
    for (uint64_t I : Path)
      Whole = B.member(Whole, I);
    return Whole;
  }

  Stmt clauseFor(const Cell &C, const Expr *Copy) const {
    const Form &Is = C.Final->Is;
    return {.K = Is.K == Form::Running ? Stmt::Reduce : Stmt::LastValue,
            .Reduces = Is,
            .Loc = C.WrittenAt,
            .Callee = Is.By == Combiner::RealOfProduct
                          ? Run.Products.lookup(C.Place->Ty->Size)
                          : nullptr,
            .Operands = {C.Place, Copy}};
  }

  void start(const CopiedPart &R, const Expr *Own, Block &Clauses) {
    if (const Cell *First = cellsOf(R).front(); R.Origin)
      assignIfReadable(B, B.field(Own, R.Origin),
                       B.offsetBytes(B.addressOf(First->Place),
                                     B.i64(R.Begin - First->Offset), R.Ty));
    for (Cell *C : cellsOf(R)) {
      Members Path = *pathTo(R.Ty, C->Offset - R.Begin, C->Place->Ty);
      const Expr *Copy = C->Copy = follow(B.field(Own, R.Copy), Path);
      if (!C->Writer || C->Restored) {
        if (C->Read)
          assignIfReadable(B, Copy, C->Place);
      } else if (!C->Final->Is.isOld()) {
        Stmt Clause = clauseFor(*C, Copy);
        if (needsFlag(*C))
          Clause.Operands.push_back(follow(B.field(Own, R.Flags), Path));
        if (Clause.K == Stmt::Reduce)
          Sides.start(*C, Own, Clause);
        Clauses.push_back(Clause);
      }
    }
  }

  const CopiedPart &copiedPartOf(const Anchor &A) const {
    return *find_if(CopiedParts, [&](const CopiedPart &R) {
      return R.Base == A.At.Base && R.Begin <= A.At.First && A.end() <= R.end();
    });
  }

  /// What stands for a place in the copy, or in its flags.
  const Expr *counterpart(const Activation &In, const Expr *Own,
                          const Expr *Place, bool Flags) {
    Anchor A = anchorOf(In, Place);
    if (A.Place != Place) {
      const Expr *Whole = counterpart(In, Own, Place->operand(0), Flags);
      return Place->K == Op::Field
                 ? B.field(Whole, Place->Member)
                 : B.index(Whole, value(In, Own, Place->operand(1)));
    }
    const CopiedPart &R = copiedPartOf(A);
    Members Path = *pathToFirst(R, A);
    const Expr *Whole = B.field(Own, Flags ? R.Flags : R.Copy);
    if (!A.moves())
      return follow(Whole, Path);

    auto First = static_cast<int64_t>(Path.pop_back_val());
    auto Size = static_cast<int64_t>(Place->Ty->Size);
    const Expr *Pointer = Place->operand(0), *I = nullptr;
    Reach Start = Pointer->K == Op::Offset
                      ? In.Pointers.lookup(Pointer->operand(0))
                      : Reach();
    if (Start.Base == R.Base && Start.First == Start.Last) {
      I = B.cast(value(In, Own, Pointer->operand(1)), B.Types.i64());
      First += (Start.First - A.At.First) / Size;
    } else {
      I = B.make(Op::Difference, B.Types.i64(),
                 {value(In, Own, Pointer),
                  B.offsetBytes(B.field(Own, R.Origin),
                                B.i64(A.At.First - R.Begin), Place->Ty)});
    }
    return B.index(follow(Whole, Path), B.binary(Op::Add, I, B.i64(First)));
  }

  /// The original, found by way of the copies.
  const Expr *original(const Activation &In, const Expr *Own,
                       const Expr *Place) {
    const Expr *Same = rewriteReadsBelow(B, Place, [&](const Expr *Inner) {
      return redirected(In, Own, Inner);
    });
    Detour Way = In.Detours.lookup(Place);
    return Way.Through ? Way.Through(Own, Same) : Same;
  }

  const Expr *partOf(const Expr *Whole, const Anchor &A) {
    return follow(Whole, *pathToFirst(copiedPartOf(A), A));
  }

  const Expr *isAt(const Expr *Place, const Expr *Own, const Anchor &A) {
    return B.binary(
        Op::Eq, B.addressOf(Place),
        B.addressOf(partOf(B.deref(B.field(Own, copiedPartOf(A).Origin)), A)));
  }

  const Expr *redirected(const Activation &In, const Expr *Own,
                         const Expr *Place) {
    if (auto Found = In.Detours.find(Place); Found != In.Detours.end())
      return Found->second.Read
                 ? Found->second.Read(Own, original(In, Own, Place))
                 : original(In, Own, Place);
    if (!In.Touching.contains(Place))
      return nullptr;
    SmallVector<Anchor> Candidates = candidatesFor(In, Place);
    if (Candidates.empty())
      return counterpart(In, Own, Place, /*Flags=*/false);
    const Expr *Original = original(In, Own, Place), *Value = Original;
    for (const Anchor &A : reverse(Candidates))
      Value = B.select(isAt(Original, Own, A),
                       partOf(B.field(Own, copiedPartOf(A).Copy), A), Value);
    return Value;
  }

  void storeToCandidate(const Expr *Own, ArrayRef<Anchor> Candidates,
                        const Expr *Original, const Expr *Value) {
    if (Candidates.empty())
      return B.assign(Original, Value);
    const Anchor &A = Candidates.front();
    const CopiedPart &R = copiedPartOf(A);
    Block Hit = B.collect([&] {
      if (R.Flags)
        raise(partOf(B.field(Own, R.Flags), A));
      B.assign(partOf(B.field(Own, R.Copy), A), Value);
    });
    B.emitIf(isAt(Original, Own, A), std::move(Hit), B.collect([&] {
      storeToCandidate(Own, Candidates.drop_front(), Original, Value);
    }));
  }

  const Expr *value(const Activation &In, const Expr *Own, const Expr *E) {
    return rewriteReads(
        B, Sides.withWatches(In, Own, E),
        [&](const Expr *Place) { return redirected(In, Own, Place); });
  }

  void raise(const Expr *Flags) {
    if (!Flags->Ty->isAggregate())
      return B.assign(Flags, B.boolean(true));
    for (uint64_t I = 0; I < Flags->Ty->members(); ++I)
      raise(B.member(Flags, I));
  }

  void afterStore(const Activation &In, const Expr *Own, const Expr *Place) {
    for (auto [Base, Offset] : In.Places.lookup(Place).Objects)
      for (const Cell *C : Run.overlapping(
               Base, Offset, Offset + static_cast<int64_t>(Place->Ty->Size)))
        if (Anchor A{C->Place, {Base, C->Offset, C->Offset}}; Sides.watches(*C))
          Sides.afterStore(*C, Own,
                           partOf(B.field(Own, copiedPartOf(A).Copy), A),
                           partOf(B.field(Own, copiedPartOf(A).Flags), A));
  }

  bool touches(const Activation &A) const {
    return !A.Touching.empty() || !A.Detours.empty() || A.OmitsValues ||
           any_of(A.Reenters,
                  [&](const auto &Each) {
                    return Redirected.contains(Each.second);
                  }) ||
           Sides.watches(A) || any_of(A.Callees, [&](const auto &Each) {
             return touches(*Each.second);
           });
  }

  /// A call leads to the copy of its callee if that has to be redirected too.
  const Expr *call(const Activation &In, const Expr *Own, const Expr *E) {
    const Expr *New = value(In, Own, E);
    if (Detour Way = In.Detours.lookup(E); E->K == Op::AtomicAdd && Way.Through)
      return B.remake(
          New, New->Ty,
          withFirst(B.addressOf(Way.Through(Own, B.deref(New->operand(0)))),
                    ArrayRef(New->Operands).drop_front()));
    const auto *Found = In.Callees.find(E);
    Activation *Target =
        Found == In.Callees.end() ? In.Reenters.lookup(E) : Found->second.get();
    if (!Target || !touches(*Target))
      return New;
    Activation &Callee = *Target;
    if (Redirected.insert(&Callee).second) {
      Variable *Given = B.variable("own", B.Types.pointer(OwnType));
      Callee.Code->Parameters.push_back(Given);
      redirect(Callee, B.deref(B.use(Given)));
    }
    SmallVector<const Expr *> Arguments =
        to_vector_of<const Expr *>(New->Operands);
    Arguments.push_back(B.addressOf(Own));
    return B.call(Callee.Code, Arguments);
  }

  void redirect(Activation &A, const Expr *Own) {
    expand(B, A.Code->Body, [&](Stmt S) {
      if (A.OmitsValues && S.K == Stmt::Print &&
          StringRef(S.Text).starts_with(ThrownStart))
        return;
      for (const Expr *&Operand : drop_begin(S.Operands, S.K == Stmt::Assign))
        Operand = call(A, Own, Operand);
      const Expr *Place = S.K == Stmt::Assign ? S.operand(0) : nullptr;
      if (Place && A.Touching.contains(Place)) {
        if (auto Candidates = candidatesFor(A, Place); !Candidates.empty()) {
          storeToCandidate(Own, Candidates, original(A, Own, Place),
                           B.hold("stored", S.operand(1)));
        } else {
          if (copiedPartOf(anchorOf(A, Place)).Flags)
            raise(counterpart(A, Own, Place, /*Flags=*/true));
          B.assign(redirected(A, Own, Place), S.operand(1));
        }
        return afterStore(A, Own, Place);
      }
      if (Detour Way = A.Detours.lookup(Place); Way.Store)
        return Way.Store(Own, original(A, Own, Place), S.operand(1));
      if (Place)
        S.Operands[0] = original(A, Own, Place);
      B.emit(std::move(S));
    });
  }

  Builder &B;
  Trace &Run;
  const Luggage &Carried;
  SideValues Sides;
  bool Compares;
  std::vector<Anchor> Anchors;
  std::vector<CopiedPart> CopiedParts;
  DenseSet<const Activation *> Redirected;
  DenseMap<const Type *, const Type *> FlagTypes;
  const Type *OwnType = nullptr;
};

} // namespace

void isolate(Builder &B, Trace &Run, const Luggage &Carried,
             function_ref<void(Block)> Repeat, Sharing &Result) {
  size_t Written = 0, Folded = 0;
  for (const auto &[Key, C] : Run.Cells) {
    Written += C.Writer != nullptr;
    Folded += C.Writer && !C.Final->Is.isFree();
  }
  if (Written == 0 && Carried.empty() && Run.Updated.empty())
    return;
  if (Folded > MaxFoldedScalars) {
    Result.Obstacle = "it has more than " + std::to_string(MaxFoldedScalars) +
                      " reductions and last values";
    return;
  }
  for (bool Compares : {false, true})
    if (Isolator I(B, Run, Carried, Compares); I.plan())
      return I.apply(Repeat, Result);
  Result.Obstacle = "its iterations cannot have copies of all that they share";
}

} // namespace offloadcc
