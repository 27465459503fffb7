#include "offloadcc/IR/Walk.h"

using namespace llvm;

namespace offloadcc {

void forEachStmt(Statements Body, function_ref<void(const Stmt &)> F) {
  for (const Stmt &S : Body) {
    F(S);
    for (const Block &Inner : S.Bodies)
      forEachStmt(Inner, F);
  }
}

void updateEachStmt(Block &Body, function_ref<void(Stmt &)> F) {
  for (Stmt &S : Body) {
    F(S);
    for (Block &Inner : S.Bodies)
      updateEachStmt(Inner, F);
  }
}

void forEachExpr(const Expr *E, ExprVisitor F) {
  F(E);
  for (const Expr *Operand : E->Operands)
    forEachExpr(Operand, F);
}

void forEachExpr(Statements Body, ExprVisitor F) {
  forEachStmt(Body, [&](const Stmt &S) {
    for (const Expr *E : S.Operands)
      forEachExpr(E, F);
  });
}

bool anyExpr(const Expr *E, ExprPredicate F) {
  return F(E) || any_of(E->Operands, [&](const Expr *Operand) {
           return anyExpr(Operand, F);
         });
}

bool anyStmt(Statements Body, function_ref<bool(const Stmt &)> F) {
  return any_of(Body, [&](const Stmt &S) {
    return F(S) || any_of(S.Bodies, [&](const Block &Inner) {
             return anyStmt(Inner, F);
           });
  });
}

bool anyExpr(Statements Body, ExprPredicate F) {
  return anyStmt(Body, [&](const Stmt &S) {
    return any_of(S.Operands, [&](const Expr *E) { return anyExpr(E, F); });
  });
}

SmallVector<const Expr *> withFirst(const Expr *First, Builder::Exprs Rest) {
  SmallVector<const Expr *> All = {First};
  append_range(All, Rest);
  return All;
}

size_t sizeOf(Statements Body) {
  size_t Size = 0;
  forEachExpr(Body, [&](const Expr *) { ++Size; });
  return Size;
}

bool contains(Statements Body, Stmt::Kind K) {
  return anyStmt(Body, [&](const Stmt &S) { return S.K == K; });
}

bool sameExpr(const Expr *A, const Expr *B) {
  return A->K == B->K && A->Ty == B->Ty && A->Var == B->Var &&
         A->Object == B->Object && A->Callee == B->Callee &&
         A->Member == B->Member && A->Name == B->Name && A->Bits == B->Bits &&
         A->Combines == B->Combines &&
         llvm::equal(A->Operands, B->Operands, sameExpr);
}

Variable *holderOf(const Expr *Place) { return Place->root()->Var; }

VariableSet usedVariables(Statements Body) {
  VariableSet Found;
  forEachExpr(Body, [&](const Expr *E) {
    if (E->Var)
      Found.insert(E->Var);
  });
  return Found;
}

VariableSet declaredVariables(Statements Body) {
  VariableSet Found;
  forEachStmt(Body, [&](const Stmt &S) {
    if (S.Var)
      Found.insert(S.Var);
  });
  return Found;
}

VariableSet freeVariables(Statements Body) {
  VariableSet Used = usedVariables(Body), Declared = declaredVariables(Body);
  Used.remove_if([&](Variable *V) { return Declared.contains(V); });
  return Used;
}

VariableSet assignedVariables(Statements Body) {
  VariableSet Found;
  forEachStmt(Body, [&](const Stmt &S) {
    if (Variable *V = S.target() ? holderOf(S.target()) : nullptr)
      Found.insert(V);
  });
  return Found;
}

VariableSet addressedVariables(Statements Body) {
  VariableSet Found;
  forEachExpr(Body, [&](const Expr *E) {
    if (Variable *V = E->K == Op::AddressOf ? holderOf(E->operand(0)) : nullptr)
      Found.insert(V);
  });
  return Found;
}

VariableSet changedVariables(Statements Body) {
  VariableSet Found = assignedVariables(Body);
  Found.set_union(addressedVariables(Body));
  return Found;
}

Variable *writtenVariable(const Stmt &S) {
  return S.K == Stmt::Assign ? holderOf(S.operand(0)) : S.Var;
}

static void forEachExit(Statements Body, const StringSet<> &Labels, bool InLoop,
                        bool InSwitch, function_ref<void(const Stmt &)> F) {
  for (const Stmt &S : Body) {
    bool Loops = S.K == Stmt::Loop || S.K == Stmt::Map;
    for (const Block &Inner : S.Bodies)
      forEachExit(Inner, Labels, InLoop || Loops,
                  InSwitch || S.K == Stmt::Switch, F);
    if (S.K == Stmt::Return || (S.K == Stmt::Continue && !InLoop) ||
        (S.K == Stmt::Break && !InLoop && !InSwitch) ||
        (S.K == Stmt::Goto && !Labels.contains(S.Text)))
      F(S);
  }
}

void forEachExit(Statements Body, function_ref<void(const Stmt &)> F) {
  StringSet<> Labels;
  forEachStmt(Body, [&](const Stmt &S) {
    if (S.K == Stmt::Label)
      Labels.insert(S.Text);
  });
  forEachExit(Body, Labels, false, false, F);
}

bool anyExit(Statements Body, function_ref<bool(const Stmt &)> F) {
  bool Found = false;
  forEachExit(Body, [&](const Stmt &S) { Found = Found || !F || F(S); });
  return Found;
}

void expandExits(Builder &B, Block &Body, function_ref<void(Stmt)> F) {
  DenseSet<const Stmt *> Exits;
  forEachExit(Body, [&](const Stmt &S) { Exits.insert(&S); });
  auto Replace = [&](auto &Self, Block &In) -> void {
    In = B.collect([&] {
      for (Stmt &S : In) {
        for (Block &Inner : S.Bodies)
          Self(Self, Inner);
        B.Loc = S.Loc;
        if (Exits.erase(&S))
          F(std::move(S));
        else
          B.emit(std::move(S));
      }
    });
  };
  Replace(Replace, Body);
}

const Expr *rewrite(Builder &B, const Expr *E, ExprRewriter F) {
  SmallVector<const Expr *> Operands;
  for (const Expr *Operand : E->Operands)
    Operands.push_back(rewrite(B, Operand, F));
  if (Operands == E->Operands)
    return F(E);
  if (E->K == Op::Deref && Operands[0]->K == Op::AddressOf && !E->Volatile)
    return F(B.deref(Operands[0]));
  if (E->K == Op::AddressOf && Operands[0]->K == Op::Deref)
    return F(B.addressOf(Operands[0]));
  return F(B.remake(E, E->Ty, Operands));
}

void rewrite(Builder &B, Block &Body, ExprRewriter F) {
  updateEachStmt(Body, [&](Stmt &S) {
    B.Loc = S.Loc;
    for (const Expr *&E : S.Operands)
      E = rewrite(B, E, F);
  });
}

void substitute(Builder &B, Block &Body, const Substitution &With) {
  Location Before = B.Loc;
  rewrite(B, Body, [&](const Expr *E) {
    const Expr *Replacement = E->Var ? With.lookup(E->Var) : nullptr;
    return Replacement ? Replacement : E;
  });
  B.Loc = Before;
}

void expand(Builder &B, Block &Body, function_ref<void(Stmt)> F) {
  Body = B.collect([&] {
    for (Stmt &S : Body) {
      for (Block &Inner : S.Bodies)
        expand(B, Inner, F);
      B.Loc = S.Loc;
      F(std::move(S));
    }
  });
}

void expand(Builder &B, Block &Body, Stmt::Kind K, function_ref<void(Stmt)> F) {
  expand(B, Body, [&](Stmt S) {
    S.K == K ? F(std::move(S)) : (void)B.emit(std::move(S));
  });
}

Block copyBlock(Builder &B, Statements Body, Substitution With) {
  Block Copy(Body.begin(), Body.end());
  updateEachStmt(Copy, [&](Stmt &S) {
    if (!S.Var)
      return;
    Variable *Fresh = B.M.addVariable(*S.Var);
    With[S.Var] = B.use(Fresh);
    S.Var = Fresh;
  });
  substitute(B, Copy, With);
  return Copy;
}

void renameLabels(Block &Body, const Twine &Suffix) {
  updateEachStmt(Body, [&](Stmt &S) {
    if (S.K == Stmt::Label || S.K == Stmt::Goto)
      S.Text += Suffix.str();
  });
}

Function *copyFunction(Builder &B, const Function &F) {
  Function *Copy = B.M.addFunction(F);
  Substitution With;
  for (Variable *&P : Copy->Parameters) {
    Variable *Fresh = B.M.addVariable(*P);
    With[P] = B.use(Fresh);
    P = Fresh;
  }
  Copy->Body = copyBlock(B, F.Body, std::move(With));
  return Copy;
}

} // namespace offloadcc
