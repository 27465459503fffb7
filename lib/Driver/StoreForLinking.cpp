#include "StoreForLinking.h"
#include "offloadcc/IR/Builder.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Link/StoredUnit.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

using namespace llvm;

namespace offloadcc {
namespace {

/// In the order of their names, and with the host's.
std::map<std::string, DeviceCode> readingsOf(const TranslationUnit &Unit) {
  DeviceCode Host{Unit.HostIR, {}, Unit.HostLibrary};
  if (!Unit.DependsOnContext)
    return {{"", Host}};
  std::map<std::string, DeviceCode> Readings = {{HostContext.str(), Host}};
  for (const auto &Each : Unit.Contexts)
    Readings.emplace(Each.first(), Each.second);
  return Readings;
}

/// Stands for a reading that has failed.
std::shared_ptr<Module> refusedEntries(const Module &Host,
                                       const Diagnostics &Errors) {
  std::shared_ptr<Module> M = copyModule(Host);
  Builder B(*M);
  for (Function *Entry : M->Roots)
    Entry->Body = B.collect([&] {
      for (const Diagnostic &D : Errors) {
        B.Loc = {M->save(D.File), D.Line, D.Column};
        B.emitText(Stmt::Refuse, D.Text);
      }
    });
  return M;
}

unsigned addText(StoredUnit &Stored, const Module &M) {
  std::string Text = writeModule(M);
  unsigned Index = find(Stored.Texts, Text) - Stored.Texts.begin();
  if (Index == Stored.Texts.size())
    Stored.Texts.push_back(std::move(Text));
  return Index;
}

} // namespace

OpenEntries openEntriesOf(const TranslationUnit &Unit, bool TargetsAreNamed,
                          DiagnosticPrinter &Printer) {
  SetVector<const Module *> Readings;
  for (const auto &[Context, Code] : readingsOf(Unit))
    if (Code.IR && (Context.empty() || Unit.Contexts.contains(Context)))
      Readings.insert(Code.IR.get());
  OpenEntries Open = findOpenEntries(Readings.getArrayRef(), TargetsAreNamed);
  Printer.print(Open.Errors);
  return Open;
}

ForLinking storeForLinking(const TranslationUnit &Unit, const OpenEntries &Open,
                           StringRef Source, StringRef Folder,
                           const Options &Given, const Toolchain &Tools) {
  ForLinking Result{.Section = StoredUnitSection.str()};
  StoredUnit Stored{.Source = sys::path::filename(Source).str()};
  for (const Function *Entry : Unit.HostIR->Roots) {
    if (Open.contains(*Entry))
      Stored.Entries.push_back(Entry->Symbol);
    if (Open.Incomplete.contains(Entry->Symbol))
      Result.Renamed.emplace_back(Entry->Symbol,
                                  incompleteSymbol(Entry->Symbol));
  }
  std::set<std::string> Families, Markers;
  if (!Stored.Entries.empty()) {
    Stored.OffloadFlags = Given.ForLink;
    Stored.CodeFlags = Tools.CodeFlags;
    // It has been applied, and holds the very path that is to be left out.
    erase_if(Stored.CodeFlags, [](StringRef Flag) {
      return Flag.starts_with("-ffile-prefix-map=");
    });
    if (!Folder.empty())
      Stored.CodeFlags.push_back(("-fdebug-compilation-dir=" + Folder).str());
    Markers.insert(HasEntriesMarker.str());
  } else if (is_contained(Tools.CodeFlags, AliasingOption)) {
    Stored.CodeFlags = {AliasingOption.str()};
  }
  bool HasLibrary = false;
  for (const auto &[Context, Code] : readingsOf(Unit)) {
    if (!Stored.Entries.empty()) {
      std::shared_ptr<Module> M =
          Code.IR ? Code.IR : refusedEntries(*Unit.HostIR, Code.ParseErrors);
      SaveAndRestore AllRoots(M->Roots);
      erase_if(M->Roots, [&](auto *Entry) { return !Open.contains(*Entry); });
      Stored.OfEntries[Context] = addText(Stored, *M);
    }
    if (!Code.Library)
      continue;
    Stored.OfLibrary[Context] = addText(Stored, *Code.Library);
    HasLibrary |=
        !Code.Library->Roots.empty() || !Code.Library->Callees.empty();
    for (const IndirectCallee &Callee : Code.Library->Callees)
      Families.insert(Callee.Family);
    for (const Function *Root : Code.Library->Roots)
      if (!Unit.HostSymbols.contains(Root->Symbol))
        Markers.insert(deviceOnlyMarker(Root->Symbol));
  }
  Stored.Families = {Families.begin(), Families.end()};
  Result.Markers = {Markers.begin(), Markers.end()};
  if (HasLibrary || !Stored.Entries.empty())
    Result.Bytes = packUnit(Stored);
  return Result;
}

void removeIncompleteEntries(TranslationUnit &Unit, const OpenEntries &Open) {
  for (const auto &[Context, Code] : readingsOf(Unit))
    if (Code.IR) {
      erase_if(Code.IR->Roots, [&](const Function *Entry) {
        return Open.Incomplete.contains(Entry->Symbol);
      });
      removeCalleesOfOtherFiles(*Code.IR);
    }
}

std::string replaceableEntries(const TranslationUnit &Unit,
                               const OpenEntries &Open) {
  std::string Text;
  for (const Function *Entry : Unit.HostIR->Roots)
    if (Open.Extensible.contains(Entry->Symbol))
      Text += "__attribute__((weak)) void " + Entry->Symbol + "(void **);\n";
  return Text;
}

} // namespace offloadcc
