// The virtual tables of a file's classes, read at compile time. An object holds
// the address of the host's table on every target. Device code never follows
// that address: it compares it with those of the classes that are known.

#ifndef OFFLOADCC_LIB_FRONTEND_MODULELOWERING_VIRTUALTABLES_H
#define OFFLOADCC_LIB_FRONTEND_MODULELOWERING_VIRTUALTABLES_H

#include "../ClangHeaders.h"
#include "offloadcc/IR/Builder.h"
#include "clang/AST/VTableBuilder.h"
#include <map>

namespace offloadcc {

class ModuleLowering;

/// An object's dynamic class. While a base is constructed or destroyed, that is
/// the base, but its virtual bases lie where the whole object has them.
struct Stage {
  const clang::CXXRecordDecl *Class = nullptr;
  const clang::CXXRecordDecl *Whole = Class;
  int64_t Offset = 0;

  /// The stage of a base that lies this far into the whole object.
  Stage ofBase(const clang::CXXRecordDecl *Base, int64_t At) const;
  int64_t virtualBaseOffset(const clang::CXXRecordDecl *Base) const;

  using Visitor = llvm::function_ref<void(const clang::CXXRecordDecl *Base,
                                          int64_t Offset, bool Public)>;
  /// Visits a part of the object, and each of its bases once for every path.
  void walk(const clang::CXXRecordDecl *Part, int64_t At, Visitor Visit,
            bool Public = true) const;

  auto operator<=>(const Stage &) const = default;
};

/// What one part of an object points to.
struct VirtualTable {
  Stage In;
  /// Of the part, in the whole object.
  int64_t Offset;
  const Expr *Address;
  const clang::VTableLayout *Layout;
  /// The component that the address points at.
  size_t Point;
};

struct Overrider {
  const clang::CXXMethodDecl *Method;
  /// How far its `this` lies from the caller's.
  int64_t Adjustment;
};

class VirtualTables {
public:
  explicit VirtualTables(ModuleLowering &Unit);

  /// Makes the classes that are defined in a body known as well.
  void addClassesIn(const clang::Stmt *Body);

  VirtualTable table(Stage In, const clang::CXXRecordDecl *Part,
                     int64_t Offset);
  /// All that a part of this class may point to.
  std::vector<VirtualTable> tablesOf(const clang::CXXRecordDecl *Part);
  /// The same, in an object of one class.
  std::vector<VirtualTable> tablesIn(const clang::CXXRecordDecl *Class,
                                     const clang::CXXRecordDecl *Part);
  /// Those of which the file may hold objects.
  llvm::ArrayRef<const clang::CXXRecordDecl *> classes();

  /// In bytes from a table's address.
  int64_t slotOffset(const clang::CXXMethodDecl *Method);
  /// Nothing for a pure function.
  std::optional<Overrider> overrider(const VirtualTable &Table,
                                     const clang::CXXMethodDecl *Method);

private:
  const clang::VTableLayout &layout(Stage In);

  ModuleLowering &Unit;
  Builder B;
  clang::ItaniumVTableContext &Tables;
  /// Null stands for the whole file.
  llvm::DenseSet<const clang::Stmt *> Searched;
  llvm::SetVector<const clang::CXXRecordDecl *> Classes;
  struct Construction {
    std::unique_ptr<clang::VTableLayout> Layout;
    int64_t Address = 0;
  };
  std::map<Stage, Construction> Constructions;
};

/// Visits the classes with virtual tables of which the file may hold objects.
void forEachDynamicClass(
    clang::ASTContext &Context, const clang::Stmt *OnlyIn,
    llvm::function_ref<void(clang::CXXRecordDecl *)> Visit);

/// Whether the file has the code that sets an object's table, and so may emit
/// that table.
bool isConstructedHere(const clang::CXXRecordDecl *Class);
std::string tableSymbol(const clang::CXXRecordDecl *Class);

} // namespace offloadcc

#endif
