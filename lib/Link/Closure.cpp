#include "offloadcc/IR/Reachable.h"
#include "offloadcc/Link/Merge.h"
#include "offloadcc/Transforms/ForeignCallees.h"
#include "offloadcc/Transforms/Passes.h"
#include <set>

using namespace llvm;

namespace offloadcc {
namespace {

/// Whether types of two modules may turn out to be one.
bool mayMatch(const Type *A, const Type *B) {
  return A->K == B->K && A->Size == B->Size && A->Signed == B->Signed;
}

bool mayLeadTo(const Expr *Call, const Function &Callee) {
  return mayMatch(Call->Ty, Callee.Result) &&
         llvm::equal(Callee.Parameters, drop_begin(Call->Operands),
                     [](const Variable *P, const Expr *Argument) {
                       return mayMatch(P->Ty, Argument->Ty);
                     });
}

/// A callee's key is a number, or the address of a global plus a number.
std::pair<const Global *, uint64_t> partsOfKey(const Expr *Key) {
  std::pair<const Global *, uint64_t> Parts;
  forEachExpr(Key, [&](const Expr *E) {
    if (E->Object)
      Parts.first = E->Object;
    else if (E->K == Op::Int)
      Parts.second += E->Bits.getZExtValue();
  });
  return Parts;
}

class ClosureFinder {
public:
  ClosureFinder(Program &Whole, LinkedUnit &Unit, StringRef Context)
      : Whole(Whole), Unit(Unit), Context(Context), Own(Unit.entries(Context)) {
  }

  Closure find(const StringSet<> &Entries) {
    Found.DependsOnContext = Unit.dependsOnContext();
    if (!Own)
      return std::move(Found);
    Found.Sources[Own] = &Unit;
    // The entries' own copy of an inline function is preferred.
    for (Function *F : allFunctions(*Own))
      if (F->Role == Function::Helper && !F->External && !F->Symbol.empty())
        Copies.try_emplace(F->Symbol, F);
    for (Function *Entry : Own->Roots)
      if (Entries.contains(Entry->Symbol)) {
        Found.Roots.push_back(Entry);
        Found.Functions.insert(Entry);
      }
    for (size_t I = 0; I < Found.Functions.size(); ++I)
      forEachExpr(Found.Functions[I]->Body, [&](const Expr *E) { visit(E); });
    putOwnCalleesFirst();
    for (const Function *F : ThroughThunks)
      if (FunctionSet Seen; isRefused(Found.Bodies.lookup(F), Seen))
        Found.OnHost.insert(F);
    return std::move(Found);
  }

private:
  /// Whether it reaches a refusal that no thunk on the way makes up for.
  bool isRefused(const Function *F, FunctionSet &Seen) const {
    if (!F || F->OnHost || Found.Optional.contains(F) || !Seen.insert(F).second)
      return false;
    if (const Function *Body = Found.Bodies.lookup(F))
      return isRefused(Body, Seen);
    return contains(F->Body, Stmt::Refuse) ||
           anyExpr(F->Body,
                   [&](const Expr *E) { return isRefused(E->Callee, Seen); });
  }

  void putOwnCalleesFirst() {
    std::vector<Function *> InFile = allFunctions(*Own);
    FunctionSet Needy = functionsReaching(InFile, Stmt::Refuse);
    FunctionSet Built(from_range, InFile);
    std::vector<IndirectCallee> Added;
    for (IndirectCallee &Callee : std::exchange(Found.Callees, {}))
      (Built.contains(Callee.Code) && !Needy.contains(Callee.Code)
           ? Found.Callees
           : Added)
          .push_back(std::move(Callee));
    Found.OwnCallees = Found.Callees.size();
    append_range(Found.Callees, Added);
  }

  void visit(const Expr *E) {
    if (E->Callee)
      reach(E->Callee);
    else if (E->Object)
      reach(*E->Object);
    else if (E->K == Op::CallIndirect)
      addCallees(E);
  }

  void reach(Function *F) {
    if (Found.Functions.contains(F) || Found.Bodies.contains(F))
      return;
    Found.Extends |= F->External;
    Function *Body = F->External ? definition(*F) : F;
    if (!Body)
      Body = F;
    else if (!Body->Symbol.empty())
      Body = Copies.try_emplace(Body->Symbol, Body).first->second;
    if (Body != F)
      Found.Bodies[F] = Body;
    Found.Functions.insert(Body);
  }

  void reach(const Global &G) {
    if (!SeenGlobals.insert(&G).second)
      return;
    if (!G.Weak && !G.Init)
      Whole.require(G.Symbol);
    auto Tells = [](const Global &Each) {
      return std::tuple(Each.Constant, Each.Init != nullptr, Each.Ty->Size);
    };
    Global &Best = Found.Globals.try_emplace(G.Symbol, G).first->second;
    bool Weak = Best.Weak && G.Weak;
    std::string Initialiser = std::max(Best.Initialiser, G.Initialiser);
    if (Tells(G) > Tells(Best))
      Best = G;
    Best.Weak = Weak;
    Best.Initialiser = std::move(Initialiser);
    if (G.Init)
      forEachExpr(G.Init, [&](const Expr *E) { visit(E); });
  }

  Module *library(LinkedUnit &Other) {
    Found.DependsOnContext |= Other.dependsOnContext();
    return Other.library(Context);
  }

  Function *definition(const Function &External) {
    std::string Symbol = Whole.referent(External.Symbol);
    // Code that tests for a weak function takes no member for it, as on the
    // host.
    if (!Whole.defines(Symbol) && Found.Globals.lookup(External.Symbol).Weak) {
      Found.Optional.insert(&External);
      Found.Missing[&External] =
          message(Diag::NoBodyInProgram, External.Description);
      return nullptr;
    }
    Program::File *File = Whole.require(Symbol);
    if (!File || File->Shared)
      if (Program::File *ForDevice = Whole.require(deviceOnlyMarker(Symbol)))
        File = ForDevice;
    Function *Best = nullptr;
    bool DependsOnContext = false;
    // An object that was joined from several may have a weak body too.
    for (LinkedUnit *Other :
         File ? Whole.unitsOf(*File) : ArrayRef<LinkedUnit *>()) {
      DependsOnContext |= Other->dependsOnContext();
      Module *Library = library(*Other);
      Function *F = Other->find(Symbol, Context);
      if (!F || (Best && !F->Exported))
        continue;
      Best = F;
      Found.Sources[Library] = Other;
    }
    if (External.OnHost && Whole.defines(Symbol)) {
      if (Best)
        ThroughThunks.push_back(&External);
      else
        Found.OnHost.insert(&External);
    }
    if (Best)
      return Best;
    const std::string &Name = External.Description;
    Found.Missing[&External] =
        !File          ? message(Diag::NoBodyInProgram, Name)
        : File->Shared ? message(Diag::NoBodyInSharedLibrary, Name, File->Name)
        : DependsOnContext
            ? message(Diag::NoBodyInContext, Name, Context, File->Name)
            : message(Diag::NoBodyInObject, Name, File->Name);
    return nullptr;
  }

  void addCallees(const Expr *Call) {
    Found.CallsIndirectly = true;
    std::string Form = Call->Name.str();
    for (const Expr *Part :
         concat<const Expr *const>(ArrayRef(Call), Call->Operands))
      Form += formatv(" {0}", static_cast<const void *>(Part->Ty));
    if (!SeenCalls.insert(Form).second)
      return;
    addCallees(Call, *Own, Call->Name);
    addForeignCallees(Call);
    // In a file with overloads, a family also names the spaces of the call.
    StringRef Family = Call->Name;
    Family.consume_back(Call->Family->Suffix);
    for (size_t I = 0; I < Whole.files().size(); ++I)
      for (LinkedUnit *Other : Whole.unitsOf(Whole.files()[I]))
        if (binary_search(Other->Stored.Families, Family))
          addCallees(Call, *Other, Family);
  }

  void addForeignCallees(const Expr *Call) {
    for (const IndirectCallee &Callee : Own->Callees) {
      if (Callee.Family != foreignFamily(Call->Name) ||
          Found.Functions.contains(Callee.Code))
        continue;
      std::string Source = Whole.referent(partsOfKey(Callee.Key).first->Symbol);
      Program::File *File = Whole.require(Source);
      if (File && !File->Shared && !Whole.unitsOf(*File).empty())
        continue;
      Found.Callees.emplace_back(Callee).Key =
          Builder(*Own).zero(Callee.Key->Ty);
      Found.Extends = true;
      reach(Callee.Code);
    }
  }

  void addCallees(const Expr *Call, LinkedUnit &Other, StringRef Family) {
    Module *Library = library(Other);
    if (!Library) {
      Diagnostic &D = Found.Warnings.emplace_back(
          Diag::FileFault, Call->Loc, Other.File,
          formatv("this call cannot lead to its functions in the context "
                  "'{0}', which it was not compiled for",
                  Context));
      D.Level = Severity::Warning;
    } else if (addCallees(Call, *Library, Family)) {
      Found.Sources[Library] = &Other;
      Found.Extends |= &Other != &Unit;
    }
  }

  /// Returns whether the module has any that are new.
  bool addCallees(const Expr *Call, const Module &From, StringRef Family) {
    size_t Known = Found.Callees.size();
    for (const IndirectCallee &Callee : From.Callees) {
      if (Callee.Family != Family || !mayLeadTo(Call, *Callee.Code))
        continue;
      // A class that a header declares may have no object in the program.
      auto [Table, Offset] = partsOfKey(Callee.Key);
      if ((Table && Table->Weak && !Whole.defines(Table->Symbol)) ||
          !Keys.emplace(Call->Name, Table ? Table->Symbol : "", Offset).second)
        continue;
      if (&From != Own && Call->Family->Settled) {
        Found.Warnings
            .emplace_back(Diag::CalleeLeftOut, Call->Loc,
                          Callee.Code->Description)
            .note(Diag::LeftOutBecause, Callee.Code->Loc,
                  "overloads were chosen by the pointers that the callees in "
                  "the calling file give");
        continue;
      }
      Found.Callees.emplace_back(Callee).Family = Call->Name;
      reach(Callee.Code);
      if (Table)
        reach(*Table);
    }
    return Found.Callees.size() != Known;
  }

  Program &Whole;
  LinkedUnit &Unit;
  StringRef Context;
  Module *Own;
  Closure Found;
  /// The one body of each symbol.
  StringMap<Function *> Copies;
  /// The external functions that have both a body and the host's code.
  std::vector<const Function *> ThroughThunks;
  DenseSet<const Global *> SeenGlobals;
  StringSet<> SeenCalls;
  std::set<std::tuple<StringRef, std::string, uint64_t>> Keys;
};

} // namespace

Closure findClosure(Program &Whole, LinkedUnit &Unit,
                    const StringSet<> &Entries, StringRef Context) {
  return ClosureFinder(Whole, Unit, Context).find(Entries);
}

} // namespace offloadcc
