// Launches before main and after it. The destructor runs after the exit
// handlers of the drivers, and needs a new image compiled.

#include "Glue.h"

#include <cstdlib>

using namespace offloadcc::test;

namespace {

struct Launcher {
  Launcher() { increment(&Value, 1); }
  ~Launcher() {
    runRegion(
        [this](offloadcc_region *Region) {
          copyInAndOut(Region, 0, &Value, sizeof Value, "value");
          offloadcc_upload(Region, 0);
          launch(Region, "late", 1, offloadcc_place(Region, 0));
        },
        makeImage("opencl", "__kernel void late(__global char *arena, ulong "
                            "at) { arena[at] += 10; }"),
        makeImage("cuda", "extern \"C\" __global__ void late(char *arena, "
                          "size_t at) { arena[at] += 10; }"));
    if (Value != 12)
      std::abort();
  }

  int Value = 0;
};

} // namespace

static Launcher Instance;

int main() { increment(&Instance.Value, 1); }
