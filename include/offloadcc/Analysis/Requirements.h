#ifndef OFFLOADCC_ANALYSIS_REQUIREMENTS_H
#define OFFLOADCC_ANALYSIS_REQUIREMENTS_H

#include "offloadcc/Analysis/Report.h"

namespace offloadcc {

/// How many threads can run an iteration of a map together, and how many of
/// those can exchange values through no memory.
struct GroupSizes {
  int64_t Largest = 1, Warp = 1;
};

/// What not every target can express.
struct Abilities {
  bool Recursion = true;
  bool LongDouble = true;
  bool Int128 = true;
  /// Otherwise they come from the pool.
  bool VariableArrays = true;
  bool OpenMP = true;
  bool BesselFunctions = true;
  bool Float16 = true;
  size_t MostArguments = 128;
  /// Otherwise it fuses a product and a sum only if the host's CPU does.
  bool FusedMultiplyAdd = false;
  /// Without `LongDouble`, it can still move one and round it to another real.
  bool ReadsLongDouble = false;
  GroupSizes Groups = {};
};

/// Rules out the entries that need what a target lacks.
void checkRequirements(Module &M, llvm::StringRef Target, const Abilities &Can,
                       Report &Out);

} // namespace offloadcc

#endif
