// Locals that only a block names, and whose values are needed all the same.
// RUN: %check-targets %s

#include <cstdio>
#include <liboffload>
#include <type_traits>

static_assert(!std::is_constructible_v<offloadcc::resident, int *,
                                       offloadcc_residence>);
static_assert(std::is_constructible_v<offloadcc::resident, int (&)[4],
                                      offloadcc_residence>);

struct Enrolled {
  explicit Enrolled(Enrolled **list) { *list = this; }
  int value = 1;
};
struct Pair {
  int first, second;
};
static int *kept;

int main() {
  int count = 0, sometimes = 5;
  for (int k = 0; k < 3; ++k)
    __blockingoffload {
      if (k == 1)
        sometimes = 9;
      std::printf("%d %d\n", ++count, sometimes);
    };

  int array[2] = {1, 1}, scalar = 1, *pointer = nullptr;
  __blockingoffload {
    array[0] = 5;
    pointer = array;
    scalar = 6;
    kept = &scalar;
  };
  std::printf("%d %d\n", *pointer, *kept);

  Enrolled *list = nullptr;
  Enrolled object(&list);
  auto [first, second] = Pair{1, 2};
  __blockingoffload {
    object.value = 7;
    first = 8;
  };
  std::printf("%d %d %d\n", list->value, first, second);
}
