// The reduction clauses of a construct that one thread runs. The thread has a
// copy of each variable, which a map's checks find to be reduced. They may not
// know the operator of a `declare reduction`, so such a loop has a second form
// that uses it.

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

/// Whether the code may replace a part of V by a value that owes nothing to it.
bool FunctionLowering::overwrites(const clang::Stmt *Code,
                                  const clang::VarDecl *V) {
  return anyNode(Code,
                 [&](const clang::Stmt *S) {
                   const auto *Assigns = dyn_cast<clang::BinaryOperator>(S);
                   return Assigns && Assigns->getOpcode() == clang::BO_Assign &&
                          mentions(Assigns->getLHS(), V) &&
                          !mentions(Assigns->getRHS(), V);
                 }) &&
         !anyNode(Code, [&](const clang::Stmt *S) {
           return isa<clang::IfStmt>(S) &&
                  mentions(llvm::cast<clang::IfStmt>(S)->getCond(), V);
         });
}

void FunctionLowering::startReductions(const clang::OMPExecutableDirective *D,
                                       Privates &Own) {
  for (const auto *C : D->getClausesOfKind<clang::OMPReductionClause>())
    for (auto [Item, Copy, Left, Right, Combines] :
         zip(C->varlist(), C->privates(), C->lhs_exprs(), C->rhs_exprs(),
             C->reduction_ops())) {
      Reduction R{.Declared = declarationOf(Combines),
                  .Copy = variableNamedBy(Copy),
                  .Into = variableNamedBy(Left),
                  .From = variableNamedBy(Right),
                  .Combines = Combines};
      clang::QualType T = Item->getType();
      // Any other is updated where it is, which comes to the same.
      if (!variableNamedBy(Item) || T->isArrayType() ||
          C->getModifier() == clang::OMPC_REDUCTION_inscan ||
          !T.isTriviallyCopyableType(Context) ||
          type(T)->Size > MaxReducedBytes ||
          (R.Declared &&
           !Context.hasSameUnqualifiedType(T, R.Declared->getType()))) {
        const clang::Stmt *Whole = Item->IgnoreParenImpCasts();
        while (isa<clang::ArraySectionExpr, clang::ArraySubscriptExpr>(Whole))
          Whole = llvm::cast<clang::Expr>(*Whole->child_begin())
                      ->IgnoreParenImpCasts();
        if (const clang::VarDecl *V = variableNamedBy(Whole);
            V && overwrites(D->getRawStmt(), V))
          unsupported(Item, "a reduction whose elements are overwritten");
        continue;
      }
      if (R.Declared) {
        R.Into = variableNamedBy(R.Declared->getCombinerOut());
        R.From = variableNamedBy(R.Declared->getCombinerIn());
        R.Combines = R.Declared->getCombiner();
      }
      R.Original = place(Item);
      R.Held = startingCopy(R);
      R.Held->Var->Name = identifier(variableNamedBy(Item));
      Own.bind(variableNamedBy(Item), R.Held);
      Reductions.push_back(R);
    }
}

void FunctionLowering::combine(const Reduction &R, const Expr *Into,
                               const Expr *From) {
  Places[R.Into] = Into;
  Places[R.From] = From;
  statement(R.Combines);
}

const Expr *FunctionLowering::startingCopy(const Reduction &R) {
  const clang::Expr *Initialiser =
      R.Declared ? R.Declared->getInitializer() : nullptr;
  if (!Initialiser && !R.Copy->getInit())
    return B.hold(identifier(R.Copy), Unit.zero(R.Copy->getType()));
  const clang::VarDecl *Copy = R.Copy;
  if (Initialiser) {
    Places[variableNamedBy(R.Declared->getInitOrig())] = R.Original;
    Copy = variableNamedBy(R.Declared->getInitPriv());
  }
  variable(Copy);
  if (Initialiser && R.Declared->getInitializerKind() ==
                         clang::OMPDeclareReductionInitKind::Call)
    statement(Initialiser);
  return Places.at(Copy);
}

void FunctionLowering::emitInParts(const Stmt &Map,
                                   ArrayRef<Reduction> Declared) {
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
  for (const Reduction &R : Declared) {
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
    for (const Reduction &R : Declared)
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
    for (auto [R, Each] : zip(Declared, Results))
      combine(R, R.Held, B.index(Each, B.use(Part)));
  }));
}

void FunctionLowering::emitInEitherForm(Stmt Map) {
  SmallVector<Reduction> Declared;
  for (const Reduction &R : Reductions)
    if (R.Declared && changedVariables(Map).contains(R.Held->Var))
      Declared.push_back(R);
  if (Declared.empty())
    return (void)B.emit(std::move(Map));
  Block InParts = B.scope([&] { emitInParts(Map, Declared); });
  B.emit(Stmt{.K = Stmt::If,
              .Either = true,
              .Loc = Map.Loc,
              .Operands = {B.boolean(true)},
              .Bodies = {{std::move(Map)}, std::move(InParts)}});
}

} // namespace offloadcc
