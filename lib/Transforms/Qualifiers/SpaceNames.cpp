#include "Specialiser.h"
#include "offloadcc/IR/Reachable.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

/// As in "local" or "local to {x: outer}". Long records are cut short.
static std::string describeSpaces(const Type *T) {
  if (T->isArray())
    return describeSpaces(T->Element);
  if (T->isPointer()) {
    std::string Text = T->In == Space::Unknown ? "null"
                       : T->In == Space::Host  ? "outer"
                                               : spaceName(T->In).str();
    return T->isLocalPointer() && T->Element->HasPointers
               ? Text + " to " + describeSpaces(T->Element)
               : Text;
  }
  SmallVector<std::string> Parts;
  for (const Field &F : T->Fields)
    if (F.Ty->HasPointers)
      Parts.push_back(Parts.size() < 3 ? F.Name + ": " + describeSpaces(F.Ty)
                                       : "...");
  Parts.truncate(std::min<size_t>(Parts.size(), 4));
  return "{" + llvm::join(Parts, ", ") + "}";
}

void describeCopies(ArrayRef<Function *> Roots) {
  std::vector<Function *> Copies = reachableFunctions(Roots);
  StringMap<unsigned> Namesakes;
  for (const Function *F : Copies)
    ++Namesakes[F->Name];
  for (Function *F : Copies) {
    if (F->Role != Function::Helper)
      continue;
    bool Several = Namesakes[F->Name] > 1;
    for (const Variable *P : F->Parameters) {
      if (!P->Ty->HasPointers)
        continue;
      std::string Spaces = describeSpaces(P->Ty);
      F->Variant +=
          (F->Variant.empty() ? " with " : ", ") + P->Name + ": " + Spaces;
      if (Several && P->Ty->isPointer() && F->Name.size() < 60)
        F->Name += "_" + StringRef(Spaces).split(' ').first.str();
    }
  }
}

} // namespace offloadcc
