#ifndef OFFLOADCC_RUNTIME_SHAREDLIBRARY_H
#define OFFLOADCC_RUNTIME_SHAREDLIBRARY_H

#include <string>

namespace offloadcc::runtime {

/// A driver library, loaded on demand and never unloaded.
class SharedLibrary {
public:
  /// `Role` is what error messages call the library.
  SharedLibrary(const std::string &File, std::string Role);

  template <typename Function>
  void bind(Function *&Pointer, const char *Name) const {
    Pointer = reinterpret_cast<Function *>(find(Name));
  }

private:
  void *find(const char *Name) const;

  void *Handle;
  std::string Role;
};

} // namespace offloadcc::runtime

#endif
