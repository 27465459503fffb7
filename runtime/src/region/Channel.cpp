#include "region/Channel.h"

#include "arena/WriteBack.h"

#include <algorithm>
#include <cstring>

namespace offloadcc::runtime {

/// The part of a piece that lies within some offsets.
static Placed partOf(const Placed &Piece, Span Offsets) {
  const uint64_t Begin = std::max(Piece.Offset, Offsets.Begin);
  const uint64_t End = std::min(Piece.endOffset(), Offsets.End);
  const uint64_t Host = Piece.Host.Begin + (Begin - Piece.Offset);
  return {{Host, Host + (End - Begin), Piece.Host.Flags}, Begin};
}

template <typename Visitor>
static void forEachPart(const std::vector<Placed> &Pieces, Span Offsets,
                        Visitor Visit) {
  for (auto Piece = std::ranges::upper_bound(Pieces, Offsets.Begin, {},
                                             &Placed::endOffset);
       Piece != Pieces.end() && Piece->Offset < Offsets.End; ++Piece)
    Visit(partOf(*Piece, Offsets), Piece->Host.Begin != 0);
}

template <typename Action>
void Channel::tracedCopy(bool Inwards, Span Offsets,
                         const std::vector<Placed> &Pieces, Action Act) const {
  if (!isTracing()) {
    Act();
    return;
  }
  std::vector<std::string_view> Found;
  const auto Note = [&](std::string_view Name) {
    if (std::ranges::find(Found, Name) == Found.end())
      Found.push_back(Name);
  };
  forEachPart(Pieces, Offsets, [&](const Placed &Part, bool IsData) {
    bool Named = !IsData;
    for (const Root &Each : Names)
      if (IsData && Each.Where.overlaps(Part.Host) &&
          Each.Where.Flags != Span::Unread) {
        Note(Each.Name);
        Named = true;
      }
    if (!Named)
      Note("(behind pointers)");
  });
  std::string Variables;
  for (const std::string_view Name : Found)
    Variables.append(Variables.empty() ? "" : ", ").append(Name);
  traced(
      Inwards ? "h2d" : "d2h",
      (Inwards ? "copy in " : "copy out ") +
          (Found.empty() ? "(the runtime's)" : Variables),
      nullptr,
      [&](TraceEvent &Event) {
        Event.add("bytes", Offsets.size());
        Event.add("variables", Variables);
      },
      Act);
}

void Channel::send(const std::vector<Placed> &Pieces) const {
  for (const Span &Offsets :
       planTransfers(Pieces, joiningFrom(Floor), UINT64_MAX))
    tracedCopy(true, Offsets, Pieces, [&] {
      Space.queue().write(Offsets.Begin, Offsets.size(),
                          Space.snapshot() + Offsets.Begin);
    });
}

void Channel::write(Span Offsets, const void *From) const {
  tracedCopy(true, Offsets, {},
             [&] { Space.queue().write(Offsets.Begin, Offsets.size(), From); });
}

void Channel::read(Span Offsets, void *Into) const {
  tracedCopy(false, Offsets, {},
             [&] { Space.queue().read(Offsets.Begin, Offsets.size(), Into); });
}

void Channel::receive(const std::vector<Placed> &Pieces,
                      const Receiver &Take) const {
  const std::vector<Span> Transfers =
      planTransfers(Pieces, joiningFrom(0), Workspace::WindowSize);
  auto Next = Transfers.begin();
  do {
    // As many as the window holds share one wait.
    auto First = Next;
    for (uint64_t Used = 0; Next != Transfers.end() &&
                            Used + Next->size() <= Workspace::WindowSize;
         Used += Next++->size())
      tracedCopy(false, *Next, Pieces, [&] {
        Space.queue().read(Next->Begin, Next->size(), Space.window() + Used);
      });
    Space.queue().wait();
    for (const std::byte *Bytes = Space.window(); First != Next;
         Bytes += First++->size())
      forEachPart(Pieces, *First, [&](const Placed &Part, bool) {
        Take(Part, Bytes + (Part.Offset - First->Begin));
      });
  } while (Next != Transfers.end());
}

void Channel::store(const Placed &Piece, const std::byte *Bytes) const {
  auto *Host = toPointer<std::byte>(Piece.Host.Begin);
  std::byte *Snapshot = Space.snapshot() + Piece.Offset;
  if (Piece.Host.has(Span::Overwritten))
    std::memcpy(Host, Bytes, Piece.Host.size());
  else
    storeChangedBytes(Snapshot, Bytes, Piece.Host.size(), Host);
  if (Piece.Offset < Floor)
    std::memcpy(Snapshot, Bytes, Piece.Host.size());
}

std::vector<Span> markOverwritten(const std::vector<Span> &Written,
                                  const std::vector<Span> &Overwritten) {
  std::vector<Span> Marked = subtract(Written, Overwritten);
  for (Span &Each : Marked)
    Each.Flags = 0;
  if (Overwritten.empty())
    return Marked;
  for (const Span &Each : intersect(Written, Overwritten))
    Marked.push_back({Each.Begin, Each.End, Span::Overwritten});
  sortSpans(Marked);
  return Marked;
}

} // namespace offloadcc::runtime
