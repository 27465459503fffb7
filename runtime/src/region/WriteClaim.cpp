#include "region/WriteClaim.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <pthread.h>

namespace offloadcc::runtime {
namespace {

struct Registry {
  std::mutex Lock;
  std::condition_variable Released;
  /// Held or waiting, the earliest first.
  std::vector<const WriteClaim *> Claims;
};

} // namespace

static Registry &registry() {
  static Registry *Instance = [] {
    // A child has none of the threads that would release the claims.
    pthread_atfork(nullptr, nullptr, [] { Instance = new Registry; });
    return new Registry;
  }();
  return *Instance;
}

bool WriteClaim::overlaps(const WriteClaim &Other) const {
  return std::ranges::any_of(
      Spans, [&](const Span &Each) { return overlapsAny(Other.Spans, Each); });
}

WriteClaim::WriteClaim(std::vector<Span> Updated) : Spans(std::move(Updated)) {
  Registry &All = registry();
  std::unique_lock Guard(All.Lock);
  All.Claims.push_back(this);
  All.Released.wait(Guard, [&] {
    return std::none_of(
        All.Claims.begin(), std::ranges::find(All.Claims, this),
        [&](const WriteClaim *Earlier) { return overlaps(*Earlier); });
  });
}

WriteClaim::~WriteClaim() {
  Registry &All = registry();
  const std::scoped_lock Guard(All.Lock);
  std::erase(All.Claims, this);
  All.Released.notify_all();
}

} // namespace offloadcc::runtime
