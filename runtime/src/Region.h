#ifndef OFFLOADCC_RUNTIME_REGION_H
#define OFFLOADCC_RUNTIME_REGION_H

#include "Workspace.h"
#include "arena/Layout.h"
#include "memory/Reachability.h"

namespace offloadcc::runtime {

/// One run of a variant on a device with its own memory. abi.h describes the
/// steps.
class Region {
public:
  /// `CallerFrame` is where the program's own stack frames end.
  Region(const offloadcc_entry &Entry, const offloadcc_variant &Variant,
         Device &Where, const void *CallerFrame)
      : Entry(Entry), Variant(Variant), Where(Where), CallerFrame(CallerFrame) {
  }

  const offloadcc_entry &entry() const { return Entry; }

  void share(const Root &Shared);
  void bind(uint32_t Slot, uint64_t Value, bool IsAddress);
  /// `GlueFrame` is where the frame of the variant ends.
  void upload(bool Prints, const void *GlueFrame);
  uint64_t offset(uint64_t Address) const;
  void launch(const char *Kernel, uint64_t Count, bool IsThreadCount,
              std::span<const offloadcc_argument> Arguments);
  void fetch(uint64_t Offset, uint64_t Size, void *Into);
  /// Brings back what the device wrote and printed.
  void finish();

private:
  struct Binding {
    uint64_t Value = 0;
    bool IsAddress = false;
  };

  const Layout &layout() const;
  uint64_t arenaSize() const;
  Program program();
  void fillSnapshot();
  void write(Span Offsets, const void *From);
  void read(Span Offsets, void *Into);
  /// Prints the output, and then throws the device's failure if it has one.
  void inspect(const offloadcc_arena &Head);
  template <typename Action>
  void traced(const char *Category, const char *Name, const char *Key,
              uint64_t Value, Action Act);

  const offloadcc_entry &Entry;
  const offloadcc_variant &Variant;
  Device &Where;
  const void *CallerFrame;
  std::vector<Root> Roots;
  std::vector<Binding> Slots;
  // Set by `upload`.
  std::optional<Layout> Arena;
  Workspace *Space = nullptr;
};

} // namespace offloadcc::runtime

#endif
