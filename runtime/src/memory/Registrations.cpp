#include "memory/Registrations.h"

#include "Error.h"

#include <atomic>
#include <map>
#include <mutex>

namespace offloadcc::runtime {
namespace {

struct Registry {
  std::mutex Lock;
  std::multimap<uint64_t, uint64_t> Ends;
  /// Null when it is out of date.
  std::shared_ptr<const std::vector<Span>> Coalesced;
};

} // namespace

static Registry &registry() {
  static auto *const Instance = new Registry;
  return *Instance;
}

static std::atomic<bool> HasRegistered;

bool hasRegisteredMemory() { return HasRegistered.load(); }

void registerMemory(uint64_t Begin, uint64_t Size) {
  if (Begin + Size < Begin || (!Begin && Size))
    throw Error("offloadcc_register_memory: " + std::to_string(Size) +
                " bytes at " + formatAddress(Begin) + " cannot be memory");
  Registry &All = registry();
  const std::scoped_lock Guard(All.Lock);
  HasRegistered = true;
  All.Ends.emplace(Begin, Begin + Size);
  All.Coalesced.reset();
}

void unregisterMemory(uint64_t Begin) {
  Registry &All = registry();
  const std::scoped_lock Guard(All.Lock);
  const auto [First, Last] = All.Ends.equal_range(Begin);
  if (First != Last)
    All.Ends.erase(std::prev(Last));
  All.Coalesced.reset();
}

std::shared_ptr<const std::vector<Span>> registeredMemory() {
  Registry &All = registry();
  const std::scoped_lock Guard(All.Lock);
  if (!All.Coalesced) {
    auto Spans = std::make_shared<std::vector<Span>>();
    // An empty array still needs a place, for its address to be translated.
    for (const auto &[Begin, End] : All.Ends)
      Spans->push_back(Begin == End ? Span{Begin, End + 1, Span::MayFault}
                                    : Span{Begin, End, 0});
    coalesce(*Spans);
    All.Coalesced = std::move(Spans);
  }
  return All.Coalesced;
}

} // namespace offloadcc::runtime
