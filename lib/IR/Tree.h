// The syntax of the IR's text form: nested lists, with no meaning yet.

#ifndef OFFLOADCC_LIB_IR_TREE_H
#define OFFLOADCC_LIB_IR_TREE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <vector>

namespace offloadcc {

struct Tree {
  enum Kind : uint8_t { Atom, String, List, Braces };
  Kind K = List;
  /// For a string, what stands between the quotes.
  llvm::StringRef Text;
  std::vector<Tree> Items;
  /// `:name`, or `:name= value` with the value as its one item.
  std::vector<Tree> Attributes;

  /// A string's text with its escapes resolved.
  std::string unescaped() const;
  const Tree *attribute(llvm::StringRef Name) const;
};

/// The whole file, as one list.
llvm::Expected<Tree> parseTree(llvm::MemoryBufferRef File);
/// An error that points to where `At` lies in the file.
llvm::Error errorAt(llvm::MemoryBufferRef File, llvm::StringRef At,
                    const llvm::Twine &Message);

} // namespace offloadcc

#endif
