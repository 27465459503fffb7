#include "offloadcc/IR/Reachable.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Link/Program.h"

using namespace llvm;

namespace offloadcc {

Module *LinkedUnit::read(const StoredUnit::Readings &Of, StringRef Context) {
  auto Found = Of.find(Of.contains("") ? "" : Context);
  if (Found == Of.end())
    return nullptr;
  auto [It, New] = Modules.try_emplace(Found->second);
  if (!New)
    return It->second.get();
  if (Error E = readModule({Stored.Texts[Found->second], StoredUnitSection})
                    .moveInto(It->second))
    Printer.print({Diag::FileFault, {}, File, toString(std::move(E))});
  return It->second.get();
}

Module *LinkedUnit::entries(StringRef Context) {
  return read(Stored.OfEntries, Context);
}

Module *LinkedUnit::library(StringRef Context) {
  return read(Stored.OfLibrary, Context);
}

Function *LinkedUnit::find(StringRef Symbol, StringRef Context) {
  Module *M = library(Context);
  if (!M)
    return nullptr;
  auto [It, New] = BySymbol.try_emplace(M);
  if (New)
    for (Function *F : allFunctions(*M))
      if (!F->External && !F->Symbol.empty())
        It->second[F->Symbol] = F;
  return It->second.lookup(Symbol);
}

} // namespace offloadcc
