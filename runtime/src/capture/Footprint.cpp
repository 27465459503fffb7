#include "capture/Footprint.h"

#include "Error.h"
#include "capture/ObjectBounds.h"
#include "capture/Survey.h"

#include <algorithm>
#include <span>

namespace offloadcc::runtime {
namespace {

class Search {
public:
  Search(const offloadcc_entry &Entry, const void *CallerFrame)
      : Entry(Entry), CallerFrame(toAddress(CallerFrame)) {}

  /// Adds what a device would copy, which the compiler has narrowed. Returns
  /// whether the entry has such a plan.
  bool addPlans(void **Arguments);
  /// Adds its own bytes, which the glue reads unasked, and what it points to if
  /// no plan has added that.
  void addParameter(const offloadcc_parameter &P, uint64_t Address,
                    uint32_t Flags);
  /// Adds it unless a plan has. A size of zero is to be found.
  void addGlobal(uint64_t Address, uint64_t Size, uint32_t Flags);

  Footprint Found;

private:
  ExtentFinder finder(uint64_t GlueFrame);
  void add(const std::vector<Root> &Roots, ExtentFinder &Finder, Span Glue);

  const offloadcc_entry &Entry;
  uint64_t CallerFrame;
  ObjectBounds Objects;
  /// What the plans have room for, and what they follow pointers to.
  std::vector<Span> Planned;
};

} // namespace

ExtentFinder Search::finder(uint64_t GlueFrame) {
  return {&Entry, {GlueFrame, CallerFrame}, [this](Span Extent, uint64_t At) {
            // The glue has no frames among those that were noted.
            return At < CallerFrame && Extent.End == CallerFrame
                       ? Extent
                       : Objects.narrow(Extent, At);
          }};
}

void Search::add(const std::vector<Root> &Roots, ExtentFinder &Finder,
                 Span Glue) {
  std::vector<Span> Reached = findReachable(Roots, Finder, UINT64_MAX).Spans;
  // The replay has its own C library.
  std::erase_if(Reached, [&](const Span &Each) {
    return Each.has(Span::OtherLibrary) &&
           std::ranges::none_of(
               Roots, [&](const Root &R) { return R.Where.overlaps(Each); });
  });
  const Layout Copies(std::move(Reached), 0, Glue);
  std::vector<Span> Room = Copies.CopiedIn;
  unite(Room, Copies.Overwritten);
  unite(Found.Read, subtract(Copies.CopiedIn, {Glue}));
  unite(Found.Overwritten, Copies.Overwritten);
  unite(Found.Room, subtract(Room, {Glue}));
}

bool Search::addPlans(void **Arguments) {
  bool HasPlan = false;
  const Surveyor Take = [&](Requests &Asked, const void *GlueFrame) {
    const Span Glue{toAddress(GlueFrame), CallerFrame};
    ExtentFinder Finder = finder(Glue.Begin);
    try {
      add(Asked.resolve(Finder), Finder, Glue);
    } catch (const Error &) {
      // A CPU can run a call with a bad pointer that it does not use.
      return;
    }
    for (const Span &Reach : Asked.reaches()) {
      unite(Planned, {Reach});
      if (!Reach.has(Span::Scratch) && !Glue.overlaps(Reach))
        unite(Found.Room, {Reach});
    }
    HasPlan = true;
  };
  for (const offloadcc_variant &Each :
       std::span(Entry.variants, Entry.variant_count))
    if (Each.image && Each.run)
      survey(Entry, Each, Arguments, toPointer(CallerFrame), Take);
  unite(Planned, Found.Read);
  return HasPlan;
}

void Search::addGlobal(uint64_t Address, uint64_t Size, uint32_t Flags) {
  if (!Address || findSpan(Planned, Address))
    return;
  ExtentFinder Finder = finder(CallerFrame);
  const Span Whole = Size ? Span{Address, Address + Size}
                          : Finder.findKnown(Address).value_or(Span());
  if (Whole.size())
    add({{{Whole.Begin, Whole.End, Flags}, "a global"}}, Finder, {});
}

void Search::addParameter(const offloadcc_parameter &P, uint64_t Address,
                          uint32_t Flags) {
  ExtentFinder Finder = finder(CallerFrame);
  std::vector<Root> Roots;
  if (P.size)
    Roots.push_back(
        {{Address, Address + P.size, P.is_pointer ? 0 : Flags}, P.name});
  if (P.size && !P.is_pointer) {
    Found.Names.push_back({P.name, Address, Address + P.size});
  } else {
    const uint64_t Pointer =
        P.is_pointer ? *toPointer<uint64_t>(Address) : Address;
    const std::vector<Span> Extents = extentsAround(Pointer, Finder);
    // Code that only a CPU's context has may use what a device's does not.
    const bool IsPlanned = std::ranges::any_of(
        Extents, [&](const Span &Each) { return overlapsAny(Planned, Each); });
    unite(Found.Room, Extents);
    for (const Span &Each : Extents) {
      Found.Names.push_back({P.name, Pointer, Each.End});
      if (!IsPlanned)
        Roots.push_back({{Each.Begin, Each.End, Each.Flags | Flags}, P.name});
    }
  }
  add(Roots, Finder, {});
}

Footprint findFootprint(const offloadcc_signature &Signature, void **Arguments,
                        const LoadedModule &Module, const void *CallerFrame) {
  Search State(*Signature.entry, CallerFrame);
  const bool HasPlan = State.addPlans(Arguments);
  const auto *Described =
      Signature.uses_globals == OFFLOADCC_DESCRIBED
          ? reinterpret_cast<const offloadcc_description *>(&Signature)
          : nullptr;
  for (uint32_t I = 0; I < Signature.parameter_count; ++I) {
    const offloadcc_parameter &P = Signature.parameters[I];
    const bool Follows =
        !HasPlan && (!Described || Described->may_hold_pointers[I]);
    State.addParameter(P, toAddress(Arguments[P.argument]),
                       Follows ? Span::Follow : 0);
  }
  if (Described) {
    for (const offloadcc_global &Each :
         std::span(Described->globals, Described->global_count))
      State.addGlobal(toAddress(Each.address), Each.size,
                      Each.may_hold_pointers ? Span::Follow : 0);
  } else if (!HasPlan && Signature.uses_globals) {
    for (const Span &Each : Module.Writable)
      State.addGlobal(Each.Begin, Each.size(), Span::Follow);
  }

  // The replay has the module's constants, and its variables in their places.
  Footprint &Found = State.Found;
  std::vector<Span> Variables = Found.Read;
  unite(Variables, Found.Overwritten);
  Found.Room = subtract(Found.Room, {Module.Image});
  std::ranges::copy(intersect(Variables, Module.Writable),
                    std::back_inserter(Found.Room));
  sortSpans(Found.Room);
  return std::move(Found);
}

} // namespace offloadcc::runtime
