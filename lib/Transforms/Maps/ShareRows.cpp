// A map whose iterations hold maps of their own has rows. Where a thread for
// each row would scatter its accesses, or leave most of a GPU idle, a team of
// threads takes each row. They share out its inner maps, and all run the rest
// alike, each with its own variables.

#include "../Abstractions/AbstractionRemover.h"
#include "../Qualifiers/Shapes.h"
#include "Groups.h"
#include "Iterations.h"
#include "Nests.h"
#include "RowTeam.h"
#include "offloadcc/IR/Reachable.h"
#include "offloadcc/IR/Schedule.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// With no more rows than this, a warp for each just fills a large GPU.
constexpr int64_t FewRows = 1 << 14;
/// The least lengths of a row for a quarter of a warp, a warp and a group.
constexpr int64_t ShortRow = 6, MediumRow = 24, LongRow = 2048;
constexpr int64_t MaxRowGroups = 1 << 14, Samples = 4;

/// Whether the threads of neighbouring rows would access scattered memory in
/// their inner maps, and nowhere side by side.
bool scattersAccesses(Module &M, Function *Row) {
  ShapeAnalysis Shapes(M);
  const Function *Copy = Shapes.analyse(Row, /*Aligned=*/true);
  const ShapeFacts &Facts = Shapes.facts();
  bool Scatters = false, Joins = false;
  forEachStmt(Copy->Body, [&](const Stmt &S) {
    if (S.Mapped)
      forEachExpr(S.Bodies[0], [&](const Expr *E) {
        if (!E->isPlace() || holderOf(E) || E->Ty->isAggregate() ||
            Facts.isByField(E) || Facts.addressShape(E).isUniform())
          return;
        (Facts.isStrided(E) ? Scatters : Joins) = true;
      });
  });
  return Scatters && !Joins;
}

/// Leaves of Body what leads to its first inner map, and returns that one's
/// count. False if that code does more than compute.
bool returnFirstCount(Builder &B, Block &Body) {
  for (auto S = Body.begin(); S != Body.end(); ++S) {
    if (!holdsInnerMap(*S)) {
      if (effectsWithCallees(*S).any(Effects::Lasting))
        return false;
      continue;
    }
    Body.erase(std::next(S), Body.end());
    if (S->Mapped)
      *S = {.K = Stmt::Return,
            .Operands = {B.cast(S->operand(0)->operand(1), B.Types.i64())}};
    return S->K == Stmt::Return || ((S->K == Stmt::Scope || S->K == Stmt::If) &&
                                    all_of(S->Bodies, [&](Block &Inner) {
                                      return returnFirstCount(B, Inner);
                                    }));
  }
  return true;
}

class RowSharer {
public:
  RowSharer(Builder &B, const Function &In, const Stmt &Map,
            const MapRules &Rules)
      : B(B), In(In), Map(Map), Own(copyBlock(B, Map, Substitution())),
        Levels(nestOf(Own.front())), Rules(Rules) {}

  /// Returns false if teams cannot run it. What it has emitted is then of no
  /// use.
  bool emit() {
    const Stmt &Inner = *Levels.back();
    Call = outlineIteration(B, In, Inner.Bodies[0], Inner.Var,
                            addressedVariables(In.Body));
    Row = AbstractionRemover(B.M).simplifiedCopy(Call->Callee);
    int64_t Warp = Rules.Groups.Warp, Largest = Rules.Groups.Largest;
    std::map<int64_t, Block> Forms;
    for (int64_t Size : {Warp / 4, Warp, Largest})
      if (std::optional<Block> Form = formForTeam(B, *Row, Size, Rules))
        Forms[Size] = std::move(*Form);
      else
        return false;

    Nest.emplace(B, Levels);
    Total = Nest->total(B);
    const Expr *Length = fixedLength();
    bool IsSampled = !Length;
    if (IsSampled && !(Length = sampledLength()))
      return false;
    auto AtLeast = [&](int64_t Least, int64_t Size, const Expr *Otherwise) {
      return B.select(B.binary(Op::Ge, Length, B.i64(Least)), B.i64(Size),
                      Otherwise);
    };
    const Expr *One = B.i64(1), *Size = nullptr;
    if (scattersAccesses(B.M, Row)) {
      Size =
          AtLeast(LongRow, Largest,
                  AtLeast(MediumRow, Warp, AtLeast(ShortRow, Warp / 4, One)));
    } else {
      Size = B.select(B.binary(Op::Le, Total, B.i64(FewRows)),
                      AtLeast(LongRow, Largest, AtLeast(MediumRow, Warp, One)),
                      One);
      Forms.erase(Warp / 4);
    }
    Size = B.hold("team", Size);
    // The host is not to wait for a size that only the device knows.
    if (IsSampled) {
      Forms[1] = Row->Body;
      emitTeams(Size, Forms, Total);
      return true;
    }
    B.emitIf(B.binary(Op::Eq, Size, One), {Map}, B.collect([&] {
      emitTeams(Size, Forms,
                divideUp(B, B.binary(Op::Mul, Total, Size), B.i64(Largest)));
    }));
    return true;
  }

private:
  /// The count of the first inner map, if it is the same for all rows and takes
  /// no load.
  const Expr *fixedLength() {
    Substitution Values;
    VariableSet Changed = changedVariables(Row->Body);
    VariableSet Indices = declaredVariables(Own);
    for (auto [P, Argument] : zip(Row->Parameters, Call->Operands))
      if (!Indices.contains(Argument->Var) && !Changed.contains(P))
        Values[P] = Argument;
    auto Resolved = [&](const Expr *E) -> const Expr * {
      if (effectsOf(E).Bits || anyExpr(E, [&](const Expr *Part) {
            return Part->Var && !Values.contains(Part->Var);
          }))
        return nullptr;
      return rewrite(B, E, [&](const Expr *Part) {
        return Values.lookup_or(Part->Var, Part);
      });
    };
    std::optional<const Expr *> Found;
    forEachStmt(Row->Body, [&](const Stmt &S) {
      if (S.Mapped && !Found)
        Found = Resolved(S.operand(0)->operand(1));
      else if (S.K == Stmt::Declare && !S.Operands.empty() &&
               !Changed.contains(S.Var))
        if (const Expr *Value = Resolved(S.operand(0)))
          Values[S.Var] = Value;
    });
    const Expr *Count = Found.value_or(nullptr);
    return Count ? B.hold("length", B.cast(Count, B.Types.i64())) : nullptr;
  }

  /// The mean of that count in a few rows, or null.
  const Expr *sampledLength() {
    Function *Measure = copyFunction(B, *Row);
    Measure->Name = In.Name + "_row_length";
    Measure->Result = B.Types.i64();
    Block Nothing = B.collect([&] { B.emit(Stmt::Return, B.i64(0)); });
    expand(B, Measure->Body, [&](Stmt S) {
      B.emit(S.K == Stmt::Fail || S.K == Stmt::Return ? Nothing : Block{S});
    });
    if (!returnFirstCount(B, Measure->Body))
      return nullptr;
    append_range(Measure->Body, Nothing);
    const Expr *Sum = B.hold("lengths", B.i64(0));
    B.emitIf(B.binary(Op::Gt, Total, B.i64(0)), B.collect([&] {
      for (int64_t K = 0; K < Samples; ++K)
        atRow(inShare(B,
                      B.binary(Op::Div,
                               B.binary(Op::Mul, Total, B.i64((2 * K) + 1)),
                               B.i64(2 * Samples)),
                      Total),
              [&] {
                B.assign(Sum,
                         B.binary(Op::Add, Sum,
                                  B.hold("length",
                                         B.call(Measure, Call->Operands))));
              });
    }));
    return B.hold("length", B.binary(Op::Div, Sum, B.i64(Samples)));
  }

  void atRow(const Expr *Position, function_ref<void()> Code) {
    emitWithOwnVariables(B, [&] {
      Nest->declareAllIndices(B, Position);
      Code();
    });
  }

  /// One kernel has all the forms, of which `Size` chooses one.
  void emitTeams(const Expr *Size, const std::map<int64_t, Block> &Forms,
                 const Expr *Wanted) {
    Group All(B, Rules.Groups, Rules.Groups.Largest, nullptr);
    const Expr *Count = B.hold(
        "groups", smaller(B, B.hold("wanted", Wanted), B.i64(MaxRowGroups)));
    All.emitMap(Map.Text, "group", Count, [&](const Expr *Which) {
      for (const auto &[Members, Form] : Forms)
        B.emitIf(B.binary(Op::Eq, Size, B.i64(Members)), B.collect([&] {
          const Expr *Teams = B.i64(All.Size / Members);
          const Expr *Length = B.hold(
              "stretch",
              B.binary(Op::Mul,
                       divideUp(B, Total, B.binary(Op::Mul, Count, Teams)),
                       Teams));
          emitSharedStretch(B, In, Which, Length, Total,
                            B.binary(Op::Div, All.member(), B.i64(Members)),
                            Teams, /*InTurns=*/true, [&](const Expr *Position) {
                              atRow(Position, [&] { emitRow(Form); });
                            });
        }));
    });
  }

  void emitRow(const Block &Form) {
    emitOutlined(B, In.Name + "_row", B.collect([&] {
      for (auto [P, Given] : zip(Row->Parameters, Call->Operands))
        B.declare(P, Given);
      B.emit(Block(Form));
    }),
                 addressedVariables(In.Body));
  }

  Builder &B;
  const Function &In;
  const Stmt &Map;
  Block Own;
  SmallVector<Stmt *> Levels;
  const MapRules &Rules;
  const Expr *Call = nullptr, *Total = nullptr;
  Function *Row = nullptr;
  std::optional<Rows> Nest;
};

} // namespace

void shareRows(Module &M, const MapRules &Rules, Report &Out) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    replaceMaps(B, *F, [&](Stmt Map) {
      bool Shares = Map.Runs == Verdict::Parallel && !Map.Helps &&
                    groupSizeOf(Map) == 1 && !isSingle(Map) &&
                    !hasClauses(Map) && !scheduled(Map, "group_size") &&
                    (holdsInnerMap(Map) ||
                     any_of(reachableFrom(Map), [](const Function *Callee) {
                       return holdsInnerMap(Callee->Body);
                     }));
      Block Teams = B.collect(
          [&] { Shares = Shares && RowSharer(B, *F, Map, Rules).emit(); });
      if (!Shares)
        return (void)B.emit(std::move(Map));
      Out.Others.emplace_back(Diag::SharedRows, Map.Loc);
      B.emitScope(std::move(Teams));
    });
}

} // namespace offloadcc
