#include "BuildImages.h"
#include "offloadcc/IR/Text.h"
#include "llvm/ADT/BitVector.h"
#include <numeric>

using namespace llvm;

namespace offloadcc {

static std::unique_ptr<Module> copyWithout(const Module &M,
                                           const BitVector &LeftOut) {
  std::unique_ptr<Module> Copy = copyModule(M);
  for (auto [I, Callee] : enumerate(std::exchange(Copy->Callees, {})))
    if (!LeftOut[I])
      Copy->Callees.push_back(Callee);
  return Copy;
}

std::shared_ptr<Module> admitCallees(std::shared_ptr<Module> M, size_t First,
                                     const StringSet<> &Entries,
                                     const Target &T,
                                     const TargetOptions &Options,
                                     DiagnosticPrinter &Printer) {
  size_t Count = M->Callees.size();
  if (Entries.empty() || First == Count)
    return M;
  BitVector LeftOut(Count);
  auto Errors = [&] {
    std::unique_ptr<Module> Copy = copyWithout(*M, LeftOut);
    erase_if(Copy->Roots, [&](const Function *Entry) {
      return !Entries.contains(Entry->Symbol);
    });
    Report Out;
    checkEntries(*Copy, T, Out);
    T.build(*Copy, Options, Out);
    return std::move(Out.Errors);
  };
  if (Errors().empty())
    return M;
  LeftOut.set(First, Count);
  StringMap<Diagnostics> Anyway = Errors();

  // Few are to blame, so they are tried in halves.
  auto Admit = [&](auto &Self, size_t Begin, size_t End) -> void {
    LeftOut.reset(Begin, End);
    StringMap<Diagnostics> Found = Errors();
    auto Lost = find_if(M->Roots, [&](const Function *Entry) {
      return Found.contains(Entry->Symbol) && !Anyway.contains(Entry->Symbol);
    });
    if (Lost == M->Roots.end())
      return;
    LeftOut.set(Begin, End);
    if (size_t Middle = std::midpoint(Begin, End); Middle != Begin) {
      Self(Self, Begin, Middle);
      Self(Self, Middle, End);
      return;
    }
    Printer.print(targetDropped(
        T, "the indirect call of '" + M->Callees[Begin].Code->Description + "'",
        Found[(*Lost)->Symbol].front()));
  };
  Admit(Admit, First, Count);
  return copyWithout(*M, LeftOut);
}

} // namespace offloadcc
