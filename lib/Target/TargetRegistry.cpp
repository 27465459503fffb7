#include "BuiltinTargets.h"
#include "offloadcc/System/Installation.h"
#include "offloadcc/Target/Plugin.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;

namespace offloadcc {

struct TargetRegistry::State {
  std::vector<std::unique_ptr<Target>> Targets;
  /// The file that is registering, and what it has done wrong.
  std::string Loading;
  Diagnostics Faults;
  /// Each plugin that ships is loaded into a registry of its own, so that what
  /// `registered` gives does not depend on what was looked for.
  StringMap<std::unique_ptr<TargetRegistry>> Shipped;
  std::mutex ShippedLock;

  const Target *find(StringRef Name) const {
    auto Found =
        find_if(Targets, [&](const auto &T) { return T->name() == Name; });
    return Found == Targets.end() ? nullptr : Found->get();
  }
};

TargetRegistry::TargetRegistry() : Self(std::make_unique<State>()) {
  addCpuTargets(*this);
  addOpenCLTarget(*this);
  addCudaTarget(*this);
}

TargetRegistry::~TargetRegistry() = default;

/// Names end up in symbols and in schedules.
static bool isPlainName(StringRef Name) {
  return !Name.empty() && isAlpha(Name[0]) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_'; });
}

static std::string faultOf(const Target &T) {
  if (!isPlainName(T.name()))
    return formatv("the name '{0}' is not an identifier", T.name());
  for (const Property &P : T.properties())
    if (!isPlainName(P.Name))
      return formatv("the name '{0}' is not an identifier", P.Name);
  if (!is_contained({"cpu_serial", "cpu_openmp", "opencl", "cuda"},
                    T.context()))
    return formatv("'{0}' is not the name of a context", T.context());
  return "";
}

void TargetRegistry::add(std::unique_ptr<Target> T) {
  T->Registry = this;
  T->Plugin = Self->Loading;
  if (const Target *Earlier = Self->find(T->name()))
    Self->Faults.emplace_back(
        Diag::TargetTwice, Location(), T->Plugin, T->name(),
        Earlier->Plugin.empty() ? "the compiler" : "'" + Earlier->Plugin + "'");
  else if (std::string Fault = faultOf(*T); !Fault.empty())
    Self->Faults.emplace_back(Diag::PluginUnloadable, Location(), T->Plugin,
                              Fault);
  else
    Self->Targets.push_back(std::move(T));
}

constexpr StringLiteral EntryPrefix = "offloadcc_plugin_";
constexpr StringLiteral NoPlugin =
    "it is not a shared library that uses OFFLOADCC_PLUGIN";

/// Read from the file, since a plugin of another version may fail to load, or
/// crash in its constructors.
static Expected<unsigned> interfaceVersionOf(StringRef File) {
  auto Binary = object::ObjectFile::createObjectFile(File);
  if (!Binary)
    return Binary.takeError();
  if (const auto *Elf =
          dyn_cast<object::ELFObjectFileBase>(Binary->getBinary()))
    for (const object::ELFSymbolRef &Symbol :
         Elf->getDynamicSymbolIterators()) {
      Expected<StringRef> Name = Symbol.getName();
      if (!Name)
        return Name.takeError();
      if (unsigned Version = 0;
          Name->consume_front(EntryPrefix) && !Name->getAsInteger(10, Version))
        return Version;
    }
  return createStringError(NoPlugin);
}

Diagnostics TargetRegistry::loadPlugin(StringRef File) {
  auto Refuse = [&](StringRef Why) {
    return Diagnostics{{Diag::PluginUnloadable, {}, File, Why}};
  };
  Expected<unsigned> Version = interfaceVersionOf(File);
  if (!Version)
    return Refuse(toString(Version.takeError()));
  if (*Version != PluginInterfaceVersion)
    return {{Diag::PluginVersion, {}, File, *Version, PluginInterfaceVersion}};

  // The loader would search its own folders for a name without a slash.
  SmallString<128> Path = File;
  if (std::error_code Fault = sys::fs::make_absolute(Path))
    return Refuse(Fault.message());
  sys::path::remove_dots(Path);
  std::string Why;
  auto Library = sys::DynamicLibrary::getPermanentLibrary(Path.c_str(), &Why);
  if (!Library.isValid())
    return Refuse(Why);
  auto *Register =
      reinterpret_cast<void (*)(TargetRegistry &)>(Library.getAddressOfSymbol(
          (EntryPrefix + Twine(*Version)).str().c_str()));
  if (!Register)
    return Refuse(NoPlugin);
  Self->Loading = Path.str();
  Register(*this);
  return std::exchange(Self->Faults, {});
}

/// The files of lib/offloadcc/plugins, by the name of their target.
static std::map<std::string, std::string> shippedPlugins() {
  std::map<std::string, std::string> Files;
  std::error_code Fault;
  for (sys::fs::directory_iterator
           Each(installedPath("lib/offloadcc/plugins"), Fault),
       End;
       !Fault && Each != End; Each.increment(Fault)) {
    StringRef Name = sys::path::filename(Each->path());
    if (std::string File = Each->path() + "/" + Name.str() + ".so";
        sys::fs::exists(File))
      Files[Name.str()] = File;
  }
  return Files;
}

const Target *TargetRegistry::find(StringRef Name) const {
  if (const Target *T = Self->find(Name))
    return T;
  const std::scoped_lock Guard(Self->ShippedLock);
  std::unique_ptr<TargetRegistry> &Own = Self->Shipped[Name];
  if (!Own) {
    Own = std::make_unique<TargetRegistry>();
    if (std::string File = shippedPlugins()[Name.str()]; !File.empty())
      for (const Diagnostic &Fault : Own->loadPlugin(File))
        reportFatalUsageError(Twine(Fault.Text));
    for (std::unique_ptr<Target> &T : Own->Self->Targets)
      T->Registry = this;
  }
  return Own->Self->find(Name);
}

std::vector<const Target *> TargetRegistry::registered() const {
  std::vector<const Target *> All;
  for (const std::unique_ptr<Target> &T : Self->Targets)
    All.push_back(T.get());
  return All;
}

std::string TargetRegistry::names() const {
  SmallVector<std::string> Names;
  for (const Target *T : registered())
    Names.push_back(T->name().str());
  for (const auto &[Name, File] : shippedPlugins())
    if (!Self->find(Name))
      Names.push_back(Name);
  return join(Names, ", ");
}

} // namespace offloadcc
