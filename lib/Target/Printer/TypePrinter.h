#ifndef OFFLOADCC_LIB_TARGET_PRINTER_TYPEPRINTER_H
#define OFFLOADCC_LIB_TARGET_PRINTER_TYPEPRINTER_H

#include "Names.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>
#include <set>

namespace offloadcc {

/// Spells types, and remembers which ones the file must define.
class TypePrinter {
public:
  TypePrinter(const Dialect &D, Names &Scope) : D(D), Scope(Scope) {}

  /// The table of the module that is being printed.
  TypeTable *Types = nullptr;

  /// `Qualifier` applies to what the outermost pointer points to.
  std::string declare(const Type *T, std::string Declarator,
                      llvm::StringRef Qualifier = "");
  std::string spell(const Type *T) { return declare(T, ""); }
  /// The declaration of an object, with what it takes to align it as its type
  /// and `Align` ask.
  std::string aligned(std::string Declaration, const Type *T,
                      uint64_t Align = 0) const;
  /// Names T and all that it holds or points to, before any local name is
  /// given.
  void prepare(const Type *T);

  const std::string &fieldName(const Type *Record, uint64_t I);
  /// Whether padding of ours stands before field I.
  bool padsBefore(const Type *Record, uint64_t I);
  std::string definitions() const;

  /// The support headers that the printed code needs. They are included in
  /// alphabetical order.
  std::set<llvm::StringRef> Support;

private:
  struct Layout {
    std::string Name;
    std::vector<std::string> Fields;
    std::vector<bool> Padding;
    bool Defined = false;
  };
  std::string name(const Type *T);
  Layout &layout(const Type *Record);
  void define(const Type *T);

  const Dialect &D;
  Names &Scope;
  std::map<const Type *, Layout> Records;
  llvm::SmallVector<const Type *> Undefined;
  llvm::SmallPtrSet<const Type *, 16> Prepared;
  llvm::StringSet<> Vectors;
  std::string Declarations, Definitions;
  bool ChecksSizes = false;
};

} // namespace offloadcc

#endif
