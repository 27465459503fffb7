#include "offloadcc/Target/Target.h"
#include "BuiltinTargets.h"
#include "offloadcc/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace offloadcc {

TargetRegistry::TargetRegistry() {
  addCpuTargets(*this);
  addOpenCLTarget(*this);
  addCudaTarget(*this);
}

const Target *TargetRegistry::find(StringRef Name) const {
  auto Found =
      find_if(Targets, [&](const auto &T) { return T->name() == Name; });
  return Found == Targets.end() ? nullptr : Found->get();
}

std::string TargetRegistry::names() const {
  return join(map_range(Targets, [](const auto &T) { return T->name(); }),
              ", ");
}

void runPasses(Module &M, ArrayRef<std::function<void()>> Passes) {
  for (const std::function<void()> &Pass : Passes) {
    Pass();
    if (Error E = verify(M))
      reportFatalUsageError("internal error: " + Twine(toString(std::move(E))));
  }
}

void checkEntries(Module &M, Report &Out) {
  runPasses(M, {
                   [&] { devirtualise(M, Out); },
                   [&] { reportRefusals(M, Out); },
                   [&] { checkSpaces(M, Out); },
                   [&] { serialiseInnerMaps(M); },
                   [&] { checkMaps(M, Out); },
               });
}

std::string supportCode(const TargetOptions &Options, StringRef File) {
  std::string Path = Options.Headers + "/offloadcc/" + File.str();
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Path);
  if (!Text)
    reportFatalUsageError(createFileError(Path, Text.getError()));
  return (*Text)->getBuffer().str() + "\n";
}

std::string variantSymbol(StringRef EntrySymbol, StringRef TargetName) {
  return (EntrySymbol + "_" + TargetName).str();
}

Function *makeVariant(Module &M, Function &Entry, StringRef TargetName) {
  Builder B(M);
  const Type *Address = M.Types.pointer(M.Types.voidType());
  Variable *Region = B.variable(
      "region", M.Types.pointer(M.Types.declareRecord("offloadcc_region")));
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

} // namespace offloadcc
