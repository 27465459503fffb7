// Overloads by space. A choice depends on spaces, which are inferred from the
// IR, which depends on the choices. So a file with `__offload` functions is
// lowered in rounds. Each round marks the calls, infers their arguments'
// spaces, and leaves them for the next, until a round learns nothing new.

#ifndef OFFLOADCC_LIB_FRONTEND_OVERLOADS_OVERLOADS_H
#define OFFLOADCC_LIB_FRONTEND_OVERLOADS_OVERLOADS_H

#include "Reanalysis.h"

namespace offloadcc {

/// A call within one duplicate: its place, its callee, and how many such calls
/// were lowered before it.
using Site = std::tuple<clang::SourceLocation, const clang::Decl *, unsigned>;

/// For each argument, a letter for each pointer in it and behind its local
/// pointers.
using ArgumentSpaces = std::vector<std::string>;
enum SpaceLetter : char { Null = 'n', Local = 'l', Outer = 'o', Either = 'e' };

class Overloads {
public:
  Overloads(const Reading &How, std::vector<ParseError> &Errors)
      : Again(How, Errors), Errors(Errors) {}

  /// Calls `Lower` once for each round, and then for the result.
  void settle(Module &M, llvm::function_ref<void()> Lower);
  /// The IR being made serves only to infer spaces.
  bool isProbing() const { return Probing; }
  /// Where the rounds did not come to an end, if they did not.
  clang::SourceLocation unsettled() const { return LastChange; }

  Definition definition(const Duplicate &D);
  /// Has later rounds read a call with this type, unless it has it by itself.
  void noteType(const Duplicate &In, clang::SourceRange Call, clang::QualType T,
                bool HasIt);

  /// Null until a round has found them, and if they do not matter.
  const ArgumentSpaces *spacesAt(const Duplicate &In, Site Where) const;
  /// What a call holds in Expr::Member to have its spaces found.
  uint64_t number(const Duplicate &In, Site Where);

  /// Whether a type trait may have taken the type of F's result for granted.
  bool isAskedByTrait(const clang::FunctionDecl *F);

  const clang::Expr *
  reselect(const clang::Expr *Call, const clang::FunctionDecl *In,
           const std::vector<const clang::FunctionDecl *> &Hidden);

private:
  void learn(Module &M);

  using Place = std::pair<Duplicate, Site>;
  Reanalysis Again;
  const std::vector<ParseError> &Errors;
  /// Copies of the errors, which definitions refer to.
  std::deque<std::vector<ParseError>> Snapshots;
  std::map<Duplicate, CallTypes> Types;
  std::map<Place, ArgumentSpaces> Spaces;
  std::vector<Place> Numbered;
  std::map<
      std::pair<const clang::Expr *, std::vector<const clang::FunctionDecl *>>,
      const clang::Expr *>
      Reselected;
  std::optional<llvm::DenseSet<const clang::FunctionDecl *>> Asked;
  bool Probing = false;
  clang::SourceLocation LastChange;
};

} // namespace offloadcc

#endif
