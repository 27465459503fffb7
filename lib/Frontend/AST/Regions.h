// Finding kernels, blocks and maps in the AST.

#ifndef OFFLOADCC_LIB_FRONTEND_AST_REGIONS_H
#define OFFLOADCC_LIB_FRONTEND_AST_REGIONS_H

#include "StableNames.h"
#include <optional>

namespace clang {
class OMPExecutableDirective;
} // namespace clang

namespace offloadcc {

/// A block or a map, in the shape that language.h and the block syntax give it.
struct Marked {
  clang::Stmt *Whole;
  const clang::Stmt *Body;
  const clang::CompoundStmt *List = nullptr; ///< Of a block.
  const clang::CompoundStmt *Domain = nullptr;
  const clang::Expr *Count = nullptr; ///< Of a map.
  const clang::VarDecl *Index = nullptr;

  /// Of an offer, as in "'std::sort'". That is an OpenMP construct or the `if`
  /// of `__offloadcc_offer`, which the host can also run itself.
  std::string Offer;

  bool isMap() const { return Count; }
  bool isOffer() const { return !Offer.empty(); }
  /// Finds blocks and maps.
  static std::optional<Marked> match(const clang::Stmt *S);
  static std::optional<Marked> matchOffer(const clang::Stmt *S);
};

/// Where the host hands over to the device: a kernel, or a block or map that
/// lies in no other.
struct Region {
  clang::FunctionDecl *Function;
  /// Absent for a kernel, which is the whole function.
  std::optional<Marked> Statement;
  /// The same in every context.
  std::string Key;
  /// Of an asynchronous block: the statement that gives its handle.
  clang::Stmt **Handle = nullptr;
  /// That statement, in a block that is blocking since nothing uses its handle.
  clang::Stmt **UnusedHandle = nullptr;
  bool Suspended = false;
  /// Of an offer: what holds it, and where the user has asked for it.
  clang::Stmt **Slot = nullptr;
  clang::SourceLocation Asked;
};

/// An OpenMP construct of the host's that is no region.
struct LeftConstruct {
  const clang::OMPExecutableDirective *Directive;
  const clang::FunctionDecl *Function;
  std::string Why;
  clang::SourceLocation Cause;
};

/// The items of a block's list, with packs expanded and without `this`.
std::vector<const clang::Expr *> itemsOf(const clang::CompoundStmt *List);
/// What an item of a block's list names, if it is a variable that can be
/// copied.
const clang::VarDecl *listedVariable(const clang::Expr *Item);

bool isAnnotated(const clang::Decl *D, llvm::StringRef Annotation);
bool isKernel(const clang::FunctionDecl *F);

/// Also reports jumps across the edge of a block or map. If there are regions,
/// it numbers the lambdas. `Left` is null unless OpenMP constructs are taken.
std::vector<Region> findRegions(clang::ASTContext &Context,
                                LambdaNumbers &Lambdas,
                                std::vector<LeftConstruct> *Left);

/// The function that declares D, also from inside an OpenMP construct. Null for
/// a global or a member.
const clang::FunctionDecl *functionAround(const clang::Decl *D);

/// Whether this very declaration has a body, which has been parsed.
bool hasOwnBody(const clang::FunctionDecl *F);
/// Visits each function with a body, template instances and lambdas included.
void forEachFunction(clang::ASTContext &Context,
                     llvm::function_ref<void(clang::FunctionDecl *)> F);

/// Visits S and all below it, but not the bodies of lambdas.
void forEachNode(const clang::Stmt *S,
                 llvm::function_ref<void(const clang::Stmt *)> F);
/// Whether F holds for one of those. S may be null.
bool anyNode(const clang::Stmt *S,
             llvm::function_ref<bool(const clang::Stmt *)> F);

} // namespace offloadcc

#endif
