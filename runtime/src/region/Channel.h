#ifndef OFFLOADCC_RUNTIME_REGION_CHANNEL_H
#define OFFLOADCC_RUNTIME_REGION_CHANNEL_H

#include "arena/Layout.h"
#include "memory/Reachability.h"
#include "region/Workspace.h"
#include "trace/Trace.h"

#include <functional>

namespace offloadcc::runtime {

/// Moves bytes between the host and a workspace, and traces that.
class Channel {
public:
  /// `Names` are what the trace calls the data. Offsets below `Floor` hold
  /// resident data.
  Channel(Workspace &Space, Origin From, const std::vector<Root> &Names,
          uint64_t Floor)
      : Space(Space), From(From), Names(Names), Floor(Floor) {}

  Workspace &space() const { return Space; }

  /// Does `Act`, as an event to which `Describe` adds its arguments.
  template <typename Describer, typename Action>
  void traced(const char *Category, std::string_view Name, const char *Location,
              Describer Describe, Action Act) const {
    if (!isTracing()) {
      Act();
      return;
    }
    TraceEvent Event(Category, Name, From, Location);
    Describe(Event);
    Act();
    // The event is to show the work, and not only its submission.
    Space.queue().wait();
    Event.finish();
  }

  /// Starts to copy pieces of the snapshot to the device. They are in the order
  /// of their offsets. One that is not the program's data has the host address
  /// zero.
  void send(const std::vector<Placed> &Pieces) const;

  /// Starts to copy bytes that are not the program's data.
  void read(Span Offsets, void *Into) const;
  /// `From` must last until the next wait.
  void write(Span Offsets, const void *From) const;

  /// Is given the device's bytes for a piece, or for a part of one.
  using Receiver = std::function<void(const Placed &, const std::byte *)>;
  /// Waits for the work so far, and hands over the pieces in order.
  void receive(const std::vector<Placed> &Pieces, const Receiver &Take) const;

  /// Stores on the host the bytes of a piece that differ from the snapshot, or
  /// all if it is marked `Overwritten`.
  void store(const Placed &Piece, const std::byte *Bytes) const;

private:
  /// The offset from which pieces may share a transfer.
  uint64_t joiningFrom(uint64_t Least) const {
    return Space.queue().tracksVariables() ? UINT64_MAX : Least;
  }
  template <typename Action>
  void tracedCopy(bool Inwards, Span Offsets, const std::vector<Placed> &Pieces,
                  Action Act) const;

  Workspace &Space;
  Origin From;
  const std::vector<Root> &Names;
  uint64_t Floor;
};

/// `Written`, with the parts that are in `Overwritten` set apart and so marked.
std::vector<Span> markOverwritten(const std::vector<Span> &Written,
                                  const std::vector<Span> &Overwritten);

} // namespace offloadcc::runtime

#endif
