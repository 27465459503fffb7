#include "BuildImages.h"
#include "offloadcc/Analysis/CallGraph.h"
#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/Analysis/Features.h"
#include "offloadcc/Analysis/Reals.h"
#include "offloadcc/IR/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Each image costs the start of a compiler when it is first launched, and each
/// entry adds a little to its image. Up to this many, one image is the cheaper.
constexpr size_t MostEntriesTogether = 8;

/// The passes of a loop that still counts as a fixed amount of work.
constexpr int64_t MaxLightLoop = 64;

using EntryGroup = std::vector<Function *>;

/// In the order of their first members.
template <typename KeyOf>
std::vector<EntryGroup> groupEntries(const EntryGroup &Entries, KeyOf Key) {
  MapVector<std::string, EntryGroup, StringMap<unsigned>> Groups;
  for (Function *Entry : Entries)
    Groups[Key(Entry)].push_back(Entry);
  auto Members = make_second_range(Groups);
  return {Members.begin(), Members.end()};
}

/// The first use that the user wrote and that is left in the device's code.
Location blameFor(ArrayRef<Location> Written, ArrayRef<Location> Compiled) {
  StringSet<> Left;
  for (Location Loc : Compiled)
    Left.insert(Loc.str());
  const auto *Found =
      find_if(Written, [&](Location Loc) { return Left.contains(Loc.str()); });
  return Found != Written.end() ? *Found : Compiled.front();
}

/// Whether it is optional, and does a fixed amount of work in each iteration.
/// Copying its data then takes longer than a CPU needs for all of it.
bool isLight(Function *Entry) {
  return Entry->Optional && recursiveFunctions(Entry).empty() &&
         none_of(reachableFunctions(Entry), [](const Function *F) {
           return anyStmt(F->Body, [](const Stmt &S) {
             std::optional<CountedLoop> Counted = asCountedLoop(S);
             return S.K == Stmt::Loop &&
                    !(Counted && Counted->bound()->asInt().value_or(
                                     INT64_MAX) <= MaxLightLoop);
           });
         });
}

/// Tells the runtime which entries are worth a device, and which it can run in
/// an unusual floating-point environment. The instances of a template share a
/// location, and a property.
void describeEntries(Image &I, ArrayRef<Function *> Written) {
  StringMap<EntryGroup> ByLocation;
  for (const Function *Host : I.Entries)
    for (Function *Entry : Written)
      if (Entry->Symbol == Host->Symbol)
        ByLocation[Host->Loc.str()].push_back(Entry);
  for (const auto &[At, Entries] : ByLocation) {
    FloatRules Rules = floatRulesOf(Entries, /*Exact=*/false);
    if (!computesWithReals(Entries))
      for (StringRef What : {"rounding@", "traps@"})
        I.Sets["indifferent"][(What + At).str()] = 1U;
    if (Rules.Approximate || !computesWithReals(Entries, 32))
      I.Sets["indifferent"][("subnormals@" + At).str()] = 1U;
    if (all_of(Entries, isLight))
      I.Sets["light"][("work@" + At).str()] = 1U;
    if (any_of(reachableFunctions(Entries),
               [](const Function *F) { return F->HasOrphan; }))
      I.Sets["observes"][("team@" + At).str()] = 1U;
    if (Rules.SeesExceptions)
      I.Sets["observes"][("exceptions@" + At).str()] = 1U;
  }
}

class ImageSplitter {
public:
  ImageSplitter(Module &Whole, ArrayRef<Function *> HostEntries,
                const Target &T, const TargetOptions &ForTargets, Report &Out)
      : Whole(Whole), T(T), ForTargets(ForTargets), Out(Out) {
    for (const Function *Entry : HostEntries)
      OnHost[Entry->Symbol] = Entry;
  }

  /// Only compiling shows what is needed, since some code goes to the host. So
  /// a group that then proves mixed is compiled again, in parts.
  void compile(const EntryGroup &Group, bool MaySplit) {
    Whole.Roots = Group;
    Image I{.For = &T, .IR = copyModule(Whole)};
    I.Code = T.build(*I.IR, ForTargets, Out);
    StringMap<FeatureUses> Needed;
    for (Function *Root : I.IR->Roots)
      if (Root->Role == Function::Host)
        Needed[Root->Symbol] = featuresOf(Root);

    EntryGroup Taken = Group;
    erase_if(Taken, [&](const Function *F) {
      return Out.Errors.contains(F->Symbol) || !OnHost.contains(F->Symbol);
    });
    std::vector<EntryGroup> Parts = groupEntries(Taken, [&](Function *F) {
      return join(make_first_range(Needed[F->Symbol]), " ");
    });
    if (MaySplit && Parts.size() > 1) {
      for (const EntryGroup &Part : Parts)
        compile(Part, /*MaySplit=*/false);
      return;
    }
    for (Function *Entry : Taken)
      addEntry(I, Entry, Needed[Entry->Symbol]);
    describeEntries(I, Taken);
    I.Number = Images.size() + 1;
    if (!Taken.empty())
      Images.push_back(std::move(I));
  }

  std::vector<Image> Images;

private:
  void addEntry(Image &I, Function *Entry, const FeatureUses &Needed) const {
    const Function *Host = I.Entries.emplace_back(OnHost.at(Entry->Symbol));
    if (Needed.empty())
      return;
    FeatureUses Written = featuresOf(Entry);
    for (const auto &[Feature, Uses] : Needed) {
      I.Sets["requirements"][Feature.str()] = 1U;
      I.Sets["needed_at"][Feature.str() + "@" + Host->Loc.str()] =
          blameFor(Written[Feature], Uses).str();
    }
  }

  Module &Whole;
  const Target &T;
  const TargetOptions &ForTargets;
  Report &Out;
  StringMap<const Function *> OnHost;
};

} // namespace

std::vector<Image> splitIntoImages(std::unique_ptr<Module> M,
                                   ArrayRef<Function *> HostEntries,
                                   const Target &T, const ImageOptions &Given,
                                   const TargetOptions &ForTargets,
                                   Report &Out) {
  if (!T.splits() || Given.Split == ImageOptions::Never) {
    Image I{.For = &T, .IR = std::move(M)};
    std::unique_ptr<Module> Written =
        T.isNative() ? nullptr : copyModule(*I.IR);
    I.Code = T.build(*I.IR, ForTargets, Out);
    for (const Function *Entry : HostEntries)
      if (!Out.Errors.contains(Entry->Symbol))
        I.Entries.push_back(Entry);
    if (Written)
      describeEntries(I, Written->Roots);
    std::vector<Image> One;
    if (!I.Entries.empty())
      One.push_back(std::move(I));
    return One;
  }

  ImageOptions::Splitting Split = Given.Split;
  if (Split == ImageOptions::Auto)
    Split = M->Roots.size() > MostEntriesTogether ? ImageOptions::PerKernel
                                                  : ImageOptions::Off;
  // Indirect calls are resolved by now, so no image needs all their callees.
  M->Callees.clear();
  ImageSplitter Splitter(*M, HostEntries, T, ForTargets, Out);
  for (const EntryGroup &Group : groupEntries(M->Roots, [&](Function *Entry) {
         return Split == ImageOptions::PerKernel   ? Entry->Symbol
                : Split == ImageOptions::PerSource ? Entry->Loc.File.str()
                                                   : "";
       }))
    Splitter.compile(Group, /*MaySplit=*/true);
  return std::move(Splitter.Images);
}

} // namespace offloadcc
