#include "region/Residency.h"

#include "Error.h"
#include "memory/HostRead.h"

#include <algorithm>
#include <cstring>
#include <shared_mutex>

namespace offloadcc::runtime {

static std::mutex TurnLock;
/// With the turn, this guards changes to `Resident` and `Lent`. Either is
/// enough to read them.
static std::shared_mutex ExtentsLock;

static Residency &instance() {
  static auto *const Instance = new Residency;
  return *Instance;
}

Residency::Turn Residency::take() {
  return {std::unique_lock(TurnLock), &instance()};
}

static bool anyOverlaps(const std::vector<Span> &Sorted,
                        const std::vector<Span> &Spans) {
  const std::shared_lock Guard(ExtentsLock);
  return std::ranges::any_of(
      Spans, [&](const Span &Each) { return overlapsAny(Sorted, Each); });
}

bool Residency::holdsAny(const std::vector<Span> &Spans) {
  return isInUse() && anyOverlaps(instance().Resident, Spans);
}

bool Residency::lendsAny(const std::vector<Span> &Spans) {
  return isInUse() && anyOverlaps(instance().Lent, Spans);
}

static Span hostOf(const offloadcc_range &Home) {
  return {Home.host, Home.host + Home.size};
}

void Residency::publish() {
  const std::scoped_lock Guard(ExtentsLock);
  Resident.clear();
  Lent.clear();
  for (const Residence &Each : Residences) {
    unite(Resident, {Each.Host});
    if (Each.IsLent)
      unite(Lent, {Each.Host});
  }
  InUse = !Resident.empty();
}

void Residency::begin(Span Host, bool IsLent) {
  if (Host.End < Host.Begin || (!Host.Begin && Host.size()))
    throw Error("offloadcc_begin_residence: " + std::to_string(Host.size()) +
                " bytes at " + formatAddress(Host.Begin) + " cannot be memory");
  Residences.push_back({Host, IsLent});
  publish();
}

void Residency::end(uint64_t Start) {
  const auto Latest = std::find_if(
      Residences.rbegin(), Residences.rend(),
      [&](const Residence &Each) { return Each.Host.Begin == Start; });
  if (Latest == Residences.rend())
    throw Error("offloadcc_end_residence: no residence begins at " +
                formatAddress(Start));
  Residences.erase(std::next(Latest).base());
  publish();

  // What is still lent stays where it is.
  const std::vector<Span> StillDirty = intersect(Dirty, Lent);
  const std::vector<Span> StillReplaced = intersect(Replaced, Lent);
  Dirty = subtract(Dirty, Lent);
  bringBack();
  Dirty = StillDirty;
  Replaced = StillReplaced;
  Trusted = intersect(Trusted, Lent);
  Present = intersect(Present, Resident);
  std::erase_if(Homes, [&](const offloadcc_range &Home) {
    return !overlapsAny(Resident, hostOf(Home));
  });
  Kept = std::min(Kept, top());
  if (Homes.empty())
    evict();
  else
    vacateOthers();
}

void Residency::vacateOthers() {
  if (!Space->queue().tracksVariables())
    return;
  std::vector<Span> Housed, Offsets;
  for (const offloadcc_range &Home : Homes)
    Housed.push_back(hostOf(Home));
  for (const Placed &Piece : place(Homes, intersect(Resident, Housed)))
    Offsets.push_back({Piece.Offset, Piece.endOffset()});
  Space->queue().vacate(Offsets);
}

void Residency::bringBack() {
  if (Dirty.empty())
    return;
  const std::vector<Root> Names = {{{0, UINT64_MAX}, "(lent data)"}};
  const Channel Link(*Space, {Target.c_str(), "resident data", ""}, Names,
                     top());
  Link.receive(place(Homes, markOverwritten(Dirty, Replaced)),
               [&](const Placed &Piece, const std::byte *Bytes) {
                 Link.store(Piece, Bytes);
               });
  Dirty.clear();
  Replaced.clear();
}

void Residency::synchronise() {
  bringBack();
  Trusted.clear();
}

void Residency::evict() {
  synchronise();
  Present.clear();
  Homes.clear();
  Kept = 0;
  if (Space)
    std::exchange(Space, nullptr)->giveBack();
}

void Residency::displace() {
  synchronise();
  Present.clear();
  Kept = 0;
  Space->queue().vacate({});
  for (offloadcc_range &Home : Homes)
    Home.offset += OFFLOADCC_RANGE_ALIGNMENT;
}

uint64_t Residency::top() const {
  uint64_t End = Bottom;
  for (const offloadcc_range &Home : Homes)
    End = std::max(End, Home.offset + Home.size + OFFLOADCC_RANGE_GAP);
  return End;
}

Workspace &Residency::settle(std::vector<Span> &Shared, Device &Where,
                             Origin From, uint64_t SlotsEnd) {
  // A call seldom reaches further than this past what was declared, as to the
  // end of a heap block. It saves moving a home, and costs only addresses.
  constexpr uint64_t Margin = 4096, LeastBottom = 4096;
  std::vector<Span> Wanted;
  for (const Span &Each : Resident)
    Wanted.push_back(
        {Each.Begin - std::min(Each.Begin - 1, Margin), Each.End + Margin});
  for (const offloadcc_range &Home : Homes)
    Wanted.push_back(hostOf(Home));
  unite(Wanted, {});
  // A home must not grow by being bridged to a neighbour.
  for (Span &Each : Shared)
    Each.Flags &= ~Span::HeapBlock;
  unite(Wanted, Shared);
  std::erase_if(Wanted,
                [&](const Span &Each) { return !overlapsAny(Resident, Each); });

  uint64_t Used = 0;
  bool Fits = Space && &Space->device() == &Where && SlotsEnd <= Bottom;
  for (const offloadcc_range &Home : Homes) {
    Fits &= findSpan(Wanted, Home.host) == hostOf(Home);
    Used += Home.size + (2 * OFFLOADCC_RANGE_GAP);
  }
  // Residences that have ended leave holes.
  constexpr uint64_t HarmlessHoles = 1 << 20;
  if (!Fits || top() - Bottom > (2 * Used) + HarmlessHoles) {
    evict();
    Space = &Workspace::borrow(Where);
    Target = From.Target;
    Bottom = std::max(SlotsEnd, LeastBottom);
  }
  for (const Span &Each : Wanted)
    if (std::ranges::find(Homes, Each.Begin, &offloadcc_range::host) ==
        Homes.end())
      Homes.push_back(rangeAfter(top(), Each));
  std::ranges::sort(Homes, {}, &offloadcc_range::host);
  return *Space;
}

std::vector<Span>
Residency::changedOnHost(const std::vector<Span> &Spans) const {
  std::vector<Span> Changed;
  std::byte Page[4096];
  for (const auto &[Host, Offset] : place(Homes, Spans))
    for (uint64_t At = Host.Begin; At < Host.End; At += sizeof Page) {
      const Span Part{At, std::min(At + sizeof Page, Host.End), Host.Flags};
      readHost(Part, Page);
      if (std::memcmp(Page, Space->snapshot() + Offset + (At - Host.Begin),
                      Part.size()) != 0)
        Changed.push_back(Part);
    }
  sortSpans(Changed);
  return Changed;
}

std::vector<Span> Residency::stale(const std::vector<Span> &Needed) {
  std::vector<Span> Stale = subtract(Needed, Present);
  const std::vector<Span> Changed =
      changedOnHost(subtract(intersect(Needed, Present), Trusted));
  Stale.insert(Stale.end(), Changed.begin(), Changed.end());
  sortSpans(Stale);
  coalesce(Stale);
  // The snapshot is about to change, and the copy may yet fail.
  Present = subtract(Present, Changed);
  return Stale;
}

void Residency::noteCopiedIn(const std::vector<Span> &Needed) {
  unite(Present, intersect(Needed, Resident));
  unite(Trusted, intersect(Needed, Lent));
  Kept = top();
}

std::vector<Span> Residency::due(const std::vector<Span> &Written,
                                 const std::vector<Span> &Overwritten) {
  const std::vector<Span> LentAndReplaced = intersect(Overwritten, Lent);
  unite(Present, intersect(Overwritten, Resident));
  unite(Trusted, LentAndReplaced);
  unite(Replaced, LentAndReplaced);
  unite(Dirty, intersect(Written, Lent));
  return subtract(Written, Lent);
}

} // namespace offloadcc::runtime
