#include "TargetPasses.h"
#include "offloadcc/IR/Walk.h"

using namespace llvm;

namespace offloadcc {

/// In expression nodes.
constexpr size_t MaxInlinedEntry = 400;

std::string variantSymbol(StringRef EntrySymbol, StringRef TargetName) {
  return (EntrySymbol + "_" + TargetName).str();
}

Function *makeVariant(Module &M, Function &Entry, StringRef TargetName) {
  Builder B(M);
  const Type *Address = M.Types.pointer(M.Types.voidType());
  Type *Handle = M.Types.declareRecord("offloadcc_region");
  Handle->Supplied = true;
  Variable *Region = B.variable("region", M.Types.pointer(Handle));
  Variable *Given = B.variable("arguments", M.Types.pointer(Address));
  Function *Variant =
      B.function(Entry.Name, M.Types.voidType(), {Region, Given});
  Variant->Role = Function::Kernel;
  Variant->Symbol = variantSymbol(Entry.Symbol, TargetName);
  ArrayRef<Variable *> Parameters = Entry.Parameters;
  SmallVector<const Expr *> Arguments;
  if (Entry.Role == Function::Host)
    Arguments.push_back(B.cast(B.use(Region), Parameters.consume_front()->Ty));
  for (const Variable *P : Parameters) {
    const Expr *Pointer = B.deref(B.offset(B.use(Given), B.i64(P->Argument)));
    Arguments.push_back(P->ByAddress
                            ? B.cast(Pointer, P->Ty)
                            : B.deref(B.cast(Pointer, M.Types.pointer(P->Ty))));
  }
  Variant->Body = B.collect([&] { B.evaluate(B.call(&Entry, Arguments)); });
  return Variant;
}

Function *makeExported(Builder &B, const Function &Entry) {
  Function *F = B.function(Entry.Name, B.Types.voidType());
  F->Role = Function::Kernel;
  F->Exported = true;
  for (const Variable *P : Entry.Parameters)
    F->Parameters.push_back(B.M.addVariable(*P));
  return F;
}

void addVariants(Module &M, StringRef TargetName, bool Standalone) {
  Builder B(M);
  for (Function *Entry : std::exchange(M.Roots, {})) {
    if (Standalone && Entry->Exported) {
      Function *Named = M.Roots.emplace_back(makeExported(B, *Entry));
      SmallVector<const Expr *> Arguments;
      for (Variable *P : Named->Parameters)
        Arguments.push_back(B.use(P));
      Named->Body = B.collect([&] { B.evaluate(B.call(Entry, Arguments)); });
    }
    M.Roots.push_back(makeVariant(M, *Entry, TargetName));
    Entry->Name += "_on_cpu";
    // The C compiler would optimise it before inlining it, and then again.
    Entry->NeverInline = sizeOf(Entry->Body) > MaxInlinedEntry;
  }
}

} // namespace offloadcc
