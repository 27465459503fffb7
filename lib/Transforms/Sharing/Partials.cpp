#include "Partials.h"
#include "Reads.h"
#include "Sharing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

std::string fieldName(const Expr *Place, ArrayRef<Field> Fields) {
  std::string Name;
  for (char C : nameOf(Place))
    if (C != ']')
      Name += isAlnum(C) ? C : '_';
  if (!isAlpha(Name.front()))
    Name.insert(0, "shared");
  return any_of(Fields,
                [&](const Field &F) {
                  return StringRef(F.Name).starts_with(Name);
                })
             ? Name + "_" + std::to_string(Fields.size())
             : Name;
}

static StringRef suffixOf(Fold::Side Side) {
  return Side == Fold::Side::Position ? "_position"
         : Side == Fold::Side::Scale  ? "_scale"
                                      : "_state";
}

Partials::Partials(Builder &B, Statements Body, bool LastIsKnown) : B(B) {
  forEachStmt(Body, [&](const Stmt &S) {
    if (!S.has(NodeInfo::Clause))
      return;
    if (S.K == Stmt::LastValue && S.Operands.size() == 2 && LastIsKnown) {
      Stored.emplace_back(B, S, 0);
      return;
    }
    bool Continues = S.Reduces.By == Combiner::ImaginaryOfProduct ||
                     S.Reduces.continuesSelection();
    if (Continues)
      Folded.back().Clauses.push_back(S);
    else
      Folded.emplace_back(B, S, Fields.size());
    const Fold *Latest = &Folded.back();
    std::string Name = fieldName(S.target(), Fields);
    bool HasSide = Latest->Has != Fold::Side::None;
    // The side stays last.
    Fields.insert(Fields.end() - (Continues && HasSide),
                  {Name, S.target()->Ty, 0});
    if (!Continues && HasSide)
      Fields.push_back({Name + suffixOf(Latest->Has).str(),
                        Latest->identity().back()->Ty, 0});
  });
  for (const Fold &F : Folded)
    append_range(Identities, F.identity());
}

bool Partials::isOrdered() const {
  return any_of(Folded,
                [](const Fold &F) { return F.Has == Fold::Side::Restart; });
}

const Expr *Partials::hasRestarted(const Slots &Partial) const {
  const Expr *Any = nullptr;
  for (const Fold &F : Folded)
    if (F.Has == Fold::Side::Restart)
      Any = either(B, Any, F.hasRestarted(F.in(Partial).back()));
  return Any;
}

const Type *Partials::type(const Twine &Name, uint64_t Count) const {
  std::vector<Field> Own = Fields;
  for (Field &F : Own)
    F.Ty = Count ? B.Types.array(F.Ty, Count) : F.Ty;
  return B.Types.naturalRecord(Name.str(), Own);
}

Partials::Slots Partials::slots(const Expr *Record, const Expr *I) const {
  Slots All;
  for (size_t F = 0; F < Fields.size(); ++F)
    All.push_back(I ? B.index(B.field(Record, F), I) : B.field(Record, F));
  return All;
}

Partials::Slots Partials::declare(const Type *Record) const {
  Variable *V = B.variable("partial", Record);
  B.declare(V);
  reset(slots(B.use(V)));
  return slots(B.use(V));
}

void Partials::reset(const Slots &Into) const { copy(Into, Identities); }

void Partials::copy(const Slots &Into, const Slots &From) const {
  for (auto [Place, Value] : zip(Into, From))
    B.assign(Place, Value);
}

void Partials::merge(const Slots &Into, const Slots &From) const {
  for (const Fold &F : Folded)
    F.merge(F.in(Into), F.in(From), /*IsNext=*/false);
}

void Partials::lowerClauses(
    Block &Body, const Slots &Into, const Expr *Position, const Expr *Last,
    function_ref<void(const Fold &, const Slots &)> Ordered) const {
  SaveAndRestore At(B.Loc);
  bool IsFirst = true;
  expand(B, Body, [&](Stmt S) {
    if (!S.has(NodeInfo::Clause))
      return (void)B.emit(std::move(S));
    if (!std::exchange(IsFirst, false))
      return;
    for (const Fold &F : Folded) {
      Slots Own = F.own(Position);
      if (Ordered && F.Has == Fold::Side::Restart)
        Ordered(F, Own);
      else
        F.merge(F.in(Into), Own, /*IsNext=*/true);
    }
    if (!Stored.empty())
      B.emitIf(B.binary(Op::Eq, Position, Last), B.collect([&] {
        for (const Fold &F : Stored)
          F.finish({F.Clauses.front().operand(1)});
      }));
  });
}

void Partials::finish(const Slots &Total) const {
  for (const Fold &F : Folded)
    B.emitIf(F.isChanged(F.in(Total)),
             B.collect([&] { F.finish(F.in(Total)); }));
}

} // namespace offloadcc
