#ifndef OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_PRIVATES_H
#define OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_PRIVATES_H

#include "../AST/Constructs.h"
#include "FunctionLowering.h"

namespace offloadcc {

/// Lets other places stand for variables, until the end of a construct.
class FunctionLowering::Privates {
public:
  explicit Privates(FunctionLowering &In) : In(In) {}
  Privates(const Privates &) = delete;
  Privates &operator=(const Privates &) = delete;
  ~Privates() {
    for (auto [D, Place] : llvm::reverse(Earlier))
      if (Place)
        In.Places[D] = Place;
      else
        In.Places.erase(D);
  }

  void bind(const clang::VarDecl *D, const Expr *Place) {
    Earlier.emplace_back(D, In.Places.lookup(D));
    In.Places[D] =
        D->getType()->isReferenceType() ? In.B.addressOf(Place) : Place;
  }
  /// `Copy` is the variable that Clang has made for a clause.
  void declare(const clang::VarDecl *D, const clang::Expr *Copy) {
    In.variable(variableNamedBy(Copy));
    bind(D, In.Places.at(variableNamedBy(Copy)));
  }
  /// A new variable of the same name. Value may be null.
  const Expr *hold(const clang::VarDecl *D, const Expr *Value) {
    Variable *V = In.B.variable(identifier(D),
                                In.type(D->getType().getNonReferenceType()));
    In.B.declare(V, Value ? In.B.cast(Value, V->Ty) : nullptr);
    bind(D, In.B.use(V));
    return In.B.use(V);
  }

private:
  FunctionLowering &In;
  llvm::SmallVector<std::pair<const clang::VarDecl *, const Expr *>> Earlier;
};

} // namespace offloadcc

#endif
