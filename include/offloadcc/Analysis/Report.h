#ifndef OFFLOADCC_ANALYSIS_REPORT_H
#define OFFLOADCC_ANALYSIS_REPORT_H

#include "offloadcc/Analysis/CallGraph.h"

namespace offloadcc {

/// What a pass has to say, by the function in which it found it.
using Findings = llvm::DenseMap<const Function *, Diagnostics>;

/// What the passes of one target have said. An error rules out the entries that
/// reach it, and no others.
class Report {
public:
  /// Files each finding under the roots that reach it, with the chain of calls,
  /// and takes those with errors out of the module.
  void file(Module &M, const Findings &Found);
  /// The same where `Roots` are specialised copies of the module's roots.
  void file(Module &M, llvm::ArrayRef<Function *> Roots, const Findings &Found);

  /// By the entry's symbol.
  llvm::StringMap<Diagnostics> Errors;
  /// Warnings and remarks.
  Diagnostics Others;
};

/// Rules out the entries that reach code which the frontend could not lower.
void reportRefusals(Module &M, Report &Out);

} // namespace offloadcc

#endif
