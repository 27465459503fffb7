#ifndef OFFLOADCC_LIB_FRONTEND_MODULELOWERING_DUPLICATE_H
#define OFFLOADCC_LIB_FRONTEND_MODULELOWERING_DUPLICATE_H

#include "VirtualTables.h"
#include <map>

namespace offloadcc {

/// One lowering of a function. Most have just one, and are duplicated later, in
/// the IR.
struct Duplicate {
  const clang::FunctionDecl *Source = nullptr;
  /// Of a constructor or destructor.
  Stage In;
  /// If set, it only converts the result to that of the function it overrides.
  const clang::CXXMethodDecl *Overridden = nullptr;
  /// The spaces of its arguments, if an overload that it reaches depends on
  /// them.
  std::string Spaces;
  /// It is the body of a weak function, which the linker may not choose.
  bool Weak = false;
  /// The standard streams that it is given, by parameter. Those arguments are
  /// null, and so is the result if it is such a stream.
  std::map<unsigned, const clang::VarDecl *> Streams;
  /// What its last parameter holds, if it hands that to `vprintf`.
  std::optional<std::string> Format;

  bool isBound() const { return !Streams.empty() || Format; }
  const clang::VarDecl *streamOf(const clang::ValueDecl *D) const;
  auto operator<=>(const Duplicate &) const = default;
};

struct ParseError {
  clang::SourceLocation Loc;
  std::string Text;

  /// Macros count where they are used.
  bool liesIn(clang::SourceRange Range,
              const clang::SourceManager &Sources) const;
};

/// A function's definition, as it was parsed or as it is read again once some
/// of its calls have other types.
struct Definition {
  const clang::FunctionDecl *Function = nullptr;
  const clang::Stmt *Body = nullptr;
  clang::QualType Result;
  llvm::ArrayRef<clang::CXXCtorInitializer *> Initialisers;
  /// The errors of the parse that it comes from, its own or not.
  llvm::ArrayRef<ParseError> Errors;
  /// Some overloads had to be hidden for it to be valid.
  bool Provisional = false;

  static Definition of(const clang::FunctionDecl *F,
                       llvm::ArrayRef<ParseError> Errors);
  /// The first error in a range that lies in no nested function.
  const ParseError *errorIn(clang::SourceRange Range) const;
};

} // namespace offloadcc

#endif
