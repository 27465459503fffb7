#include "offloadcc/IR/Type.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace offloadcc {

std::string shortName(const Type *Scalar) {
  if (Scalar->isVoid() || Scalar->isBool())
    return Scalar->isVoid() ? "void" : "bool";
  return (Scalar->isFloat() ? "f"
          : Scalar->Signed  ? "i"
                            : "u") +
         std::to_string(Scalar->Bits);
}

StringRef spaceName(Space S) {
  static constexpr StringLiteral Names[] = {
      "unknown", "local", "outer", "constant", "shared", "host", "tagged"};
  return Names[static_cast<unsigned>(S)];
}

StringRef shapeName(Shape::Kind K) {
  static constexpr StringLiteral Names[] = {"unknown", "invariant", "uniform",
                                            "linear", "varying"};
  return Names[K];
}

const Type *TypeTable::intern(Type T) {
  Key Id{T.K, T.Bits, T.Signed, T.In, T.Lanes, T.Element, T.Count};
  if (auto It = Interned.find(Id); It != Interned.end())
    return It->second;
  Type &New = Storage.emplace_back(T);
  Interned[Id] = &New;
  T.In = Space::Unknown;
  T.Lanes = {};
  if (T.Element)
    T.Element = T.Element->Plain;
  New.Plain = intern(T);
  return &New;
}

static Type scalar(Type::Kind K, unsigned Bits) {
  Type T;
  T.K = K;
  T.Bits = Bits;
  T.Size = T.Align = PowerOf2Ceil(divideCeil(Bits, 8));
  return T;
}

const Type *TypeTable::boolType() { return intern(scalar(Type::Bool, 1)); }

const Type *TypeTable::intType(unsigned Bits, bool Signed) {
  Type T = scalar(Type::Int, Bits);
  T.Signed = Signed;
  return intern(T);
}

const Type *TypeTable::floatType(unsigned Bits) {
  return intern(scalar(Type::Float, Bits));
}

const Type *TypeTable::pointer(const Type *Element, Space In, Shape Lanes) {
  Type T = scalar(Type::Pointer, 64);
  bool Qualifies = In == Space::Private || In == Space::Shared;
  T.Element = Qualifies ? Element : Element->Plain;
  T.In = In;
  T.Lanes = Lanes;
  T.HasPointers = true;
  return intern(T);
}

static Type sequence(Type::Kind K, const Type *Element, uint64_t Count) {
  Type T;
  T.K = K;
  T.Element = Element;
  T.Count = Count;
  T.Size = Element->Size * Count;
  T.Align = K == Type::Vector ? T.Size : Element->Align;
  T.HasPointers = Element->HasPointers;
  return T;
}

const Type *TypeTable::array(const Type *Element, uint64_t Count) {
  return intern(sequence(Type::Array, Element, Count));
}

const Type *TypeTable::vector(const Type *Element, uint64_t Count) {
  return intern(sequence(Type::Vector, Element, Count));
}

const Type *TypeTable::withShape(const Type *Scalar, Shape Lanes) {
  if (Scalar->Lanes == Lanes || Scalar->isVoid())
    return Scalar;
  Type T = *Scalar;
  T.Lanes = Lanes;
  return intern(T);
}

Type *TypeTable::declareRecord(StringRef Name) {
  Type &T = Storage.emplace_back();
  T.K = Type::Record;
  T.Name = Name;
  T.Plain = &T;
  return &T;
}

void TypeTable::defineRecord(Type *Record, std::vector<Field> Fields,
                             uint64_t Size, uint64_t Align) {
  Record->HasPointers =
      any_of(Fields, [](const Field &F) { return F.Ty->HasPointers; });
  Record->Fields = std::move(Fields);
  Record->Size = Size;
  Record->Align = Align;
}

Type *TypeTable::naturalRecord(StringRef Name, std::vector<Field> Fields) {
  uint64_t Size = 0, Align = 1;
  for (Field &F : Fields) {
    F.Offset = alignTo(Size, F.Ty->Align);
    Size = F.Offset + F.Ty->Size;
    Align = std::max(Align, F.Ty->Align);
  }
  Type *Record = declareRecord(Name);
  defineRecord(Record, std::move(Fields), alignTo(Size, Align), Align);
  return Record;
}

const Type *TypeTable::variant(const Type *Record,
                               ArrayRef<const Type *> Fields) {
  const Type *Plain = Record->Plain;
  if (llvm::equal(Plain->Fields, Fields,
                  [](const Field &F, const Type *T) { return F.Ty == T; }))
    return Plain;
  std::vector<const Type *> Id(Fields);
  Id.push_back(Plain);
  const Type *&Found = Variants[Id];
  if (!Found) {
    Type &New = Storage.emplace_back(*Plain);
    for (auto [F, T] : zip(New.Fields, Fields))
      F.Ty = T;
    Found = &New;
  }
  return Found;
}

const Type *TypeTable::withMember(const Type *Aggregate, uint64_t I,
                                  const Type *Member) {
  if (Aggregate->member(I) == Member)
    return Aggregate;
  if (Aggregate->isArray())
    return array(Member, Aggregate->Count);
  SmallVector<const Type *> Fields;
  for (const Field &F : Aggregate->Fields)
    Fields.push_back(F.Ty);
  Fields[I] = Member;
  return variant(Aggregate, Fields);
}

const Type *TypeTable::zipScalars(
    const Type *A, const Type *B,
    function_ref<const Type *(const Type *, const Type *)> F) {
  if (A->isArray())
    return array(zipScalars(A->Element, B->Element, F), A->Count);
  if (!A->isRecord())
    return F(A, B);
  SmallVector<const Type *> Fields;
  for (auto [InA, InB] : zip(A->Fields, B->Fields))
    Fields.push_back(zipScalars(InA.Ty, InB.Ty, F));
  return variant(A, Fields);
}

const Type *TypeTable::mapScalars(const Type *T,
                                  function_ref<const Type *(const Type *)> F) {
  return zipScalars(T, T, [&](const Type *A, const Type *) { return F(A); });
}

const Type *TypeTable::withAddresses(const Type *T, Space S) {
  if (!T->HasPointers)
    return T;
  return mapScalars(T, [&](const Type *Scalar) {
    return Scalar->isPointer() ? pointer(Scalar->Element, S) : Scalar;
  });
}

const Type *TypeTable::pointee(const Type *Pointer) {
  switch (Pointer->In) {
  case Space::Outer:
  case Space::Constant:
  case Space::Host:
    return withAddresses(Pointer->Element, Space::Host);
  case Space::Tagged:
    return withAddresses(Pointer->Element, Space::Tagged);
  default:
    return Pointer->Element;
  }
}

} // namespace offloadcc
