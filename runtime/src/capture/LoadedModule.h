#ifndef OFFLOADCC_RUNTIME_CAPTURE_LOADEDMODULE_H
#define OFFLOADCC_RUNTIME_CAPTURE_LOADEDMODULE_H

#include "memory/Span.h"

namespace offloadcc::runtime {

/// A program or shared library in this process.
struct LoadedModule {
  /// From its first segment to its last.
  Span Image;
  /// The variables in it, sorted.
  std::vector<Span> Writable;
  std::vector<Span> Constant;

  /// Of its constant segments, which hold all its code and images.
  uint64_t hash() const;
};

std::vector<LoadedModule> loadedModules();

/// Whether the program gets a function from another library than this one. A
/// process may hold both of the runtime's libraries, and then uses the first.
bool isOverridden(const char *Function);

} // namespace offloadcc::runtime

#endif
