// Each file's open entries become one more object. It is built with that file's
// options, from the entries and all that they reach in the program.

#include "BuildImages.h"
#include "BuildObject.h"
#include "Jobs.h"
#include "offloadcc/Link/Merge.h"
#include "offloadcc/System/TemporaryFiles.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// The entries of one unit that the link may have to build.
struct Unfinished {
  LinkedUnit *Unit = nullptr;
  TargetRegistry Registry;
  Options Given;
  StringSet<> Entries;
  /// Some of them have no code yet.
  bool Incomplete = false;
  /// By context. One that is absent reads as the host does.
  std::map<std::string, Closure> Reached;
};

class Linker {
public:
  Linker(const LinkerInputs &Inputs, const Options &Given,
         const Toolchain &Tools, DiagnosticPrinter &Printer)
      : Inputs(Inputs), Given(Given), Tools(Tools), Printer(Printer),
        Whole(Inputs, Printer) {}

  /// Returns the linker's further arguments.
  std::vector<std::string> run() {
    // A member that device code takes from an archive may bring entries of its
    // own, and callees for those of others.
    for (size_t Known = 0; Known != Whole.files().size();) {
      for (; Known < Whole.files().size(); ++Known)
        addFile(Whole.files()[Known]);
      if (Printer.hadErrors())
        return {};
      for (Unfinished &Work : All)
        findClosures(Work);
    }
    std::vector<std::string> Arguments;
    if (Printer.hadErrors())
      return {};
    for (const Unfinished &Work : All) {
      for (const Closure &Reached : make_second_range(Work.Reached))
        Printer.print(Reached.Warnings);
      if (isWorthBuilding(Work))
        Arguments.push_back(build(Work));
    }
    for (const std::string &Symbol : Whole.required())
      Arguments.push_back("--undefined=" + Symbol);
    return Arguments;
  }

  /// New objects go before the first argument that has IR, so that they can
  /// refer to any library, and after the linker's files for starting up.
  size_t position() const { return Position; }

private:
  /// The symbol by which the host calls an entry.
  std::string calledAs(StringRef Entry) const {
    return Whole.defines(Entry) ? Entry.str() : incompleteSymbol(Entry);
  }

  void addFile(Program::File &File) {
    if (File.Section.empty() && File.Units.empty())
      return;
    Position = std::min(Position, File.Argument);
    if (!File.HasEntries)
      return;
    for (LinkedUnit *Unit : Whole.unitsOf(File))
      addUnit(*Unit);
  }

  void addUnit(LinkedUnit &Unit) {
    Unfinished &Work = All.emplace_back();
    Work.Unit = &Unit;
    // An earlier link with -r may have built an entry for good.
    for (const std::string &Entry : Unit.Stored.Entries)
      if (Program::Binding How = Whole.binding(calledAs(Entry));
          How != Program::Strong && Seen.insert(Entry).second) {
        Work.Entries.insert(Entry);
        Work.Incomplete |= How != Program::Weak;
      }
    if (Work.Entries.empty()) {
      All.pop_back();
      return;
    }
    readOptions(Work);
  }

  void readOptions(Unfinished &Work) {
    auto IsPlugin = [](StringRef Flag) {
      return Flag.starts_with("--offload-plugin=");
    };
    // Plugins that the link names stand for those that have moved.
    SmallVector<const char *> Flags;
    for (const std::string &Flag : Given.ForLink)
      if (IsPlugin(Flag))
        Flags.push_back(Flag.c_str());
    bool NamesPlugins = !Flags.empty();
    const StoredUnit &Stored = Work.Unit->Stored;
    for (const std::string &Flag :
         concat<const std::string>(Stored.OffloadFlags, Stored.CodeFlags))
      if (!NamesPlugins || !IsPlugin(Flag))
        Flags.push_back(Flag.c_str());
    Work.Given = parseOptions(Flags, Work.Registry, Printer, Work.Unit->File);
    Work.Given.SaveTemps = Given.SaveTemps;
  }

  void findClosures(Unfinished &Work) {
    auto Find = [&](StringRef Context) -> Closure & {
      return Work.Reached[Context.str()] =
                 findClosure(Whole, *Work.Unit, Work.Entries, Context);
    };
    if (Find(HostContext).DependsOnContext && !Work.Given.SerialContext)
      for (const Target *T : Work.Given.Targets)
        Find(T->context());
  }

  bool isWorthBuilding(const Unfinished &Work) const {
    auto Closures = make_second_range(Work.Reached);
    // The rest of the program is still to come.
    if (Inputs.Relocatable &&
        any_of(Closures, [](const Closure &C) { return !C.Missing.empty(); }))
      return false;
    return Work.Incomplete ||
           any_of(Closures, [](const Closure &C) { return C.Extends; });
  }

  /// Returns the object's path.
  std::string build(const Unfinished &Work) {
    // The unit's object may have code of its own for an entry, and an earlier
    // link too, so the symbols must be new.
    std::string Suffix = "_linked";
    while (any_of(Work.Entries.keys(), [&](StringRef Entry) {
      return Whole.defines((Entry + Suffix).str());
    }))
      Suffix += "_again";

    Toolchain Own = Tools;
    Own.CodeFlags = Work.Unit->Stored.CodeFlags;
    TranslationUnit Unit;
    StringMap<std::shared_ptr<Module>> Modules;
    for (const auto &[Context, Reached] : Work.Reached) {
      std::shared_ptr<Module> M = Modules[Context] = merge(Reached);
      for (Function *Entry : M->Roots)
        Entry->Symbol += Suffix;
      for (StringRef Symbol : make_first_range(Reached.Globals))
        if (Whole.defines(Symbol))
          Unit.HostSymbols.insert(Symbol);
      for (const LinkedUnit *Source : make_second_range(Reached.Sources))
        if (is_contained(Source->Stored.CodeFlags, AliasingOption) &&
            !is_contained(Own.CodeFlags, AliasingOption))
          Own.CodeFlags.emplace_back(AliasingOption);
    }
    Unit.HostIR = Modules.at(HostContext);
    StringSet<> HaveCode;
    for (StringRef Entry : Work.Entries.keys())
      if (Whole.defines(Entry))
        HaveCode.insert((Entry + Suffix).str());
    TargetOptions ForTargets = targetOptions(Work.Given, Own);
    for (const Target *T : Work.Given.Targets) {
      StringRef Read = Modules.contains(T->context()) ? T->context()
                                                      : StringRef(HostContext);
      // Targets may share a context.
      std::shared_ptr<Module> &M = Unit.Contexts[T->context()].IR;
      M = admitCallees(M ? M : Modules.at(Read),
                       Work.Reached.at(Read.str()).OwnCallees, HaveCode, *T,
                       ForTargets, Printer);
    }

    bool StaysOpen = Inputs.Relocatable &&
                     any_of(make_second_range(Work.Reached),
                            [](const Closure &C) { return C.CallsIndirectly; });
    std::string Aliases;
    for (const std::string &Entry : Work.Unit->Stored.Entries)
      if (Work.Entries.contains(Entry))
        Aliases +=
            formatv("__attribute__(({0}visibility(\"hidden\"), "
                    "alias(\"{1}\")))\nvoid {2}(void **);\n",
                    StaysOpen ? "weak, " : "", Entry + Suffix, calledAs(Entry));
    // A thunk's own reference is weak, and would not keep a shared library.
    for (const Function *F : Work.Reached.at(HostContext.str()).OnHost)
      if (Whole.binding(Whole.referent(F->Symbol)) == Program::Shared)
        Aliases += formatv("__asm__(\".globl {0}\");\n", F->Symbol);
    std::string Object = temporaryFile(".o", Printer);
    std::string Stem =
        (sys::path::stem(Work.Unit->Stored.Source) + ".linked").str();
    buildObject(Unit, Stem, Object, Work.Given, Own, Printer, Aliases);
    return Object;
  }

  const LinkerInputs &Inputs;
  const Options &Given;
  const Toolchain &Tools;
  DiagnosticPrinter &Printer;
  Program Whole;
  std::deque<Unfinished> All;
  /// An object may be in the link twice.
  StringSet<> Seen;
  size_t Position = SIZE_MAX;
};

} // namespace

std::optional<LinkerInputs>
linkDeviceCode(opt::ArgStringList &Arguments, const Options &Given,
               const Toolchain &Tools, StringRef LinkerPath, StringSaver &Saver,
               DiagnosticPrinter &Printer) {
  LinkerInputs Inputs = findLinkerInputs(Arguments);
  LinkerPath = sys::path::filename(LinkerPath);
  Inputs.GoesBack = LinkerPath.contains("lld") || LinkerPath.contains("mold");
  if (!Program::mayHaveEntries(Inputs))
    return Inputs;
  Linker Step(Inputs, Given, Tools, Printer);
  opt::ArgStringList More;
  for (const std::string &Argument : Step.run())
    More.push_back(Saver.save(Argument).data());
  if (Printer.hadErrors())
    return std::nullopt;
  if (More.empty())
    return Inputs;
  Arguments.insert(Arguments.begin() + Step.position(), More.begin(),
                   More.end());
  return findLinkerInputs(Arguments);
}

} // namespace offloadcc
