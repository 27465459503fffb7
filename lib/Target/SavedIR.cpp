#include "offloadcc/Target/SavedIR.h"
#include "offloadcc/IR/Json.h"
#include "offloadcc/IR/Verifier.h"
#include "offloadcc/IR/Walk.h"
#include "offloadcc/Transforms/Transfers.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Saves what the user set, before any target has the module.
class NoTarget : public Target {
public:
  StringRef name() const override { return ""; }
};

} // namespace

constexpr StringLiteral SavedFormat = "offloadcc-ir";

static json::Object rulesOf(const Target &T) {
  Redundancy Rules = T.redundancy();
  return json::Object{{"unwritten-copy-out", Rules.UnwrittenCopyOut},
                      {"overwritten-copy-in", Rules.OverwrittenCopyIn},
                      {"unused-bytes", Rules.UnusedBytes}};
}

void saveIR(const Module &M, const Target *For, raw_ostream &Out) {
  json::Value Described = nullptr;
  if (For)
    Described = json::Object{{"name", For->name()},
                             {"version", For->savedVersion()},
                             {"redundant", rulesOf(*For)}};
  Out << formatv("{{\"format\": \"{0}\", \"version\": {1},\n\"target\": {2},\n"
                 "\"module\": [",
                 SavedFormat, SavedIRVersion, Described);
  // A line for each form, since indenting would take room by the nesting.
  const char *Separator = "\n";
  for (const json::Value &Form : formsOf(M, [&](const Schedule &Values) {
         return For ? For->save(Values) : NoTarget().save(Values);
       }))
    Out << std::exchange(Separator, ",\n") << Form;
  Out << "\n]}\n";
}

/// LLVM's parser recurses without a limit.
static bool nestsTooDeeply(StringRef Text) {
  constexpr int64_t Limit = 50000;
  int64_t Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= Limit; ++I) {
    char C = Text[I];
    I += InString && C == '\\';
    InString ^= C == '"';
    if (!InString)
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > Limit;
}

/// What the passes after `plan-launches` rely on in a host function.
static std::string faultInHost(const Function &F) {
  auto IsTransfer = [](const Stmt &S) { return S.has(NodeInfo::Transfers); };
  DenseSet<OuterRoot> Live;
  for (const Stmt &S : F.Body) {
    if (IsTransfer(S)) {
      OuterRoot Root = transferredRoot(S);
      if (!Root || (S.K == Stmt::Allocate) == Live.contains(Root))
        return "data is allocated twice, or used while it is not allocated";
      S.K == Stmt::Free ? Live.erase(Root) : Live.insert(Root).second;
    } else if (anyStmt(S, IsTransfer)) {
      return "a transfer stands inside another statement";
    } else if (S.K != Stmt::HostLoad && any_of(F.Parameters, [&](Variable *P) {
                 return P->Ty->isPointer() && !Live.contains(P) &&
                        usedVariables(S).contains(P);
               })) {
      return "data is used while it is not allocated";
    }
  }
  if (!Live.empty())
    return "data is allocated and never freed";
  if (anyStmt(F.Body, [](const Stmt &S) {
        return S.K == Stmt::Map ||
               (S.K == Stmt::Launch &&
                (S.Callee->Role != Function::Kernel ||
                 S.Callee->Parameters.size() + 1 != S.Operands.size()));
      }))
    return "a map is not in a kernel, or a launch does not fit its kernel";
  return "";
}

static Error verifyFor(const Module &M, const Target &T) {
  std::string Fault;
  for (const Function *F : reachableFunctions(M.Roots)) {
    if (F->Role == Function::Host)
      if (std::string Why = faultInHost(*F); !Why.empty())
        return createStringError("invalid IR in '" + F->Name + "': " + Why);
    forEachStmt(F->Body, [&](const Stmt &S) {
      if (S.K != Stmt::Map)
        return;
      for (const auto &[Name, Value] :
           parseSchedule(S.Text).value_or(Schedule{{S.Text, 0}}))
        if (std::optional<Diagnostic> D = checkProperty(T, Name, Value, S.Loc))
          Fault = S.Loc.str() + ": " + D->Text;
    });
  }
  return Fault.empty() ? T.verifyLoaded(M) : createStringError(Fault);
}

Expected<SavedIR> loadIR(MemoryBufferRef File, const TargetRegistry &Registry) {
  StringRef Path = File.getBufferIdentifier();
  auto Refuse = [&](const Twine &Why) {
    return createFileError(Path, createStringError(Why));
  };
  if (nestsTooDeeply(File.getBuffer()))
    return Refuse("it is nested too deeply");
  Expected<json::Value> Parsed = json::parse(File.getBuffer());
  if (!Parsed)
    return Refuse("it is not JSON: " + toString(Parsed.takeError()));
  const json::Object *Whole = Parsed->getAsObject();
  if (!Whole || Whole->getString("format") != SavedFormat)
    return Refuse("it is not offloadcc's IR");
  if (int64_t Version = Whole->getInteger("version").value_or(0);
      Version != SavedIRVersion)
    return Refuse(formatv("it has version {0}, and this release reads {1}",
                          Version, SavedIRVersion));
  const json::Array *Forms = Whole->getArray("module");
  if (!Forms)
    return Refuse("it has no module");

  SavedIR Result;
  int64_t Version = 1;
  if (const json::Object *Described = Whole->getObject("target")) {
    StringRef Name = Described->getString("name").value_or("");
    Result.For = Registry.find(Name);
    if (!Result.For)
      return createStringError(message(Diag::PluginAbsent, Path, Name));
    Version = Described->getInteger("version").value_or(0);
    if (Version < 1 || std::cmp_greater(Version, Result.For->savedVersion()))
      return Refuse(formatv("it was saved by version {0} of target '{1}', and "
                            "version {2} is loaded",
                            Version, Name, Result.For->savedVersion()));
    const json::Object *Rules = Described->getObject("redundant");
    if (!Rules || *Rules != rulesOf(*Result.For))
      return Refuse("its transfers were planned by other rules than target '" +
                    Name + "' has");
  }
  if (Error E = moduleOf(*Forms, [&](const json::Object &Saved) {
                  return Result.For ? Result.For->load(Saved, Version)
                                    : NoTarget().load(Saved, Version);
                }).moveInto(Result.IR))
    return createFileError(Path, std::move(E));
  if (Error E = verify(*Result.IR))
    return createFileError(Path, std::move(E));
  if (Result.For)
    if (Error E = verifyFor(*Result.IR, *Result.For))
      return createFileError(Path, std::move(E));
  return Result;
}

} // namespace offloadcc
