#include "SharedLibrary.h"

#include "Error.h"

#include <dlfcn.h>
#include <utility>

namespace offloadcc::runtime {

SharedLibrary::SharedLibrary(const std::string &File, std::string Role)
    : Handle(dlopen(File.c_str(), RTLD_NOW | RTLD_LOCAL)),
      Role(std::move(Role)) {
  if (!Handle)
    throw Error("cannot load " + this->Role + ": " + dlerror());
}

void *SharedLibrary::find(const char *Name) const {
  void *Address = dlsym(Handle, Name);
  if (!Address)
    throw Error(Role + " is too old: it lacks " + Name);
  return Address;
}

} // namespace offloadcc::runtime
