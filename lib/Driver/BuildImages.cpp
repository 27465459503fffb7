#include "BuildImages.h"
#include "offloadcc/Analysis/Layouts.h"
#include "offloadcc/IR/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

static std::vector<Image> imagesFor(const TranslationUnit &Unit,
                                    const Target &T, const Options &Given,
                                    const TargetOptions &ForTargets,
                                    Report &Out) {
  const DeviceCode &Code = Unit.Contexts.at(T.context());
  for (const Function *Entry : Unit.HostIR->Roots) {
    if (!Code.IR)
      Out.Errors[Entry->Symbol] = Code.ParseErrors;
    else if (none_of(Code.IR->Roots, [&](const Function *F) {
               return F->Symbol == Entry->Symbol;
             }))
      Out.Errors[Entry->Symbol].emplace_back(Diag::MissingInContext, Entry->Loc,
                                             Entry->Name, T.context());
  }
  if (!Code.IR)
    return {};
  std::unique_ptr<Module> M = copyModule(*Code.IR);
  checkEntries(*M, T, Out);
  if (Code.IR != Unit.HostIR)
    checkLayouts(*M, *Unit.HostIR, T.context(), Out);
  return splitIntoImages(std::move(M), Unit.HostIR->Roots, T, Given.Images,
                         ForTargets, Out);
}

/// As offloadcc_require_cpu takes them.
static std::vector<std::string> cpuFeaturesToCheck(const Options &Given) {
  std::vector<std::string> Features = Given.Images.cpuFeatures();
  for (const Target *T : Given.Targets)
    if (T->isNative())
      for (const std::string &Feature : Given.Images.cpuFeatures(T))
        if (!is_contained(Features, Feature))
          Features.push_back(T->name().str() + ":" + Feature);
  return Features;
}

static void applyOptions(Image &I, const ImageOptions &Given) {
  std::vector<std::string> Flags = Given.flagsFor(*I.For);
  append_range(I.Code.Flags, Flags);
  for (CompanionSource &Companion : I.Code.Companions)
    if (Companion.HoldsKernels)
      append_range(Companion.Flags, Flags);
  if (auto Own = Given.LinkFlags.find(I.For->name().str());
      Own != Given.LinkFlags.end())
    I.LinkFlags = Own->second;
  if (I.For->isNative())
    for (const std::string &Feature : Given.cpuFeatures(I.For))
      I.Sets["requirements"][Feature] = 1U;
}

/// Any other error is a fault of the program, wherever it shows.
static bool isLimitOfTarget(const Diagnostic &D) {
  return is_contained({Diag::Refused, Diag::MissingInContext, Diag::TargetLacks,
                       Diag::Recursion, Diag::ThreadsAndMap},
                      D.Id);
}

Diagnostic targetDropped(const Target &T, StringRef What, Diagnostic Cause) {
  Diagnostic Dropped(Diag::TargetDropped,
                     {Cause.File, Cause.Line, Cause.Column}, What, T.name(),
                     Cause.Text);
  Dropped.Notes = std::move(Cause.Notes);
  return Dropped;
}

/// Says what each target has made of an optional entry. None of it is a fault.
static void remarkOnOffer(const Function &Entry,
                          ArrayRef<const Target *> Targets,
                          ArrayRef<Report> Reports,
                          DiagnosticPrinter &Printer) {
  MapVector<StringRef, SmallVector<StringRef>> ByCause;
  StringMap<const Diagnostic *> Causes;
  for (auto [T, Out] : zip(Targets, Reports)) {
    auto Errors = Out.Errors.find(Entry.Symbol);
    const Diagnostic *Cause =
        Errors == Out.Errors.end() ? nullptr : &Errors->second.front();
    StringRef Text = Cause ? StringRef(Cause->Text) : "";
    ByCause[Text].push_back(T->name());
    Causes[Text] = Cause;
  }
  for (const auto &[Text, Names] : ByCause) {
    const Diagnostic *Cause = Causes[Text];
    if (!Cause) {
      Printer.print(
          {Diag::Taken, Entry.Loc, Entry.Description, join(Names, ", ")});
      continue;
    }
    Diagnostic Left =
        ByCause.size() == 1
            ? Diagnostic(Diag::Left, Entry.Loc, Entry.Description, Text)
            : Diagnostic(Diag::LeftBy, Entry.Loc, Entry.Description,
                         join(Names, ", "), Text);
    Location At{Cause->File, Cause->Line, Cause->Column};
    if (At && At.str() != Entry.Loc.str())
      Left.note(Diag::LeftOutBecause, At, "the cause is here");
    Printer.print(Left);
  }
}

std::vector<Image> buildImages(const TranslationUnit &Unit,
                               const Options &Given,
                               const TargetOptions &ForTargets,
                               DiagnosticPrinter &Printer) {
  std::vector<Image> Images;
  std::vector<Report> Reports(Given.Targets.size());
  for (auto [T, Out] : zip(Given.Targets, Reports)) {
    for (Image &I : imagesFor(Unit, *T, Given, ForTargets, Out))
      Images.push_back(std::move(I));
    Printer.print(Out.Others);
  }

  FunctionSet Taken;
  for (const Image &I : Images)
    Taken.insert_range(I.Entries);
  for (const Function *Entry : Unit.HostIR->Roots) {
    if (Entry->Optional) {
      remarkOnOffer(*Entry, Given.Targets, Reports, Printer);
      continue;
    }
    for (auto [T, Out] : zip(Given.Targets, Reports)) {
      Diagnostics Errors = Out.Errors.lookup(Entry->Symbol);
      if (Errors.empty() || Given.TargetsAreNamed || !Taken.contains(Entry) ||
          !all_of(Errors, isLimitOfTarget))
        Printer.print(Errors);
      else
        Printer.print(targetDropped(*T, Entry->Description, Errors.front()));
    }
  }
  std::vector<std::string> CpuFeatures = cpuFeaturesToCheck(Given);
  for (Image &I : Images) {
    I.CpuFeatures = CpuFeatures;
    applyOptions(I, Given.Images);
    compileAhead(I, Given.Images, ForTargets, Printer);
  }
  return Images;
}

} // namespace offloadcc
