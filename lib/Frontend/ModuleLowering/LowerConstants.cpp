// Values that Clang has computed.

#include "ModuleLowering.h"

using namespace llvm;

namespace offloadcc {

const Expr *ModuleLowering::address(const clang::APValue &Value,
                                    const Type *Ty) {
  clang::APValue::LValueBase Base = Value.getLValueBase();
  const Expr *Offset = B.i64(Value.getLValueOffset().getQuantity());
  if (!Base)
    return B.cast(Offset, Ty);
  const auto *D = Base.dyn_cast<const clang::ValueDecl *>();
  const auto *E = Base.dyn_cast<const clang::Expr *>();
  if (const auto *Name = dyn_cast_if_present<clang::PredefinedExpr>(E))
    E = Name->getFunctionName();
  Global *G = nullptr;
  if (const auto *F = dyn_cast_if_present<clang::FunctionDecl>(D)) {
    G = global(F);
  } else if (const auto *V = dyn_cast_if_present<clang::VarDecl>(D)) {
    G = V->hasGlobalStorage() && !V->getTLSKind() ? global(V) : nullptr;
  } else if (const auto *Place =
                 dyn_cast_if_present<clang::UnnamedGlobalConstantDecl>(D)) {
    G = literal("source_location",
                constant(Place->getValue(), Place->getType()),
                /*Constant=*/false);
  } else if (const auto *Text = dyn_cast_if_present<clang::StringLiteral>(E)) {
    G = global(Text);
  } else if (const auto *Compound =
                 dyn_cast_if_present<clang::CompoundLiteralExpr>(E)) {
    clang::Expr::EvalResult Result;
    const Expr *Init =
        Compound->getInitializer()->EvaluateAsRValue(Result, Context)
            ? constant(Result.Val, Compound->getType())
            : nullptr;
    G = Init ? literal("literal", Init, /*Constant=*/false) : nullptr;
  }
  if (!G)
    return nullptr;
  return B.cast(B.offsetBytes(B.addressOf(B.use(G)), Offset, M.Types.byte()),
                Ty);
}

const Expr *ModuleLowering::record(const clang::APValue &Value,
                                   clang::QualType T, Stage Whole,
                                   int64_t Offset) {
  const clang::RecordDecl *D = T->getAsRecordDecl();
  const Type *Ty = type(T);
  std::vector<const Expr *> Members;
  for (const Field &F : Ty->Fields)
    Members.push_back(B.zero(F.Ty));
  DenseMap<unsigned, APInt> BitFields;
  unsigned Last = 0;
  auto Set = [&](const clang::Decl *Member, clang::QualType MemberType,
                 const clang::APValue &Part) {
    Slot At = slot(D, Member);
    const auto *F = dyn_cast<clang::FieldDecl>(Member);
    if (!At.Field) {
      const auto *Class = MemberType->getAsCXXRecordDecl();
      return (Class && Class->isEmpty()) || (F && F->isUnnamedBitField());
    }
    Last = *At.Field;
    if (!F)
      return (Members[Last] =
                  record(Part, MemberType, Whole,
                         Offset + static_cast<int64_t>(At.Offset))) != nullptr;
    if (!F->isBitField())
      return (Members[Last] = constant(Part, MemberType)) != nullptr;
    APInt &Bits = BitFields.try_emplace(Last, 8 * Ty->member(Last)->Size, 0)
                      .first->second;
    if (Part.isInt())
      Bits.insertBits(Part.getInt().extOrTrunc(F->getBitWidthValue()),
                      At.FirstBit);
    return true;
  };

  if (const auto *Class = dyn_cast<clang::CXXRecordDecl>(D)) {
    if (!Whole.Class)
      Whole = {Class};
    if (Class->getNumVBases() != 0)
      return nullptr;
    if (Context.getASTRecordLayout(Class).hasOwnVFPtr())
      Members[0] = tables().table(Whole, Class, Offset).Address;
    for (auto [I, Base] : enumerate(Class->bases()))
      if (!Set(Base.getType()->getAsCXXRecordDecl(), Base.getType(),
               Value.getStructBase(I)))
        return nullptr;
  }
  for (const clang::FieldDecl *F : D->fields()) {
    if (Value.isUnion() && F != Value.getUnionField())
      continue;
    if (!Set(F, F->getType(),
             Value.isUnion() ? Value.getUnionValue()
                             : Value.getStructField(F->getFieldIndex())))
      return nullptr;
  }
  for (auto &[I, Bits] : BitFields) {
    SmallVector<const Expr *> Bytes;
    for (unsigned Bit = 0; Bit < Bits.getBitWidth(); Bit += 8)
      Bytes.push_back(B.integer(M.Types.byte(), Bits.extractBits(8, Bit)));
    Members[I] = B.aggregate(Ty->member(I), Bytes);
  }
  if (Ty->Union && !Members.empty())
    return B.aggregate(Ty, Members[Last], Last);
  return B.aggregate(Ty, Members);
}

const Expr *ModuleLowering::memberPointer(const clang::APValue &Value,
                                          clang::QualType T) {
  const clang::ValueDecl *D = Value.getMemberPointerDecl();
  if (!D)
    return zero(T);
  int64_t Path = Context.getMemberPointerPathAdjustment(Value).getQuantity();
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(D);
  if (!Method)
    return B.i64(static_cast<int64_t>(Context.getFieldOffset(D) / 8) + Path);
  const Expr *Code =
      Method->isVirtual()
          ? B.integer(M.Types.u64(), tables().slotOffset(Method) + 1)
          : addressOfCode(Method);
  return B.aggregate(type(T), {Code, B.i64(Path)});
}

const Expr *ModuleLowering::constant(const clang::APValue &Value,
                                     clang::QualType T) {
  if (!isSupported(T))
    return nullptr;
  T = T.getAtomicUnqualifiedType();
  const Type *Ty = type(T);
  switch (Value.getKind()) {
  case clang::APValue::None:
  case clang::APValue::Indeterminate:
    return B.zero(Ty);
  case clang::APValue::Int:
    return B.integer(Ty, Value.getInt().extOrTrunc(Ty->Bits));
  case clang::APValue::Float:
    return B.real(Ty, Value.getFloat());
  case clang::APValue::ComplexFloat:
    return B.aggregate(Ty,
                       {B.real(Ty->member(0), Value.getComplexFloatReal()),
                        B.real(Ty->member(1), Value.getComplexFloatImag())});
  case clang::APValue::Vector: {
    SmallVector<const Expr *> Elements;
    for (unsigned I = 0; I < Value.getVectorLength(); ++I)
      Elements.push_back(
          constant(Value.getVectorElt(I),
                   T->castAs<clang::VectorType>()->getElementType()));
    return B.aggregate(Ty, B.aggregate(Ty->member(0), Elements));
  }
  case clang::APValue::LValue:
    return address(Value, Ty);
  case clang::APValue::MemberPointer:
    return memberPointer(Value, T);
  case clang::APValue::Struct:
  case clang::APValue::Union:
    return record(Value, T);
  case clang::APValue::Array:
    break;
  default:
    return nullptr;
  }

  clang::QualType Element = Context.getAsArrayType(T)->getElementType();
  std::vector<const Expr *> Elements;
  for (unsigned I = 0; I < Value.getArrayInitializedElts(); ++I)
    Elements.push_back(constant(Value.getArrayInitializedElt(I), Element));
  if (Value.hasArrayFiller()) {
    const Expr *Filler = constant(Value.getArrayFiller(), Element);
    if (!Filler || anyExpr(Filler, [](const Expr *E) {
          return E->Object || !E->Bits.isZero();
        }))
      Elements.resize(Value.getArraySize(), Filler);
  }
  if (!Ty->isArray() || is_contained(Elements, nullptr))
    return nullptr;
  return B.aggregate(Ty, Elements);
}

const Expr *ModuleLowering::constantValue(const clang::VarDecl *D) {
  if (!Context.getLangOpts().CPlusPlus || D->getType()->isReferenceType() ||
      !D->isUsableInConstantExpressions(Context))
    return nullptr;
  const clang::APValue *Value = D->evaluateValue();
  return Value ? constant(*Value, D->getType()) : nullptr;
}

const Expr *ModuleLowering::zero(clang::QualType T) {
  const Type *Ty = type(T);
  if (T->isMemberDataPointerType())
    return B.i64(-1);
  std::vector<const Expr *> Members;
  if (const clang::ArrayType *Array = Context.getAsArrayType(T);
      Array && Ty->isArray()) {
    const Expr *Element = zero(Array->getElementType());
    if (holdsNullMember(Element))
      Members.assign(Ty->Count, Element);
  } else if (const auto *Class = T->getAsCXXRecordDecl();
             Class && Class->hasDefinition() && !Ty->Union) {
    auto Set = [&](const clang::Decl *Member, clang::QualType MemberType) {
      const Expr *Part = zero(MemberType);
      std::optional<unsigned> I = slot(Class, Member).Field;
      if (!I || !holdsNullMember(Part))
        return;
      while (Members.size() <= *I)
        Members.push_back(B.zero(Ty->member(Members.size())));
      Members[*I] = Part;
    };
    for (const clang::CXXBaseSpecifier &Base : Class->bases())
      Set(Base.getType()->getAsCXXRecordDecl(), Base.getType());
    for (const clang::FieldDecl *F : Class->fields())
      Set(F, F->getType());
  }
  return B.aggregate(Ty, Members);
}

} // namespace offloadcc
