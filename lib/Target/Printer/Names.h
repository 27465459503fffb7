#ifndef OFFLOADCC_LIB_TARGET_PRINTER_NAMES_H
#define OFFLOADCC_LIB_TARGET_PRINTER_NAMES_H

#include "offloadcc/Target/Printer.h"

namespace offloadcc {

/// Keeps the author's names where the target allows it. No name ever hides
/// another, so moving a declaration cannot change what a use means.
class Names {
public:
  explicit Names(const Dialect &D) : D(D) {}

  /// Wanted, changed as little as it takes to be an identifier of the target.
  std::string legal(llvm::StringRef Wanted) const;
  /// Takes a name that must not change.
  void reserve(llvm::StringRef Name) { Taken.insert(Name); }
  bool isTaken(llvm::StringRef Name) const { return Taken.contains(Name); }
  /// A name for the rest of the file.
  std::string global(llvm::StringRef Wanted);
  /// A name until the current scope ends.
  std::string local(llvm::StringRef Wanted);

  size_t enterScope() const { return Locals.size(); }
  void leaveScope(size_t Mark);

private:
  const Dialect &D;
  llvm::StringSet<> Taken;
  /// The last suffix given, so that many namesakes take no quadratic time.
  llvm::StringMap<unsigned> Suffixes;
  std::vector<std::pair<std::string, std::string>> Locals;
};

} // namespace offloadcc

#endif
