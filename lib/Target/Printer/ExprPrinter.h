#ifndef OFFLOADCC_LIB_TARGET_PRINTER_EXPRPRINTER_H
#define OFFLOADCC_LIB_TARGET_PRINTER_EXPRPRINTER_H

#include "TypePrinter.h"

namespace offloadcc {

class ExprPrinter {
public:
  ExprPrinter(const Dialect &D, TypePrinter &Types) : D(D), Types(Types) {}

  /// Fit to stand as an argument, or on the right of an assignment.
  std::string value(const Expr *E) { return print(E).Text; }
  /// The same, without the casts that C makes implicitly.
  std::string converted(const Expr *E) { return implicit(E).Text; }
  std::string list(llvm::ArrayRef<const Expr *> Values);
  /// What follows the `=` of a declaration.
  std::string initialiser(const Expr *E);
  /// With `+=`, `++` and their kin where they fit.
  std::string assignment(const Expr *Place, const Expr *Value);

  /// The names of variables, globals and functions.
  llvm::DenseMap<const void *, std::string> Spellings;
  /// Declarations of the library functions that were called.
  std::map<std::string, std::string> Prototypes;
  bool Wraps = false;

private:
  /// From the loosest to the tightest, as in the grammar of C.
  enum Precedence : uint8_t {
    Conditional,
    LogicalOr,
    LogicalAnd,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Unary,
    Postfix,
  };
  struct Printed {
    std::string Text;
    Precedence Binds;
    std::string within(Precedence Needed) const {
      return Binds >= Needed ? Text : "(" + Text + ")";
    }
  };
  static std::pair<llvm::StringRef, Precedence> operatorOf(Op K);

  Printed print(const Expr *E);
  Printed implicit(const Expr *E);
  Printed castTo(const Type *T, const Printed &Value);
  Printed integer(const Expr *E);
  Printed real(const Expr *E);
  Printed unusualNaN(const Expr *E);
  std::string argument(const Expr *E);
  Printed place(const Expr *E);
  Printed addressOf(const Expr *E);
  Printed cast(const Expr *E);
  Printed binary(const Expr *E);
  Printed atomic(const Expr *E);
  Printed libraryCall(const Expr *E, llvm::StringRef Name);
  bool wraps(const Expr *E) const;

  const Dialect &D;
  TypePrinter &Types;
};

} // namespace offloadcc

#endif
