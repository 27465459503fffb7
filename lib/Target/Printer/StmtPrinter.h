#ifndef OFFLOADCC_LIB_TARGET_PRINTER_STMTPRINTER_H
#define OFFLOADCC_LIB_TARGET_PRINTER_STMTPRINTER_H

#include "ExprPrinter.h"
#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// Prints the body of one function.
class StmtPrinter {
public:
  StmtPrinter(const Dialect &D, Names &Scope, TypePrinter &Types,
              ExprPrinter &Exprs, const Function &F, std::string &Out)
      : D(D), Scope(Scope), Types(Types), Exprs(Exprs), F(F), Out(Out),
        LabelNames(D) {}

  /// Names the variable, and returns its declaration.
  std::string declaration(const Variable &V);
  /// In braces, with no line break after the last.
  void braced(Statements Body);
  /// Says where the next line comes from, if the dialect asks for that.
  void markLine();

private:
  void line(const llvm::Twine &Text);
  void indent();
  void statements(Statements Body);
  void stmt(const Stmt &S);
  std::string simple(const Stmt &S);
  std::string label(llvm::StringRef Name);
  void conditional(const Stmt &S);
  void loop(const Stmt &S, const Stmt *Init);
  void selection(const Stmt &S);
  void directive(const Stmt &S);
  void print(const Stmt &S);
  void launch(const Stmt &S);

  const Dialect &D;
  Names &Scope;
  TypePrinter &Types;
  ExprPrinter &Exprs;
  const Function &F;
  std::string &Out;
  unsigned Depth = 0;
  Location At = F.Loc;
  Names LabelNames;
  llvm::StringMap<std::string> Labels;
  /// Where `continue` goes, if the step is not in the loop's head.
  std::string StepLabel;
};

} // namespace offloadcc

#endif
