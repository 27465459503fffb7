// Visiting, rewriting and copying IR.

#ifndef OFFLOADCC_IR_WALK_H
#define OFFLOADCC_IR_WALK_H

#include "offloadcc/IR/Builder.h"
#include "offloadcc/IR/Effects.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace offloadcc {

using ExprVisitor = llvm::function_ref<void(const Expr *)>;
using ExprPredicate = llvm::function_ref<bool(const Expr *)>;
using ExprRewriter = llvm::function_ref<const Expr *(const Expr *)>;
using Statements = llvm::ArrayRef<Stmt>;
using VariableSet = llvm::SetVector<Variable *>;

/// Each of these visits a node before what it holds.
void forEachStmt(Statements Body, llvm::function_ref<void(const Stmt &)> F);
void updateEachStmt(Block &Body, llvm::function_ref<void(Stmt &)> F);
void forEachExpr(const Expr *E, ExprVisitor F);
void forEachExpr(Statements Body, ExprVisitor F);
bool anyExpr(const Expr *E, ExprPredicate F);
bool anyStmt(Statements Body, llvm::function_ref<bool(const Stmt &)> F);
bool anyExpr(Statements Body, ExprPredicate F);
bool contains(Statements Body, Stmt::Kind K);
/// `Code` is an expression or statements.
bool contains(const auto &Code, Op K) {
  return anyExpr(Code, [&](const Expr *E) { return E->K == K; });
}
bool uses(const auto &Code, const Variable *V) {
  return anyExpr(Code, [&](const Expr *E) { return E->Var == V; });
}

/// What F gives for each operand of an expression or statement, in order.
auto mapOperands(const auto *Node, auto F) {
  llvm::SmallVector<decltype(F(Node->operand(0))), 4> Results;
  for (const Expr *Operand : Node->Operands)
    Results.push_back(F(Operand));
  return Results;
}
llvm::SmallVector<const Expr *> withFirst(const Expr *First,
                                          Builder::Exprs Rest);

/// The number of expression nodes.
size_t sizeOf(Statements Body);

bool sameExpr(const Expr *A, const Expr *B);
/// The variable that holds a place, if no pointer leads to it.
Variable *holderOf(const Expr *Place);
VariableSet usedVariables(Statements Body);
VariableSet declaredVariables(Statements Body);
/// Those used but not declared.
VariableSet freeVariables(Statements Body);
VariableSet assignedVariables(Statements Body);
VariableSet addressedVariables(Statements Body);
/// Those that are assigned or addressed.
VariableSet changedVariables(Statements Body);
/// The variable that S itself declares, or assigns all or part of.
Variable *writtenVariable(const Stmt &S);
/// The jumps that leave Body.
void forEachExit(Statements Body, llvm::function_ref<void(const Stmt &)> F);
bool anyExit(Statements Body, llvm::function_ref<bool(const Stmt &)> F = {});
/// Replaces each of them by what F emits.
void expandExits(Builder &B, Block &Body, llvm::function_ref<void(Stmt)> F);

/// Applies F to every node, operands first.
const Expr *rewrite(Builder &B, const Expr *E, ExprRewriter F);
void rewrite(Builder &B, Block &Body, ExprRewriter F);
using Substitution = llvm::DenseMap<const Variable *, const Expr *>;
void substitute(Builder &B, Block &Body, const Substitution &With);
/// Replaces each statement, inner ones first, by what F emits.
void expand(Builder &B, Block &Body, llvm::function_ref<void(Stmt)> F);
/// The same for the statements of one kind.
void expand(Builder &B, Block &Body, Stmt::Kind K,
            llvm::function_ref<void(Stmt)> F);

/// A copy that declares variables of its own.
Block copyBlock(Builder &B, Statements Body, Substitution With);
/// Gives such a copy labels of its own. No `goto` may leave it.
void renameLabels(Block &Body, const llvm::Twine &Suffix);
Function *copyFunction(Builder &B, const Function &F);

} // namespace offloadcc

#endif
