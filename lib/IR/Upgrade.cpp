#include "Upgrade.h"
#include "offloadcc/IR/Walk.h"

using namespace llvm;

namespace offloadcc {

StringRef upgradedKind(StringRef Word) {
  return Word == "macro" ? "native" : Word;
}

CallFamily upgradedFamily(StringRef Name) {
  return {.Suffix = Name.substr(Name.find('(')).str(),
          .Class =
              Name.starts_with("class ") ? Name.rsplit(' ').second.str() : "",
          .Settled = Name.ends_with("(settled)")};
}

static void upgrade(Type &Record) {
  Record.Closure = Record.Name == "lambda";
  Record.Complex =
      is_contained({"complex32", "complex64", "complex80"}, Record.Name);
  Record.Nameless = Record.Name == "opaque" || Record.Name == "unnamed";
  for (Field &F : Record.Fields) {
    StringRef Name = F.Name;
    F.BitFields =
        Name.ends_with("_bits") && F.Ty->isArray() && F.Ty->Element->Size == 1;
    F.Implicit = Record.Complex ||
                 (!Record.Closure &&
                  (Name.starts_with("_") || Name.starts_with("base_")));
  }
}

void upgradeVersion1(ArrayRef<Type *> Records, ArrayRef<Global *> Globals,
                     ArrayRef<Function *> Functions) {
  for (Type *Record : Records)
    upgrade(*Record);
  for (Global *G : Globals)
    G->Hidden = StringRef(G->Symbol).starts_with("offloadcc_");
  bool IsPlanned = any_of(
      Functions, [](const Function *F) { return F->Role == Function::Host; });
  for (Function *F : Functions) {
    // The device library's functions are the only ones with no location.
    if (StringRef Name = F->Name;
        !F->Loc && F->Result->Complex && Name.consume_front("device_")) {
      F->MultipliesComplex = Name.starts_with("cmul");
      if (!F->MultipliesComplex && !Name.starts_with("conj"))
        F->Approximates = Name;
    }
    // Planning left only maps whose iterations share nothing, or that are for a
    // target that runs them in order anyway.
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (IsPlanned && S.K == Stmt::Map)
        S.Runs = Verdict::Parallel;
      S.Vouched = S.Simd;
      S.Exclusive = S.K == Stmt::Directive &&
                    StringRef(S.Text).starts_with("omp critical");
      if (S.K != Stmt::CopyIn && S.K != Stmt::CopyOut && S.K != Stmt::Launch)
        return;
      S.FollowsWritten = S.Text == "follow-written";
      S.Follows = S.FollowsWritten || S.Text == "follow";
      S.Overwritten = S.Text == "overwritten";
      S.IndexesThreads = S.Text == "threads";
      if (S.Follows || S.Overwritten || S.IndexesThreads)
        S.Text.clear();
    });
  }
}

} // namespace offloadcc
