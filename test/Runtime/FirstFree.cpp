// The first call to free comes from inside dlerror, as it does in a program
// that starts by looking for an absent driver.

#include "offloadcc/runtime.h"

#include <cstring>
#include <dlfcn.h>

int main() {
  offloadcc_set_threads(1);
  for (int Round = 0; Round < 10; ++Round)
    if (dlopen("libabsent.so", RTLD_NOW) ||
        !std::strstr(dlerror(), "libabsent.so"))
      return 1;
}
