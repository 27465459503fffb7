// Runs where the runtime came in by dlopen, and so sees no allocation.

#include "Glue.h"
#include "offloadcc/runtime.h"

#include <memory>

using namespace offloadcc::test;

extern "C" bool passesWhenLoadedLate() {
  // One is in the heap proper, and the other in a mapping of its own.
  std::vector<int> Small(10);
  std::vector<int> Large(1 << 18);
  for (int Round = 0; Round < 3; ++Round) {
    increment(Small.data(), 10);
    increment(Large.data(), 1 << 18);
  }

  const auto Last = std::make_unique<Node>();
  Node First{Last.get(), 0};
  offloadcc_register_memory(Last.get(), sizeof(Node));
  incrementList(&First, 2);
  offloadcc_unregister_memory(Last.get());
  return Small.back() == 3 && Large.back() == 3 && Last->Value == 1;
}
