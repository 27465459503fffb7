// Lowering of all that the functions of one file share: types, globals and the
// functions themselves. Only what an entry reaches is lowered. What cannot be
// becomes a Refuse statement, which is an error only if the host reaches it.

#ifndef OFFLOADCC_LIB_FRONTEND_MODULELOWERING_H
#define OFFLOADCC_LIB_FRONTEND_MODULELOWERING_H

#include "Regions.h"
#include "offloadcc/Frontend/Frontend.h"
#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// What the host and all contexts must agree on.
struct HostInterface {
  /// Makes this file's symbols differ from those of any other.
  std::string UnitId;

  struct Entry {
    std::string Symbol;
    /// What the host passes the address of, by declarationKey. A kernel passes
    /// its parameters and then its result, and lists nothing here.
    std::vector<std::string> Arguments;
    /// What any context so far has seen of the variables around it. The code
    /// around a block is run as the host reads it, which comes first.
    llvm::StringSet<> Exposed, LiveBefore, LiveAfter, UsedOutside;
  };
  /// By Region::Key.
  llvm::StringMap<Entry> Entries;
  /// The symbols of globals and functions, by declarationKey.
  llvm::StringMap<std::string> Symbols;
  /// Their plain names, which are much cheaper to find than their keys.
  llvm::StringSet<> SymbolNames;
  /// The declarationKeys of the automatic variables around the host's regions.
  llvm::StringSet<> HostVariables;
};

constexpr llvm::StringLiteral ThisKey = "this";

/// Names a declaration alike in every context.
std::string declarationKey(const clang::NamedDecl *D);

struct ParseError {
  clang::SourceLocation Loc;
  std::string Text;
};

class ModuleLowering {
public:
  ModuleLowering(clang::ASTContext &Context, Module &M, HostInterface &Host,
                 const FrontendOptions &Options,
                 llvm::ArrayRef<ParseError> Errors);

  /// Makes each region a root of the module.
  void lower(llvm::ArrayRef<Region> Regions);

  Location location(clang::SourceLocation Loc);
  /// The first parse error inside F, if there is one.
  const ParseError *errorIn(const clang::FunctionDecl *F) const;
  /// Queues the body of a definition.
  Function *function(const clang::FunctionDecl *F);
  /// The stand-in of device_library.h for a function of the C library.
  const clang::FunctionDecl *libraryFunction(const llvm::Twine &Name);
  /// Makes every function whose address the file takes a possible callee.
  void noteIndirectCall() { CallsIndirectly = true; }

  // LowerTypes.cpp

  /// A reference is a pointer, and a pointer to a function an integer. An array
  /// whose size is not a constant is its first element. A type that the IR has
  /// no form for is a record of bytes.
  const Type *type(clang::QualType T);
  bool isSupported(clang::QualType T);

  /// Where a member or base lies in its record.
  struct Slot {
    /// Absent if it is empty or overlaps another, and has no field of its own.
    std::optional<unsigned> Field;
    uint64_t Offset = 0;
    /// Of a bit-field, within its field, which is an array of bytes.
    unsigned FirstBit = 0;
  };
  Slot slot(const clang::RecordDecl *Record, const clang::Decl *Member);

  // LowerGlobals.cpp

  Global *global(const clang::VarDecl *D);
  Global *global(const clang::FunctionDecl *D);
  Global *global(const clang::StringLiteral *Text);
  /// Null if the IR cannot spell the value.
  const Expr *constant(const clang::APValue &Value, clang::QualType T);
  const Expr *characters(const clang::StringLiteral *Text, const Type *Array);

  clang::ASTContext &Context;
  Module &M;
  HostInterface &Host;
  const FrontendOptions &Options;

private:
  void lowerQueued();
  void addIndirectCallees();
  const Type *convert(clang::QualType T);
  const Type *bytes(const llvm::Twine &Name, uint64_t Size, uint64_t Align);
  Type *declared(const clang::RecordDecl *D);
  const Type *defined(const clang::RecordDecl *D);
  std::string symbol(const clang::NamedDecl *D);
  Global *literal(llvm::StringRef Name, const Expr *Init, bool Constant);
  const Expr *address(const clang::APValue &Value, const Type *Ty);
  const Expr *record(const clang::APValue &Value, clang::QualType T);

  Builder B;
  llvm::ArrayRef<ParseError> Errors;
  clang::ASTNameGenerator Mangler;
  bool CallsIndirectly = false;
  llvm::DenseMap<const clang::Decl *, Function *> Functions;
  std::vector<const clang::FunctionDecl *> QueuedBodies;
  llvm::DenseMap<const void *, Global *> Globals;
  llvm::StringMap<Global *> Strings;
  llvm::DenseMap<const clang::Type *, const Type *> Types;
  llvm::DenseMap<const clang::Decl *, Type *> Records;
  llvm::DenseSet<const clang::Decl *> DefinedRecords;
  std::vector<const clang::RecordDecl *> QueuedRecords;
  llvm::DenseMap<std::pair<const clang::Decl *, const clang::Decl *>, Slot>
      Slots;
};

/// A declaration's name as an identifier of C.
std::string identifier(const clang::NamedDecl *D, llvm::StringRef IfUnnamed);

} // namespace offloadcc

#endif
