// What C++ adds in release 0.1.
#include <array>
#include <cstdio>
#include <liboffload>
#include <offloadcc/errors.h>

static int where(int *) { return 0; }
__offload static int where(int __outer *) { return 10; }

int main() {
  int fixed[2] = {1, 2}, counted[2] = {3, 4};
  std::array<int, 2> held = {5, 6};
  {
    offloadcc::resident a(fixed), b(counted + 0, 2, OFFLOADCC_LENT), c(held, OFFLOADCC_MIRRORED);
    __blockingoffload { atomicAdd(&fixed[0], counted[1] + held[1] + where(fixed)); };
  }
  try {
    throw offloadcc::feature_not_supported("what", "feature", "location");
  } catch (const std::runtime_error &error) {
    auto &lack = dynamic_cast<const offloadcc::feature_not_supported &>(error);
    std::printf("%d %s %s %s\n", fixed[0] + where(fixed), lack.what(), lack.feature(), lack.location());
  }
}
