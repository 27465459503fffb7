#include "offloadcc/Link/Merge.h"
#include "MergeTypes.h"
#include "offloadcc/IR/Walk.h"

using namespace llvm;

namespace offloadcc {
namespace {

SetVector<const Type *> typesIn(const Closure &Reached) {
  SetVector<const Type *> Types;
  auto AddExpr = [&](const Expr *E) { Types.insert(E->Ty); };
  auto AddSignature = [&](const Function &F) {
    Types.insert(F.Result);
    for (const Variable *P : F.Parameters)
      Types.insert(P->Ty);
  };
  for (const Function *F : Reached.Functions) {
    AddSignature(*F);
    forEachExpr(F->Body, AddExpr);
    for (const Variable *V : declaredVariables(F->Body))
      Types.insert(V->Ty);
  }
  for (const auto &[Symbol, G] : Reached.Globals) {
    Types.insert(G.Ty);
    if (G.Init)
      forEachExpr(G.Init, AddExpr);
  }
  for (const IndirectCallee &Callee : Reached.Callees) {
    AddSignature(*Callee.Code);
    forEachExpr(Callee.Key, AddExpr);
  }
  return Types;
}

/// Whether the host's calling convention lets one pass for the other.
bool passesFor(const Type *A, const Type *B) {
  auto IsWord = [](const Type *T) {
    return T->isInt() || T->isBool() || T->isPointer();
  };
  return A->Size == B->Size && (A->K == B->K || (IsWord(A) && IsWord(B)));
}

class Merger {
public:
  Merger(const Closure &Reached, Module &M)
      : Reached(Reached), M(M), B(M),
        Types(mergeTypes(typesIn(Reached), M.Types)) {}

  void run() {
    for (const auto &[Source, Unit] : Reached.Sources) {
      M.Wraps |= Source->Wraps;
      M.Cxx |= Source->Cxx;
    }
    for (const auto &[Symbol, G] : Reached.Globals) {
      Global *Copy = Globals[Symbol] = M.addGlobal(G);
      Copy->Ty = Types.at(G.Ty);
      Copy->Loc = location(G.Loc);
    }
    for (const Function *F : Reached.Functions)
      Functions[F] = declare(*F);
    for (const auto &[Symbol, G] : Reached.Globals)
      if (G.Init)
        Globals[Symbol]->Init = expr(G.Init);
    for (const Function *F : Reached.Functions)
      define(*F, *Functions.at(F));
    for (IndirectCallee Callee : Reached.Callees) {
      Callee.Code = callee(Callee.Code);
      Callee.Key = expr(Callee.Key);
      M.Callees.push_back(std::move(Callee));
    }
    for (const Function *Root : Reached.Roots)
      M.Roots.push_back(Functions.at(Root));
  }

private:
  Location location(Location Loc) {
    Loc.File = M.save(Loc.File);
    return Loc;
  }

  Variable *variable(const Variable *V) {
    Variable *&Copy = Variables[V];
    if (!Copy) {
      Copy = M.addVariable(*V);
      Copy->Ty = Types.at(V->Ty);
      Copy->Loc = location(V->Loc);
    }
    return Copy;
  }

  Function *declare(const Function &F) {
    Function *Copy = M.addFunction(F);
    Copy->Loc = location(F.Loc);
    Copy->Result = Types.at(F.Result);
    Copy->Exported &= F.Role != Function::Helper;
    if (Reached.OnHost.contains(&F))
      Copy->External = false;
    else if (F.External)
      Copy->OnHost = {};
    for (Variable *&P : Copy->Parameters)
      P = variable(P);
    return Copy;
  }

  void define(const Function &F, Function &Copy) {
    updateEachStmt(Copy.Body, [&](Stmt &S) {
      S.Loc = location(S.Loc);
      if (S.Var)
        S.Var = variable(S.Var);
      for (const Expr *&Operand : S.Operands)
        Operand = expr(Operand);
    });
    if (Reached.Optional.contains(&F)) {
      B.Loc = Copy.Loc;
      Copy.External = false;
      Copy.Body = B.collect([&] {
        B.emitText(Stmt::Fail, F.Loc.str() + ": " + Reached.Missing.at(&F));
        if (!Copy.Result->isVoid())
          B.emit(Stmt::Return, B.zero(Copy.Result));
      });
    } else if (F.External) {
      Copy.Body.front().Text = Reached.Missing.at(&F);
    }
  }

  /// A variable's value as another type of the same size.
  const Expr *reinterpreted(const Expr *Value, const Type *To) {
    if (!To->isAggregate() || Value->Ty == To)
      return B.cast(Value, To);
    return B.deref(B.cast(B.addressOf(Value), M.Types.pointer(To)));
  }

  /// What takes the call as one file declares it to another's body.
  Function *adapter(const Function &Declared, const Function &Defined) {
    Function *F = declare(Declared), *Body = Functions.at(&Defined);
    F->Symbol.clear();
    F->External = F->InLibrary = false;
    B.Loc = F->Loc;
    // Without a prototype, small integers are passed as `int`.
    auto Fits = [](const Variable *Given, const Variable *Taken) {
      return passesFor(Given->Ty, Taken->Ty) ||
             (Given->Ty->isInt() && Given->Ty->Bits == 32 &&
              Taken->Ty->isInt() && Taken->Ty->Bits < 32);
    };
    F->Body = B.collect([&] {
      if (!llvm::equal(F->Parameters, Body->Parameters, Fits) ||
          !(F->Result->isVoid() || passesFor(F->Result, Body->Result))) {
        B.emitText(Stmt::Refuse, message(Diag::DefinedOtherwise, F->Description,
                                         Defined.Loc.File));
        return;
      }
      SmallVector<const Expr *> Arguments;
      for (auto [Given, Taken] : zip(F->Parameters, Body->Parameters))
        Arguments.push_back(reinterpreted(B.use(Given), Taken->Ty));
      const Expr *Call = B.call(Body, Arguments);
      if (F->Result->isVoid())
        B.evaluate(Call);
      else
        B.emit(Stmt::Return, reinterpreted(B.hold("result", Call), F->Result));
    });
    return F;
  }

  Function *callee(const Function *F) {
    if (Function *Known = Functions.lookup(F))
      return Known;
    const Function *Defined = Reached.Bodies.at(F);
    Function *Body = Functions.at(Defined);
    bool Same = !Reached.OnHost.contains(F) &&
                Types.at(F->Result) == Body->Result &&
                llvm::equal(F->Parameters, Body->Parameters,
                            [&](const Variable *Given, const Variable *Taken) {
                              return Types.at(Given->Ty) == Taken->Ty;
                            });
    Function *Chosen = Same ? Body : adapter(*F, *Defined);
    return Functions[F] = Chosen;
  }

  /// Files may declare one global with several types, as `int a[]` is.
  const Expr *global(const Expr *E, bool IsIndexed) {
    const Expr *Place = B.use(Globals.at(E->Object->Symbol));
    const Type *Wanted = Types.at(E->Ty);
    if (Place->Ty == Wanted || (IsIndexed && Place->Ty->isArray() &&
                                Place->Ty->Element == Wanted->Element))
      return Place;
    return B.deref(B.cast(B.addressOf(Place), M.Types.pointer(Wanted)));
  }

  const Expr *expr(const Expr *E, bool IsIndexed = false) {
    if (E->Object)
      return global(E, IsIndexed);
    if (E->Var)
      return B.use(variable(E->Var));
    Expr Copy = *E;
    Copy.Ty = Types.at(E->Ty);
    Copy.Name = M.save(E->Name);
    Copy.Loc = location(E->Loc);
    if (E->Family)
      Copy.Family = M.addFamily(*E->Family);
    if (E->Callee)
      Copy.Callee = callee(E->Callee);
    for (const Expr *&Operand : Copy.Operands)
      Operand = expr(Operand, E->K == Op::Index && Operand == E->operand(0));
    if (E->K == Op::AddressOf && E->operand(0)->Object)
      return B.addressOf(Copy.operand(0));
    return M.addExpr(std::move(Copy));
  }

  const Closure &Reached;
  Module &M;
  Builder B;
  DenseMap<const Type *, const Type *> Types;
  StringMap<Global *> Globals;
  DenseMap<const Function *, Function *> Functions;
  DenseMap<const Variable *, Variable *> Variables;
};

} // namespace

std::unique_ptr<Module> merge(const Closure &Reached) {
  auto M = std::make_unique<Module>();
  Merger(Reached, *M).run();
  return M;
}

} // namespace offloadcc
