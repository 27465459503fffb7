#ifndef OFFLOADCC_RUNTIME_PROCESS_SHAREDLIBRARY_H
#define OFFLOADCC_RUNTIME_PROCESS_SHAREDLIBRARY_H

#include <optional>
#include <string>

namespace offloadcc::runtime {

/// A driver library, loaded on demand and never unloaded.
class SharedLibrary {
public:
  /// `Role` is what error messages call the library.
  SharedLibrary(const std::string &File, std::string Role);

  static std::optional<SharedLibrary> tryToLoad(const std::string &File,
                                                std::string Role);

  /// Where the loader found it.
  std::string file() const;
  std::string folder() const;

  bool has(const char *Name) const;
  template <typename Function>
  void bind(Function *&Pointer, const char *Name) const {
    Pointer = reinterpret_cast<Function *>(find(Name));
  }

private:
  SharedLibrary(void *Handle, std::string Role);
  void *find(const char *Name) const;

  void *Handle;
  std::string Role;
};

/// Null if the variable is unset or empty, or the program is privileged.
const char *pathInVariable(const char *Variable);

} // namespace offloadcc::runtime

#endif
