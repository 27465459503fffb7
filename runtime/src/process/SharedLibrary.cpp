#include "process/SharedLibrary.h"

#include "Error.h"

#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <utility>

namespace offloadcc::runtime {

static void *load(const std::string &File) {
  return dlopen(File.c_str(), RTLD_NOW | RTLD_LOCAL);
}

SharedLibrary::SharedLibrary(void *Handle, std::string Role)
    : Handle(Handle), Role(std::move(Role)) {
  if (!Handle)
    throw Error("cannot load " + this->Role + ": " + dlerror());
}

SharedLibrary::SharedLibrary(const std::string &File, std::string Role)
    : SharedLibrary(load(File), std::move(Role)) {}

std::optional<SharedLibrary> SharedLibrary::tryToLoad(const std::string &File,
                                                      std::string Role) {
  if (void *Handle = load(File))
    return SharedLibrary(Handle, std::move(Role));
  return std::nullopt;
}

std::string SharedLibrary::file() const {
  const link_map *Loaded = nullptr;
  if (dlinfo(Handle, RTLD_DI_LINKMAP, static_cast<void *>(&Loaded)) != 0)
    throw Error("cannot locate " + Role + ": " + dlerror());
  return Loaded->l_name;
}

std::string SharedLibrary::folder() const {
  return std::filesystem::path(file()).parent_path();
}

bool SharedLibrary::has(const char *Name) const {
  return dlsym(Handle, Name) != nullptr;
}

void *SharedLibrary::find(const char *Name) const {
  void *Address = dlsym(Handle, Name);
  if (!Address)
    throw Error(Role + " is too old: it lacks " + Name);
  return Address;
}

const char *pathInVariable(const char *Variable) {
  const char *Path = secure_getenv(Variable);
  return Path && *Path ? Path : nullptr;
}

} // namespace offloadcc::runtime
