#include "BuildImages.h"
#include "CompileAhead.h"
#include "offloadcc/Analysis/Layouts.h"
#include "offloadcc/IR/Text.h"

using namespace llvm;

namespace offloadcc {

static Image buildImage(const TranslationUnit &Unit, const Target &T,
                        const TargetOptions &Options, Report &Out) {
  Image Result{.For = &T};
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
    return Result;
  Result.IR = copyModule(*Code.IR);
  checkEntries(*Result.IR, Out);
  if (Code.IR != Unit.HostIR)
    checkLayouts(*Result.IR, *Unit.HostIR, T.context(), Out);
  Result.Code = T.build(*Result.IR, Options, Out);
  for (const Function *Entry : Unit.HostIR->Roots)
    if (!Out.Errors.contains(Entry->Symbol))
      Result.Entries.push_back(Entry);
  return Result;
}

/// Any other error is a fault of the program, wherever it shows.
static bool isLimitOfTarget(const Diagnostic &D) {
  return is_contained({Diag::Refused, Diag::MissingInContext, Diag::TargetLacks,
                       Diag::Recursion, Diag::ThreadsAndMap},
                      D.Id);
}

std::vector<Image> buildImages(const TranslationUnit &Unit,
                               const Options &Given,
                               const TargetOptions &ForTargets,
                               DiagnosticPrinter &Printer) {
  std::vector<Image> Images;
  std::vector<Report> Reports(Given.Targets.size());
  for (auto [T, Out] : zip(Given.Targets, Reports)) {
    if (Image I = buildImage(Unit, *T, ForTargets, Out); !I.Entries.empty())
      Images.push_back(std::move(I));
    Printer.print(Out.Others);
  }

  for (const Function *Entry : Unit.HostIR->Roots) {
    bool Taken = any_of(
        Images, [&](const Image &I) { return is_contained(I.Entries, Entry); });
    for (auto [T, Out] : zip(Given.Targets, Reports)) {
      Diagnostics Errors = Out.Errors.lookup(Entry->Symbol);
      if (Errors.empty() || Given.TargetsAreNamed || !Taken ||
          !all_of(Errors, isLimitOfTarget)) {
        Printer.print(Errors);
        continue;
      }
      Diagnostic &Cause = Errors.front();
      Diagnostic Dropped(Diag::TargetDropped,
                         {Cause.File, Cause.Line, Cause.Column},
                         Entry->Description, T->name(), Cause.Text);
      Dropped.Notes = std::move(Cause.Notes);
      Printer.print(Dropped);
    }
  }
  for (Image &I : Images)
    if (I.For->format() == "cuda-c" && !Printer.hadErrors())
      compileAhead(I, Given.Architectures, Printer);
  return Images;
}

} // namespace offloadcc
