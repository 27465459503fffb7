#include "Sharing.h"

using namespace llvm;

namespace offloadcc {

static std::string subscript(const Expr *I) {
  return "[" + (I->asInt() ? std::to_string(*I->asInt()) : nameOf(I)) + "]";
}

/// The name of what a pointer points to, where a member of it is named next.
static std::string nameBehind(const Expr *Pointer) {
  if (Pointer->K == Op::AddressOf)
    return nameOf(Pointer->operand(0));
  if (Pointer->K == Op::Offset)
    return nameBehind(Pointer->operand(0)) + subscript(Pointer->operand(1));
  return nameOf(Pointer);
}

std::string nameOf(const Expr *Place) {
  if (Place->Var || Place->Object)
    return Place->Var ? Place->Var->Name : Place->Object->Name;
  if (Place->K == Op::Math)
    return (Place->Name + "(" + nameOf(Place->operand(0)) + ")").str();
  if (Place->K == Op::Cast || Place->K == Op::Offset)
    return nameOf(Place->operand(0));
  if (Place->K == Op::Select && Place->Ty->isPointer()) {
    std::string Then = nameOf(Place->operand(1)),
                Else = nameOf(Place->operand(2));
    return Then == Else ? Then : Then + " or " + Else;
  }
  if (Place->K == Op::Deref || Place->K == Op::AddressOf)
    return nameBehind(Place->K == Op::Deref ? Place->operand(0) : Place);
  if (Place->K == Op::Index)
    return nameOf(Place->operand(0)) + subscript(Place->operand(1));
  if (Place->K != Op::Field)
    return "...";
  const Type *Record = Place->operand(0)->Ty;
  std::string Whole = nameOf(Place->operand(0));
  const Field &Member = Record->Fields[Place->Member];
  if (Member.Implicit)
    return Whole;
  return Whole == "this" || Record->Closure ? Member.Name
                                            : Whole + "." + Member.Name;
}

} // namespace offloadcc
