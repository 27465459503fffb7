// Passes by name, and the lists of them that make up each target.

#ifndef OFFLOADCC_TARGET_PIPELINE_H
#define OFFLOADCC_TARGET_PIPELINE_H

#include "offloadcc/Analysis/Requirements.h"
#include "offloadcc/Target/Target.h"
#include "offloadcc/Transforms/Transfers.h"

namespace offloadcc {

/// What passes work on, and what they hand to later ones beside the IR.
struct PassRun {
  Module &M;
  const Target &For;
  const TargetOptions &Options;
  Report &Out;
  Abilities Can = {};
  TargetCode Code = {};
  ArenaNeeds Arena = ArenaNeeds();
};

struct Pass {
  llvm::StringRef Name, Summary;
  /// Of `Constructs`: those that it cannot take, and those that it leaves none
  /// of.
  uint32_t Refuses, Removes;
  void (*Run)(PassRun &);
};

llvm::ArrayRef<Pass> allPasses();

/// A name for several passes in order. It may name other lists too.
struct Pipeline {
  llvm::StringRef Name;
  std::vector<llvm::StringRef> Steps;
  /// Of `Constructs`: those by which saved IR shows that it has had this list.
  uint32_t DoneIf = 0;
};

llvm::ArrayRef<Pipeline> allPipelines();

/// Runs a pass or a pipeline, with the verifier before and after each pass.
llvm::Error tryPasses(llvm::StringRef Name, PassRun &Run);
/// The same where a failure is a fault of the compiler.
void runPasses(llvm::StringRef Name, PassRun &Run);

} // namespace offloadcc

#endif
