// Many macros of device/vector.h hold a loop over lanes or registers. LLVM's
// loop passes take quadratic time in a function that has hundreds of loops. A
// function around the macro is unrolled once, and only then inlined.

#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// Fewer uses in a module cost less as they are.
constexpr size_t MinWrappedMacros = 200;

/// A macro's argument that is a word, which no function could take.
static bool isWord(const Expr *E) {
  return E->K == Op::TypeName || E->K == Op::NativeValue;
}

static Function *wrapperOf(Builder &B, const Expr *Use) {
  Function *F = B.function("lanes_" + Use->Name.split('_').second, Use->Ty);
  F->Loc = {};
  F->InlinedLate = true;
  auto Arguments = mapOperands(Use, [&](const Expr *E) {
    return isWord(E)
               ? E
               : B.use(F->Parameters.emplace_back(B.variable("x", E->Ty)));
  });
  F->Body = B.collect([&] {
    B.emit(Use->Ty->isVoid() ? Stmt::Evaluate : Stmt::Return,
           B.remake(Use, Use->Ty, Arguments));
  });
  return F;
}

void wrapLaneMacros(Module &M) {
  using Signature = std::vector<std::pair<StringRef, const Type *>>;
  auto SignatureOf = [](const Expr *Use) {
    Signature All = {{Use->Name, Use->Ty}};
    for (const Expr *E : Use->Operands)
      All.emplace_back(isWord(E) ? E->Name : "value", E->Ty);
    return All;
  };
  std::vector<Function *> Functions = reachableFunctions(M.Roots);
  std::map<Signature, size_t> Uses;
  size_t Total = 0;
  for (const Function *F : Functions)
    forEachExpr(F->Body, [&](const Expr *E) {
      if (!E->has(IntrinsicInfo::HasLoop))
        return;
      ++Uses[SignatureOf(E)];
      ++Total;
    });
  if (Total < MinWrappedMacros)
    return;

  Builder B(M);
  std::map<Signature, Function *> Wrappers;
  for (Function *F : Functions)
    rewrite(B, F->Body, [&](const Expr *E) {
      if (!E->has(IntrinsicInfo::HasLoop) || Uses[SignatureOf(E)] < 2)
        return E;
      Function *&Wrapper = Wrappers[SignatureOf(E)];
      if (!Wrapper)
        Wrapper = wrapperOf(B, E);
      SmallVector<const Expr *, 2> Values = E->Operands;
      erase_if(Values, isWord);
      return B.call(Wrapper, Values);
    });
}

} // namespace offloadcc
