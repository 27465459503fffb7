#include "region/Occupants.h"

#include <algorithm>

namespace offloadcc::runtime {

void announceOccupants(Queue &To, const RangeTable &Ranges,
                       const std::vector<Root> &Roots,
                       std::vector<Span> Shared) {
  std::vector<Root> Rooms;
  for (const Root &Each : Roots)
    if (Each.Where.Flags == Span::Unread)
      Rooms.push_back(Each);
  std::ranges::sort(Rooms, {}, [](const Root &Each) {
    return std::pair(Each.Where.Begin, std::string_view(Each.Name));
  });
  std::vector<Span> Named;
  std::vector<std::string> Names;
  for (const auto &[Where, Name] : Rooms) {
    if (Named.empty() || !Named.back().overlaps(Where)) {
      Named.push_back(Where);
      Names.emplace_back(Name);
      continue;
    }
    Named.back().End = std::max(Named.back().End, Where.End);
    if ((", " + Names.back() + ",").find(", " + std::string(Name) + ",") ==
        std::string::npos)
      Names.back().append(", ").append(Name);
  }
  for (size_t I = 0; I < Named.size(); ++I)
    for (const Placed &Piece : place(Ranges, {Named[I]}))
      To.occupy({Piece.Offset, Piece.endOffset()}, Names[I]);

  sortSpans(Shared);
  coalesce(Shared);
  for (const Placed &Piece : place(Ranges, subtract(Shared, Named)))
    // The allocator's field between two named blocks is nobody's data.
    if (Piece.Host.size() != HeapBridge || !Piece.Host.has(Span::HeapBlock))
      To.occupy({Piece.Offset, Piece.endOffset()}, "(behind pointers)");
}

} // namespace offloadcc::runtime
