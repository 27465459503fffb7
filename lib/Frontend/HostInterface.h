#ifndef OFFLOADCC_LIB_FRONTEND_HOSTINTERFACE_H
#define OFFLOADCC_LIB_FRONTEND_HOSTINTERFACE_H

#include "AST/Excerpts.h"
#include "offloadcc/IR/IR.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace offloadcc {

/// A function that the host is to compile for device code. It does one of three
/// things.
struct Thunk {
  /// It calls a function, with variadic arguments of these types.
  const clang::FunctionDecl *Callee = nullptr;
  std::vector<clang::QualType> Variadic;
  /// That function gives only the type. A last argument is the address of the
  /// code, or that of a virtual table which has it at this offset.
  bool IsIndirect = false;
  std::optional<uint64_t> InTable;
  /// It runs a statement of that function, and gives zero or the number of the
  /// exit taken.
  const clang::FunctionDecl *Around = nullptr;
  Excerpt Part;
  /// That statement throws. The runtime calls it, with its variables in slots.
  bool Throws = false;
  /// It initialises a static local.
  const clang::VarDecl *Static = nullptr;

  std::string Symbol;
  /// Otherwise it is the callers that the host must compile.
  bool IsCallable = true;
  /// Another file may have IR for the callee, and the host no code.
  bool IsOptional = false;
};

/// What the host and all contexts must agree on.
struct HostInterface {
  /// Makes this file's symbols differ from those of any other.
  std::string UnitId;
  LambdaNumbers Lambdas;

  struct Entry {
    std::string Symbol;
    /// What the host passes the address of, by declarationKey. A kernel passes
    /// its parameters and then its result, and lists nothing here.
    std::vector<std::string> Arguments;
    /// What holds of the host's variables in any context so far, by
    /// declarationKey. The host's context, whose code runs around the block, is
    /// read first.
    llvm::StringSet<> Exposed, Written, LiveBefore, LiveAfter, UsedOutside;
    /// The types of the captured variables, in the host's context.
    llvm::StringMap<std::string> Types;
  };
  /// By Region::Key.
  llvm::StringMap<Entry> Entries;
  /// The symbols of globals and functions, by declarationKey.
  llvm::StringMap<std::string> Symbols;
  /// Their plain names, which are much cheaper to find than their keys.
  llvm::StringSet<> SymbolNames;
  /// The symbols that the library takes from the host's own parse. They are
  /// found by declaration, so that the AST need not change.
  llvm::MapVector<const clang::Decl *, std::string> ForLibrary;
  /// Lambdas are numbered, without which declarationKeys may repeat.
  bool HasUniqueKeys = false;
  /// No object is made, so device code cannot count on its data.
  bool HasNoObject = false;
  /// Lowering a library has crashed.
  bool LostLibrary = false;
  /// The declarationKeys of the automatic variables around the host's regions.
  llvm::StringSet<> HostVariables;
  /// By declarationKey, the types of globals that are deduced, in the host's
  /// context.
  llvm::StringMap<std::string> DeducedTypes;

  /// A virtual table or function that is emitted only where it is used. Device
  /// code needs an address for it even if the host turns out to have none.
  struct OnDemand {
    /// The symbol to use if the host's is missing or private.
    std::string Own;
    uint64_t Size = 0;
    /// Another file defines it if this one does not.
    bool Elsewhere = false;
    /// An entry of this file uses it, and not only the library.
    bool OfEntries = false;
    std::vector<Global *> Users;
    /// The function in the host's own parse, which host code may call back.
    const clang::FunctionDecl *Code = nullptr;
  };
  /// By the host's symbol.
  std::map<std::string, OnDemand> Addresses;
  /// By a key that is alike in every context. Only the host's parse adds any.
  std::map<std::string, Thunk> Thunks;
  unsigned LastThunk = 0;
};

constexpr llvm::StringLiteral ThisKey = "this";

} // namespace offloadcc

#endif
