#include "offloadcc/IR/Walk.h"
#include "offloadcc/Target/Target.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

static bool hasProperty(const Target &T, StringRef Name) {
  return any_of(T.properties(),
                [&](const Property &P) { return P.Name == Name; });
}

static std::string propertiesOf(const Target &T) {
  std::string Names =
      join(map_range(T.properties(), [](const Property &P) { return P.Name; }),
           ", ");
  return formatv("target '{0}' has {1}", T.name(),
                 Names.empty() ? "none" : Names);
}

std::optional<Diagnostic> checkProperty(const Target &T, StringRef Name,
                                        int64_t Value, Location Loc) {
  for (const Property &P : T.properties()) {
    if (P.Name != Name)
      continue;
    if (Value == P.Default || (Value >= P.Least && Value <= P.Most &&
                               (!P.PowerOfTwo || isPowerOf2_64(Value))))
      return std::nullopt;
    return Diagnostic(Diag::BadProperty, Loc, Name, Value, T.name(),
                      formatv("a {0} from {1} to {2}",
                              P.PowerOfTwo ? "power of two" : "number", P.Least,
                              P.Most)
                          .str());
  }
  return Diagnostic(Diag::UnknownProperty, Loc, Name, propertiesOf(T));
}

/// A setting that is for other targets must still be one that they know, so
/// that a misspelling shows whatever is being built.
static void checkForOthers(const TargetRegistry &Registry, StringRef Setting,
                           Location Loc, Diagnostics &Found) {
  auto [Owner, Name] = Setting.split('.');
  if (!Name.empty()) {
    if (const Target *T = Registry.find(Owner); !T)
      Found.emplace_back(Diag::SettingIgnored, Loc, Setting, Owner);
    else if (!hasProperty(*T, Name))
      Found.emplace_back(Diag::UnknownProperty, Loc, Name, propertiesOf(*T));
    return;
  }
  SmallVector<std::string> Known;
  for (const Target *T : Registry.registered()) {
    if (hasProperty(*T, Setting))
      return;
    if (!T->properties().empty())
      Known.push_back(propertiesOf(*T));
  }
  Known.emplace_back("a plugin's is written TARGET.NAME");
  Found.emplace_back(Diag::UnknownProperty, Loc, Setting, join(Known, "; "));
}

static Schedule scheduleFor(const Target &T, const Stmt &Map,
                            Diagnostics &Found) {
  std::optional<Schedule> Settings = parseSchedule(Map.Text);
  if (!Settings)
    Found.emplace_back(Diag::UnknownProperty, Map.Loc, Map.Text,
                       "expected NAME=NUMBER");
  Schedule Own;
  for (const auto &[Setting, Value] : Settings.value_or(Schedule())) {
    StringRef Name = Setting;
    if (Name.consume_front((T.name() + ".").str()))
      Own[Name.str()] = Value;
    else if (hasProperty(T, Name))
      Own.emplace(Name, Value);
    else
      checkForOthers(T.registry(), Name, Map.Loc, Found);
  }
  for (const auto &[Name, Value] : Own)
    if (std::optional<Diagnostic> Fault =
            checkProperty(T, Name, Value, Map.Loc))
      Found.push_back(*Fault);
  for (const Property &P : T.properties())
    Own.emplace(P.Name, P.Default);
  return Own;
}

void applySchedule(Module &M, const Target &T, Report &Out) {
  Findings Found;
  for (Function *F : reachableFunctions(M.Roots))
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K != Stmt::Map)
        return;
      S.Text = printSchedule(scheduleFor(T, S, Found[F]));
      if (std::string What = T.objectionTo(S); !What.empty())
        Found[F].emplace_back(Diag::TargetLacks, S.Loc, T.name(), What);
    });
  Out.file(M, Found);
}

} // namespace offloadcc
