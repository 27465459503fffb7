#include "FunctionLowering.h"

using namespace llvm;

namespace offloadcc {

const Expr *FunctionLowering::variadicArguments(Builder::Exprs Arguments) {
  const Type *Untyped = Types.pointer(Types.voidType());
  if (Arguments.empty())
    return B.zero(Untyped);
  std::vector<Field> Fields;
  uint64_t Size = 0;
  for (const Expr *Argument : Arguments) {
    Fields.push_back({"argument", Argument->Ty, Size});
    Size += alignTo(Argument->Ty->Size, VariadicSlotSize);
  }
  Type *Record = Types.declareRecord("arguments");
  TypeTable::defineRecord(Record, std::move(Fields), Size, VariadicSlotSize);
  return B.cast(
      B.addressOf(B.hold("arguments", B.aggregate(Record, Arguments))),
      Untyped);
}

/// The first pointer in a `va_list` says where the next argument lies.
const Expr *FunctionLowering::variadicCursor(const clang::Expr *List) {
  const Expr *Place = stable({B.deref(operand(List))}).Place;
  if (!Place->Ty->isRecord())
    return Place;
  auto Found =
      find_if(Place->Ty->Fields, [](auto &F) { return F.Ty->isPointer(); });
  assert(Found != Place->Ty->Fields.end() && "a va_list holds a pointer");
  return B.field(Place, Found - Place->Ty->Fields.begin());
}

const Expr *FunctionLowering::nextVariadic(const clang::Expr *List,
                                           const Type *Ty) {
  const Expr *Cursor = variadicCursor(List);
  const Expr *Next = B.hold("next", B.deref(B.cast(Cursor, Types.pointer(Ty))));
  auto Size = static_cast<int64_t>(alignTo(Next->Ty->Size, VariadicSlotSize));
  B.assign(Cursor, B.offsetBytes(Cursor, B.i64(Size), Cursor->Ty->Element));
  return Next;
}

} // namespace offloadcc
