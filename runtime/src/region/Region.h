#ifndef OFFLOADCC_RUNTIME_REGION_REGION_H
#define OFFLOADCC_RUNTIME_REGION_REGION_H

#include "region/Pool.h"
#include "region/Requests.h"
#include "region/Residency.h"
#include "region/WriteClaim.h"

namespace offloadcc::runtime {

/// One run of a variant on a device with its own memory. abi.h describes the
/// steps. A `GlueFrame` is where the frame of the variant ends.
class Region {
public:
  /// `CallerFrame` is where the program's own stack frames end.
  Region(const offloadcc_entry &Entry, const offloadcc_variant &Variant,
         Device &Where, const void *CallerFrame)
      : Entry(Entry), Variant(Variant), Where(Where), CallerFrame(CallerFrame) {
  }
  Region(const Region &) = delete;
  Region &operator=(const Region &) = delete;
  /// After an error that came before the first launch, the host's data is as it
  /// was, and so is resident data.
  ~Region();

  const offloadcc_entry &entry() const { return Entry; }
  Requests &requests() { return Asked; }

  void peek(Span Host, void *Into, const char *Name, const void *GlueFrame);
  void bind(uint32_t Slot, uint64_t Value, bool IsAddress);
  void upload(uint32_t Flags, const void *GlueFrame);
  uint64_t place(uint32_t Number) const {
    return Asked.offset(Number, layout());
  }
  void locate(const char *Text) { Location = Text; }
  void usePool() { NextUsesPool = true; }
  void launch(const char *Kernel, uint64_t Count, bool IsThreadCount,
              std::span<const offloadcc_argument> Arguments);
  void fetch(uint64_t Offset, uint64_t Size, void *Into);
  bool areApart(uint64_t Offset, uint64_t Other) const;
  /// Zero if there is no room.
  uint64_t takeScratch(uint64_t Size);
  void releaseScratch(uint64_t Offset);
  bool areDisjoint(uint64_t Offset, int64_t Count, int64_t Groups,
                   int64_t Written);
  /// Brings back what the device wrote and printed.
  void finish();
  /// Whether `finish` has begun to change the host's data.
  bool hasWrittenBack() const { return HasWrittenBack; }

private:
  struct Binding {
    uint64_t Value = 0;
    bool IsAddress = false;
  };
  struct Peeked {
    Span Host;
    uint64_t Value;
    const char *Name;
    bool IsReadable;
  };

  const Layout &layout() const;
  uint64_t offset(uint64_t Address) const;
  /// With the scratch memory that is in use.
  uint64_t arenaSize() const;
  const Program &program();
  ExtentFinder &finder(const void *GlueFrame);
  std::vector<Span> findData(const void *GlueFrame);
  void layOut(std::vector<Span> &Shared, Span Dead);
  [[noreturn]] void refuseSize() const;
  void reserve();
  void copyIn();
  void leaveWorkspace();
  void checkPeeked(const Placed &Piece, const std::byte *Bytes) const;
  [[noreturn]] void refuseAddress(const offloadcc_arena &Head) const;
  /// Prints the output, and then throws the device's failure if it has one.
  void inspect(offloadcc_arena Head);

  const offloadcc_entry &Entry;
  const offloadcc_variant &Variant;
  Device &Where;
  const void *CallerFrame;
  const char *Location = nullptr;
  Requests Asked;
  std::vector<Binding> Slots;
  std::vector<Peeked> Peeks;
  /// Until the upload.
  std::optional<ExtentFinder> Finder;
  bool HasWrittenBack = false, HasPrinted = false, NextUsesPool = false;
  uint64_t ScratchEnd = 0, Launches = 0;

  // Set by `upload`.
  bool UsesHead = true, UsesScratch = false;
  std::vector<Root> Roots;
  std::vector<Span> TooLarge;
  /// Held if the call uses resident data.
  Residency::Turn Resident;
  std::optional<Layout> Arena;
  std::optional<Pool> Heap;
  std::optional<WriteClaim> Claim;
  /// Until the workspace is given back.
  std::optional<Channel> Link;
};

} // namespace offloadcc::runtime

#endif
