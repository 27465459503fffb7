// IR as versioned JSON, with the schedule and data operations of one target.

#ifndef OFFLOADCC_TARGET_SAVEDIR_H
#define OFFLOADCC_TARGET_SAVEDIR_H

#include "offloadcc/Target/Target.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace offloadcc {

constexpr unsigned SavedIRVersion = 1;

struct SavedIR {
  std::unique_ptr<Module> IR;
  /// Null if no target has applied its schedule.
  const Target *For = nullptr;
};

void saveIR(const Module &M, const Target *For, llvm::raw_ostream &Out);

/// The result is verified, also by its target.
llvm::Expected<SavedIR> loadIR(llvm::MemoryBufferRef File,
                               const TargetRegistry &Registry);

} // namespace offloadcc

#endif
