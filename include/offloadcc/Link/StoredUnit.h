// The IR that an object carries for the link step. docs/linking.md describes
// the format.

#ifndef OFFLOADCC_LINK_STOREDUNIT_H
#define OFFLOADCC_LINK_STOREDUNIT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace offloadcc {

constexpr llvm::StringLiteral StoredUnitSection = ".offloadcc.ir";
constexpr unsigned StoredUnitVersion = 1;

/// An object with stored entries defines this, so that an archive's index shows
/// whether a link has anything to do.
constexpr llvm::StringLiteral HasEntriesMarker = "offloadcc.entries";
/// What an object defines for a function that only its IR has.
std::string deviceOnlyMarker(llvm::StringRef Symbol);
/// What the host calls for an entry that needs bodies from other files.
std::string incompleteSymbol(llvm::StringRef EntrySymbol);

/// What one source file leaves.
struct StoredUnit {
  std::string Source;
  /// The options with which its entries are built.
  std::vector<std::string> OffloadFlags, CodeFlags;
  /// The symbols of the entries that the link step may have to build.
  std::vector<std::string> Entries;
  /// The families of the library's indirect callees.
  std::vector<std::string> Families;
  /// Modules in their text form.
  std::vector<std::string> Texts;

  /// Which of the texts each context reads. The empty name stands for all.
  using Readings = std::map<std::string, unsigned, std::less<>>;
  Readings OfEntries, OfLibrary;
};

std::string packUnit(const StoredUnit &Unit);
/// A section holds several units once objects have been joined.
llvm::Expected<std::vector<StoredUnit>> unpackUnits(llvm::StringRef Section);

} // namespace offloadcc

#endif
