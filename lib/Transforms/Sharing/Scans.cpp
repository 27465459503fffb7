// Running results that the map reads, as in `out[kept++] = x`. A first pass
// finds what each part adds, and then each part starts from all before it.

#include "Folds.h"
#include "Repairs.h"

using namespace llvm;

namespace offloadcc {

bool Repairs::findScans() {
  size_t Known = Scans.size();
  for (Cell *C : make_first_range(Run.Misused)) {
    if (!C->Writer || C->Final->Is.K != Form::Running || C->Final->Is.Of != C ||
        C->Final->Is.Ordered || !isSimple(C->Final->Is, C->Place->Ty) ||
        (C->Final->Is.By == Combiner::Mul && C->Place->Ty->isFloat()))
      continue;
    Recomputer Recompute(B, Run);
    Recompute.define(C->Old, identityOf(B, C->Final->Is, C->Place->Ty));
    const Expr *Step = Recompute(C->Final);
    if (!Step)
      continue;
    Recompute.addLateReads(C->Final, Repeated);
    const Type *Table = B.Types.array(
        Step->Ty, (Of.Launches ? MaxDeviceParts : MaxCpuParts) + 2);
    Scans.push_back({C, C->Final->Is, Step, B.variable("starts", Table)});
  }
  for (const auto &[C, By, Step, Starts] : drop_begin(Scans, Known)) {
    C->Prefix = Run.T.unknown(Step->Ty, {}, /*Varies=*/true);
    C->Initial = B.index(B.use(Starts), B.use(Part));
    if (By.By == Combiner::Add && Step->Ty->isInt() && Step->Ty->Bits >= 32)
      C->Limits = {B.member(B.use(Starts), 0),
                   B.member(B.use(Starts), Starts->Ty->Count - 1)};
  }
  return Scans.size() > Known;
}

void Repairs::firstPass(const Summary &Accesses, Sharing &Result) {
  auto At = [&](const Scan &S, const Expr *I) {
    return B.index(B.use(S.Starts), I);
  };
  // Only a counter that never falls gives each iteration its own elements.
  auto MustGrow = [&](const Scan &S) {
    return any_of(Accesses.Numbers.Tickets, [&](const auto &Each) {
      return Each.second.Counter == S.Of->Prefix &&
             any_of(Accesses.Touches, [&](const Touch &T) {
               return T.Offset.holds(Each.first) ||
                      any_of(T.Facts, [&](const Symbolic &Fact) {
                        return Fact.holds(Each.first);
                      });
             });
    });
  };
  const Type *Number = B.Types.i64();
  const Expr *Signs = B.hold("signs", B.i64(0));
  Variable *Own = B.variable("part", Number);
  const Expr *Next = B.binary(Op::Add, B.use(Own), B.i64(1));
  emitOwnMap(B, Own, Parts, B.collect([&] {
    SmallVector<const Expr *> Totals;
    for (const Scan &S : Scans)
      Totals.push_back(B.hold("total", identityOf(B, S.By, S.Step->Ty)));
    loopOverPart(B.use(Own), B.collect([&] {
      for (auto [S, Total] : zip(Scans, Totals)) {
        const Expr *Step = B.hold("step", S.Step);
        B.assign(Total, combined(B, S.By, Total, Step));
        if (MustGrow(S))
          B.assign(Signs,
                   B.binary(Op::Or, Signs,
                            B.cast(B.cast(Step, B.Types.intType(Step->Ty->Bits,
                                                                true)),
                                   Number)));
      }
    }),
                 /*IsSimd=*/!Of.Launches && Result.ReordersReals);
    for (auto [S, Total] : zip(Scans, Totals))
      B.assign(At(S, Next), Total);
  }));
  B.assign(Result.Holds, B.binary(Op::Ge, Signs, B.i64(0)));

  for (const Scan &S : Scans) {
    Variable *K = B.variable("k", Number);
    const Expr *After = At(S, B.binary(Op::Add, B.use(K), B.i64(1)));
    B.emitIf(B.binary(Op::Gt, Parts, B.i64(0)), B.collect([&] {
      B.assign(At(S, B.i64(0)), S.Of->Place);
      B.emitCountedLoop(K, B.i64(0), Parts, B.i64(1), B.collect([&] {
        B.assign(After, combined(B, S.By, At(S, B.use(K)), After));
      }));
      if (S.Of->Limits[1])
        B.assign(S.Of->Limits[1], At(S, Parts));
    }));
    Result.Remarks.emplace_back(Diag::Running, B.Loc, nameOf(S.Of->Place),
                                spellingOf(S.By.By));
  }
}

} // namespace offloadcc
