#include "Sharing/Reads.h"
#include "offloadcc/Analysis/CallGraph.h"
#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/IR/Walk.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

static bool isPrint(const Stmt &S) { return S.K == Stmt::Print; }

/// Whether the operands of S may be computed before an earlier print.
static bool isQuiet(const Stmt &S) {
  return (isPrint(S) || S.K == Stmt::Declare) && all_of(S.Operands, onlyReads);
}

/// Emits statements of which the first is a print, and the others are quiet.
/// Returns the one print that stands for all.
static Stmt &emitJoined(Builder &B, MutableArrayRef<Stmt> Run) {
  Stmt Whole{.K = Stmt::Print, .Loc = Run.front().Loc};
  StringRef Stream;
  for (Stmt &S : Run) {
    if (!isPrint(S)) {
      B.emit(std::move(S));
      continue;
    }
    StringRef Format = S.Text, Own = "%{stdout}";
    if (Format.starts_with("%{")) {
      Own = Format.take_front(Format.find('}') + 1);
      Format = Format.drop_front(Own.size());
    }
    // Each text is an insertion of its own.
    bool IsText = !Format.starts_with('%') || Format.starts_with("%%");
    Whole.Text += (Own != Stream ? Own : IsText ? "%{}" : "");
    Whole.Text += Format;
    Stream = Own;
    B.Loc = S.Loc;
    for (const Expr *Operand : S.Operands)
      Whole.Operands.push_back(hasEffects(Operand) ? B.hold("printed", Operand)
                                                   : Operand);
  }
  return B.emit(std::move(Whole));
}

static void joinIn(Builder &B, Block &Body) {
  for (Stmt &S : Body)
    for (Block &Inner : S.Bodies)
      joinIn(B, Inner);
  Body = B.collect([&] {
    for (MutableArrayRef<Stmt> Rest = Body; !Rest.empty();) {
      size_t Length = 1;
      while (isPrint(Rest[0]) && Length < Rest.size() && isQuiet(Rest[Length]))
        ++Length;
      MutableArrayRef<Stmt> Run = Rest.take_front(Length);
      Rest = Rest.drop_front(Length);
      if (none_of(Run, [](const Stmt &S) {
            return isPrint(S) && hasDirective(S.Text);
          })) {
        for (Stmt &S : Run)
          B.emit(std::move(S));
        continue;
      }
      Stmt &Whole = emitJoined(B, Run);
      if (!Rest.empty() && Rest[0].K == Stmt::Fail && !isLastWords(Whole.Text))
        Whole.Text += "%{error}" + formatOf(Rest[0].Text);
    }
  });
}

/// Libraries and the compiler's own functions have hundreds of constant
/// messages, for which last words would slow the device's compiler.
static bool isAuthors(const Function &F) {
  return !F.InLibrary && !F.Description.empty();
}

/// Whether its iterations may end the run with different messages.
static bool failsInSeveralWays(Function *Entry) {
  StringSet<> Messages;
  bool HasMap = false, Speaks = false;
  for (const Function *F : reachableFunctions(Entry))
    forEachStmt(F->Body, [&](const Stmt &S) {
      HasMap |= S.K == Stmt::Map;
      Speaks |= isPrint(S) && isLastWords(S.Text);
      if (S.K == Stmt::Fail && isAuthors(*F))
        Messages.insert(S.Text);
    });
  return HasMap && (Speaks || Messages.size() > 1);
}

static void addLastWords(Block &Body) {
  for (size_t I = 0; I < Body.size(); ++I) {
    for (Block &Inner : Body[I].Bodies)
      addLastWords(Inner);
    if (Body[I].K != Stmt::Fail ||
        (I != 0 && isPrint(Body[I - 1]) && isLastWords(Body[I - 1].Text)))
      continue;
    Stmt Words{.K = Stmt::Print,
               .Loc = Body[I].Loc,
               .Text = "%{error}" + formatOf(Body[I].Text)};
    Body.insert(Body.begin() + static_cast<ptrdiff_t>(I++), std::move(Words));
  }
}

void joinPrints(Module &M, bool OnDevice) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    if (contains(F->Body, Stmt::Print))
      joinIn(B, F->Body);
  for (Function *Entry : M.Roots)
    if (OnDevice && failsInSeveralWays(Entry))
      for (Function *F : reachableFunctions(Entry))
        if (isAuthors(*F))
          addLastWords(F->Body);
}

} // namespace offloadcc
