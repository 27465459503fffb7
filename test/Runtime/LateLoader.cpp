// Loads a module that needs the runtime, as an interpreter would.

#include <cstdio>
#include <dlfcn.h>

int main(int, char **Arguments) {
  void *Module = dlopen(Arguments[1], RTLD_NOW);
  if (!Module) {
    std::puts(dlerror());
    return 1;
  }
  const bool Passed =
      reinterpret_cast<bool (*)()>(dlsym(Module, "passesWhenLoadedLate"))();
  return Passed && dlclose(Module) == 0 ? 0 : 1;
}
