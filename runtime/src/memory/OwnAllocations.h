#ifndef OFFLOADCC_RUNTIME_MEMORY_OWNALLOCATIONS_H
#define OFFLOADCC_RUNTIME_MEMORY_OWNALLOCATIONS_H

#include <utility>

namespace offloadcc::runtime {

/// While one exists, what this thread allocates belongs to the runtime
/// or to a driver. No search finds it, so a stale pointer in the program's data
/// cannot lead a scan into a driver's heap.
class OwnAllocations {
public:
  OwnAllocations() : WasActive(std::exchange(Active, true)) {}
  OwnAllocations(const OwnAllocations &) = delete;
  OwnAllocations &operator=(const OwnAllocations &) = delete;
  ~OwnAllocations() { Active = WasActive; }

  static bool isActive() { return Active; }

private:
  // Any other model may call malloc on the first access.
  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local bool Active =
      false;
  bool WasActive;
};

} // namespace offloadcc::runtime

#endif
