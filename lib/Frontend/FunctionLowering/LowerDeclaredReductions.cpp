// A loop with a `declare reduction` has two forms. The first is the plain map,
// whose checks may know the reduction. The second uses the author's operator.

#include "Privates.h"
#include "clang/AST/DeclOpenMP.h"

using namespace llvm;

namespace offloadcc {

constexpr int64_t ReducedParts = 256;
/// Of an object of which each part has a copy.
constexpr uint64_t MaxReducedBytes = 256;

static const clang::OMPDeclareReductionDecl *
declarationOf(const clang::Expr *Combines) {
  const auto *Call = dyn_cast<clang::CallExpr>(Combines);
  const auto *Callee =
      Call ? dyn_cast<clang::OpaqueValueExpr>(Call->getCallee()) : nullptr;
  const auto *Ref = Callee ? dyn_cast<clang::DeclRefExpr>(
                                 Callee->getSourceExpr()->IgnoreImpCasts())
                           : nullptr;
  return Ref ? dyn_cast<clang::OMPDeclareReductionDecl>(Ref->getDecl())
             : nullptr;
}

std::vector<FunctionLowering::DeclaredReduction>
FunctionLowering::holdDeclaredReductions(const clang::OMPLoopDirective *D,
                                         Privates &Own) {
  std::vector<DeclaredReduction> Found;
  for (const auto *C : D->getClausesOfKind<clang::OMPReductionClause>())
    for (auto [Item, Copy, Combines] :
         zip(C->varlist(), C->privates(), C->reduction_ops())) {
      const clang::OMPDeclareReductionDecl *How = declarationOf(Combines);
      clang::QualType T = Item->getType();
      if (!How || !variableNamedBy(Item) ||
          C->getModifier() == clang::OMPC_REDUCTION_inscan ||
          !Context.hasSameUnqualifiedType(T, How->getType()) ||
          !T.isTriviallyCopyableType(Context) ||
          type(T)->Size > MaxReducedBytes)
        continue;
      const Expr *Original = place(Item);
      Found.push_back({How, variableNamedBy(Copy), Original,
                       Own.hold(variableNamedBy(Item), Original)});
    }
  return Found;
}

const Expr *FunctionLowering::startingCopy(const DeclaredReduction &R) {
  const clang::Expr *Initialiser = R.How->getInitializer();
  if (!Initialiser && !R.Copy->getInit())
    return B.hold(R.Held->Var->Name, Unit.zero(R.Copy->getType()));
  const clang::VarDecl *Copy = R.Copy;
  if (Initialiser) {
    Places[variableNamedBy(R.How->getInitOrig())] = R.Held;
    Copy = variableNamedBy(R.How->getInitPriv());
  }
  variable(Copy);
  if (Initialiser &&
      R.How->getInitializerKind() == clang::OMPDeclareReductionInitKind::Call)
    statement(Initialiser);
  return Places.at(Copy);
}

void FunctionLowering::emitInParts(const Stmt &Map,
                                   ArrayRef<DeclaredReduction> Declared) {
  const Type *Wide = Types.i64();
  const Expr *Count = B.hold("count", Map.operand(0));
  const Expr *Length = B.hold(
      "length", B.binary(Op::Add, B.binary(Op::Div, Count, B.i64(ReducedParts)),
                         B.i64(1)));
  const Expr *Parts = B.hold(
      "parts",
      B.select(B.binary(Op::Gt, Count, B.i64(0)),
               B.binary(Op::Add,
                        B.binary(Op::Div, B.binary(Op::Sub, Count, B.i64(1)),
                                 Length),
                        B.i64(1)),
               B.i64(0)));
  Values Results;
  for (const DeclaredReduction &R : Declared) {
    Variable *V = B.variable("results", Types.array(R.Held->Ty, ReducedParts));
    B.declare(V);
    Results.push_back(B.use(V));
  }
  Stmt InParts{.K = Stmt::Map,
               .Vouched = Map.Vouched,
               .Offered = true,
               .Loc = Map.Loc,
               .Var = B.variable("part", Wide),
               .Operands = {Parts}};
  InParts.Bodies.push_back(B.scope([&] {
    Variable *Position = B.variable("position", Wide);
    Substitution With = {{Map.Var, B.cast(B.use(Position), Map.Var->Ty)}};
    for (const DeclaredReduction &R : Declared)
      With[R.Held->Var] = startingCopy(R);
    Block Iteration = copyBlock(B, Map.Bodies[0], With);
    renameLabels(Iteration, "_in_parts");
    const Expr *First =
        B.hold("first", B.binary(Op::Mul, B.use(InParts.Var), Length));
    Block Guarded = B.collect([&] {
      B.emitIf(B.binary(Op::Lt, B.use(Position), Count), std::move(Iteration));
    });
    B.emitCountedLoop(Position, First, B.binary(Op::Add, First, Length),
                      B.i64(1), std::move(Guarded));
    for (auto [R, Each] : zip(Declared, Results))
      B.assign(B.index(Each, B.use(InParts.Var)), With[R.Held->Var]);
  }));
  B.emit(std::move(InParts));

  Variable *Part = B.variable("part", Wide);
  B.emitCountedLoop(Part, B.i64(0), Parts, B.i64(1), B.scope([&] {
    for (auto [R, Each] : zip(Declared, Results)) {
      Places[variableNamedBy(R.How->getCombinerOut())] = R.Held;
      Places[variableNamedBy(R.How->getCombinerIn())] =
          B.index(Each, B.use(Part));
      statement(R.How->getCombiner());
    }
  }));
}

void FunctionLowering::emitWithDeclaredReductions(
    Stmt Map, ArrayRef<DeclaredReduction> Declared) {
  Block InParts = B.scope([&] { emitInParts(Map, Declared); });
  B.emit(Stmt{.K = Stmt::If,
              .Offered = true,
              .Loc = Map.Loc,
              .Operands = {B.boolean(true)},
              .Bodies = {{std::move(Map)}, std::move(InParts)}});
  for (const DeclaredReduction &R : Declared)
    B.assign(R.Original, R.Held);
}

} // namespace offloadcc
