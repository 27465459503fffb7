#ifndef OFFLOADCC_RUNTIME_REGION_RESIDENCY_H
#define OFFLOADCC_RUNTIME_REGION_RESIDENCY_H

#include "region/Channel.h"

#include <atomic>
#include <mutex>

namespace offloadcc::runtime {

/// The data that stays on a device between calls. It lies in one workspace, at
/// offsets that do not change, and the calls that use it take turns there. The
/// workspace's snapshot is what the host's copy held when the two last agreed.
class Residency {
public:
  /// Holds the only instance.
  struct Turn {
    std::unique_lock<std::mutex> Lock;
    Residency *State = nullptr;

    explicit operator bool() const { return Lock.owns_lock(); }
    Residency *operator->() const { return State; }
  };
  static Turn take();
  /// Needs no turn, so that programs which keep nothing never wait.
  static bool isInUse() { return InUse.load(std::memory_order_acquire); }
  /// Whether any of the spans overlaps resident data. It does not wait for a
  /// call that has its turn.
  static bool holdsAny(const std::vector<Span> &Spans);
  /// The same for lent data.
  static bool lendsAny(const std::vector<Span> &Spans);

  void begin(Span Host, bool IsLent);
  void end(uint64_t Start);

  /// Brings back what the device has written to lent data.
  void bringBack();
  bool isDirty(Span Host) const { return overlapsAny(Dirty, Host); }
  /// Brings that back, and expects the host to change the data.
  void synchronise();

  /// Gives a home to every part of `Shared` that touches resident data, and
  /// returns the workspace.
  Workspace &settle(std::vector<Span> &Shared, Device &Where, Origin From,
                    uint64_t SlotsEnd);
  /// Tells the queue that only resident data is left in the workspace.
  void vacateOthers();
  /// Moves the homes, at the cost of a round trip.
  void displace();
  const RangeTable &homes() const { return Homes; }
  /// The offset after the homes.
  uint64_t top() const;
  /// How much of the workspace must survive its growth.
  uint64_t keptBytes() const { return Kept; }

  /// Of the spans that a call needs, those that the device lacks or that the
  /// host has changed. The call must copy them in.
  std::vector<Span> stale(const std::vector<Span> &Needed);
  /// Says that the call has done so.
  void noteCopiedIn(const std::vector<Span> &Needed);
  /// Of the spans that a call has written, those that it must copy out.
  std::vector<Span> due(const std::vector<Span> &Written,
                        const std::vector<Span> &Overwritten);

private:
  struct Residence {
    Span Host;
    bool IsLent;
  };

  void publish();
  void evict();
  std::vector<Span> changedOnHost(const std::vector<Span> &Spans) const;

  static inline std::atomic<bool> InUse;
  std::vector<Residence> Residences;
  Workspace *Space = nullptr;
  std::string Target;
  RangeTable Homes;
  uint64_t Bottom = 0, Kept = 0;
  // Each of the rest is sorted and disjoint.
  std::vector<Span> Resident, Lent;
  /// The device has it.
  std::vector<Span> Present;
  /// Present and lent, so the host has not changed it.
  std::vector<Span> Trusted;
  /// The device may have written it; or surely has, and the snapshot lacks it.
  std::vector<Span> Dirty, Replaced;
};

} // namespace offloadcc::runtime

#endif
