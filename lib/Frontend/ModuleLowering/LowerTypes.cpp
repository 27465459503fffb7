#include "../AST/HostVariables.h"
#include "ModuleLowering.h"

using namespace llvm;

namespace offloadcc {

static bool isUsualFloat(const clang::ASTContext &Context, clang::QualType T) {
  const fltSemantics *Format = &Context.getFloatTypeSemantics(T);
  return is_contained({&APFloat::IEEEsingle(), &APFloat::IEEEdouble(),
                       &APFloat::x87DoubleExtended()},
                      Format);
}

/// Whether it has more levels of pointers and arrays than the IR's text takes.
static bool isTooDeep(clang::QualType T) {
  constexpr unsigned MaxLevels = 4000;
  unsigned Levels = 0;
  for (; T->isPointerType() || T->isArrayType(); ++Levels)
    T = innerType(T);
  return Levels > MaxLevels;
}

bool ModuleLowering::isSupported(clang::QualType T) {
  if (isTooDeep(T.getNonReferenceType()))
    return false;
  T = Context.getBaseElementType(T.getNonReferenceType());
  if (const auto *Atomic = T->getAs<clang::AtomicType>())
    return isSupported(Atomic->getValueType()) &&
           Context.getTypeSize(T) ==
               Context.getTypeSize(Atomic->getValueType());
  if (const auto *Complex = T->getAs<clang::ComplexType>())
    return Complex->getElementType()->isRealFloatingType() &&
           isUsualFloat(Context, Complex->getElementType());
  if (const auto *Vector = T->getAs<clang::VectorType>()) {
    clang::QualType Element = Vector->getElementType();
    return Vector->getVectorKind() == clang::VectorKind::Generic &&
           !Element->isBooleanType() &&
           isPowerOf2_32(Vector->getNumElements()) && isSupported(Element) &&
           Context.getTypeSize(Element) <= 64;
  }
  if (T->isRealFloatingType())
    return T->isFloat16Type() || T->isHalfType() || isUsualFloat(Context, T);
  return T->isVoidType() || T->isPointerType() || T->isNullPtrType() ||
         T->isRecordType() || T->isFunctionType() || T->isMemberPointerType() ||
         (T->isIntegralOrEnumerationType() && !T->isBitIntType());
}

/// A record of bytes, for a type that the IR has no form for.
static const Type *opaque(TypeTable &Types, clang::TypeInfoChars Info) {
  uint64_t Size = Info.Width.getQuantity();
  Type *Record = Types.declareRecord("opaque");
  Record->Nameless = true;
  std::vector<Field> Fields;
  if (Size != 0)
    Fields.push_back({"bytes", Types.array(Types.byte(), Size), 0});
  TypeTable::defineRecord(Record, std::move(Fields), Size,
                          std::max<uint64_t>(Info.Align.getQuantity(), 1));
  return Record;
}

/// Spells out what a type consists of.
static void addForm(clang::QualType T, std::string &Form,
                    DenseSet<const clang::Decl *> &Seen) {
  T = T.getCanonicalType();
  Form += T.getAsString() + ";";
  if (T->isArrayType() || T->isPointerOrReferenceType())
    return addForm(innerType(T), Form, Seen);
  const auto *Class = T->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || !Seen.insert(Class).second)
    return;
  Form += std::to_string(Class->getLocation().getRawEncoding()) + "{";
  for (const clang::CXXBaseSpecifier &Base : Class->bases())
    addForm(Base.getType(), Form, Seen);
  for (const clang::FieldDecl *F : Class->fields())
    addForm(F->getType(), Form, Seen);
  Form += "}";
}

Type *ModuleLowering::declared(const clang::RecordDecl *D) {
  Type *&Record = Records[D->getCanonicalDecl()];
  if (Record)
    return Record;
  std::string Form;
  DenseSet<const clang::Decl *> Seen;
  if (Choices)
    addForm(Context.getCanonicalTagType(D), Form, Seen);
  Record = RecordsByForm.lookup(Form);
  if (!Record) {
    const clang::NamedDecl *Typedef = D->getTypedefNameForAnonDecl();
    Record = M.Types.declareRecord(identifier(
        Typedef ? Typedef : D, D->isLambda() ? "lambda" : "unnamed"));
    Record->Union = D->isUnion();
    Record->Closure = D->isLambda();
    Record->Nameless = !Typedef && !D->getIdentifier();
  }
  if (Choices)
    RecordsByForm[Form] = Record;
  QueuedRecords.push_back(D);
  return Record;
}

/// Whether it is the part of a `std::vector` that holds its pointers. Another
/// allocator than the standard's may take memory from a variable.
static bool ownsElements(const clang::RecordDecl *D) {
  const auto *Base =
      dyn_cast<clang::ClassTemplateSpecializationDecl>(D->getParent());
  if (!Base || !Base->isInStdNamespace() || Base->getName() != "_Vector_base")
    return false;
  const auto *Allocator =
      Base->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
  return Allocator && Allocator->isInStdNamespace();
}

namespace {
struct Member {
  const clang::Decl *D;
  std::string Name;
  const Type *Ty; ///< Null for a bit-field.
  uint64_t FirstBit, Bits;
  bool Implicit = true, Owns = false, Separate = false;
};
} // namespace

/// The fields that hold these members. Whatever overlaps its neighbour, as a
/// base does whose tail padding is reused, is held as bytes.
static std::vector<Field>
layOut(TypeTable &Types, ArrayRef<Member> Members, bool Union, uint64_t Size,
       function_ref<void(const Member &, ModuleLowering::Slot)> Note) {
  std::vector<Field> Fields;
  bool InBitFields = false;
  for (auto [I, Each] : enumerate(Members)) {
    uint64_t Offset = Each.FirstBit / 8;
    uint64_t End = divideCeil(Each.FirstBit + Each.Bits, 8);
    ModuleLowering::Slot Slot{std::nullopt, Offset};
    if (Each.Bits != 0 && !Each.Ty) {
      if (Union || !InBitFields)
        Fields.push_back(
            {Each.Name + "_bits", nullptr, Offset, /*BitFields=*/true});
      Field &Storage = Fields.back();
      Storage.Ty = Types.array(Types.byte(), End - Storage.Offset);
      Slot.Field = Fields.size() - 1;
      Slot.FirstBit = Each.FirstBit - 8 * Storage.Offset;
    } else if (Each.Bits != 0) {
      const Member *Next = std::find_if(Members.begin() + I + 1, Members.end(),
                                        [](const Member &N) { return N.Bits; });
      uint64_t Limit =
          Union || Next == Members.end() ? Size : Next->FirstBit / 8;
      if (End <= Limit) {
        Slot.Field = Fields.size();
        Fields.push_back({Each.Name, Each.Ty, Offset, /*BitFields=*/false,
                          Each.Implicit, Each.Owns, Each.Separate});
      } else if (Limit > Offset) {
        Fields.push_back(
            {Each.Name, Types.array(Types.byte(), Limit - Offset), Offset});
      }
    }
    if (Each.Bits != 0)
      InBitFields = !Each.Ty;
    Note(Each, Slot);
  }
  return Fields;
}

/// A closure's fields are named after what they capture.
static std::string fieldName(const clang::FieldDecl *F) {
  const auto *Class = dyn_cast<clang::CXXRecordDecl>(F->getParent());
  if (!Class || !Class->isLambda() ||
      F->getFieldIndex() >= Class->capture_size())
    return identifier(F, "member");
  const clang::LambdaCapture *Capture = Class->getCapture(F->getFieldIndex());
  return Capture->capturesVariable()
             ? identifier(Capture->getCapturedVar(), "member")
             : "this";
}

const Type *ModuleLowering::defined(const clang::RecordDecl *D) {
  Type *Record = declared(D);
  const clang::Decl *Key = D->getCanonicalDecl();
  D = D->getDefinition();
  if (!D || D->isInvalidDecl() || !DefinedRecords.insert(Key).second)
    return Record;
  const clang::ASTRecordLayout &Layout = Context.getASTRecordLayout(D);
  std::vector<Member> Members;
  if (const auto *Class = dyn_cast<clang::CXXRecordDecl>(D)) {
    if (Layout.hasOwnVFPtr())
      Members.push_back({nullptr, "vtable", M.Types.u64(), 0, 64});
    // A virtual base lies elsewhere when the class is itself a base, so it is
    // reached by its address and counts as padding.
    for (const clang::CXXBaseSpecifier &Specifier : Class->bases()) {
      if (Specifier.isVirtual())
        continue;

      const clang::CXXRecordDecl *Base =
          Specifier.getType()->getAsCXXRecordDecl();
      const Type *Ty = defined(Base);
      clang::CharUnits Offset = Layout.getBaseClassOffset(Base);
      Members.push_back({Base->getCanonicalDecl(), "base_" + Ty->Name, Ty,
                         static_cast<uint64_t>(Context.toBits(Offset)),
                         Base->isEmpty() ? 0 : 8 * Ty->Size});
    }
  }
  for (const clang::FieldDecl *F : D->fields()) {
    Member New{F, fieldName(F), nullptr,
               Layout.getFieldOffset(F->getFieldIndex()), 0};
    New.Implicit =
        !D->isLambda() && F->isReserved(Context.getLangOpts()) !=
                              clang::ReservedIdentifierStatus::NotReserved;
    New.Owns = ownsElements(D) && F->getType()->isPointerType();
    const clang::TypedefNameDecl *Name = D->getTypedefNameForAnonDecl();
    New.Separate = Name && isAnnotated(Name, "offloadcc.separate_arrays") &&
                   F->getType()->isPointerType();
    if (F->isBitField()) {
      New.Bits = F->isUnnamedBitField() ? 0 : F->getBitWidthValue();
    } else {
      New.Ty = convert(F->getType());
      if (!F->getType()->isIncompleteArrayType() && !F->isZeroSize(Context))
        New.Bits = Context.getTypeSize(F->getType()) ? 8 * New.Ty->Size : 0;
    }
    Members.push_back(New);
  }
  if (!D->isUnion())
    sort(Members, [](const Member &A, const Member &Other) {
      return std::pair(A.FirstBit, A.Bits) <
             std::pair(Other.FirstBit, Other.Bits);
    });
  uint64_t Size = Layout.getSize().getQuantity();
  std::vector<Field> Fields =
      layOut(M.Types, Members, D->isUnion(), Size,
             [&](const Member &Each, Slot At) { Slots[{Key, Each.D}] = At; });
  TypeTable::defineRecord(Record, std::move(Fields), Size,
                          Layout.getAlignment().getQuantity());
  return Record;
}

/// Whether laying T out needs the type `Wanted`.
static bool layoutNeeds(clang::QualType T, const clang::Type *Wanted,
                        DenseSet<const clang::Type *> &Seen) {
  const clang::Type *Key = T.getCanonicalType()->getBaseElementTypeUnsafe();
  if (Key == Wanted || !Seen.insert(Key).second)
    return Key == Wanted;
  if (Key->isPointerOrReferenceType())
    return !Key->getPointeeType()->isRecordType() &&
           layoutNeeds(Key->getPointeeType(), Wanted, Seen);
  const clang::RecordDecl *D = Key->getAsRecordDecl();
  if (!D || !D->getDefinition())
    return false;
  const auto *Class = dyn_cast<clang::CXXRecordDecl>(D);
  return any_of(D->fields(),
                [&](auto *F) {
                  return layoutNeeds(F->getType(), Wanted, Seen);
                }) ||
         (Class && any_of(Class->bases(), [&](auto &Base) {
            return layoutNeeds(Base.getType(), Wanted, Seen);
          }));
}

const Type *ModuleLowering::convert(clang::QualType T) {
  const clang::Type *Key = T.getCanonicalType().getTypePtr();
  if (const Type *Known = Types.lookup(Key))
    return Known;
  const Type *Result = nullptr;
  if (Key->isVoidType()) {
    Result = M.Types.voidType();
  } else if (isTooDeep(T.getCanonicalType())) {
    Result = opaque(M.Types, Context.getTypeInfoInChars(T));
  } else if (Key->isPointerOrReferenceType()) {
    clang::QualType To = Key->getPointeeType();
    // C cannot spell a member that points to an array of its own record.
    if (DenseSet<const clang::Type *> Seen;
        To->isArrayType() && layoutNeeds(To, Key, Seen))
      To = Context.getBaseElementType(To);
    // A record behind a pointer is defined later, since it may hold this one.
    Result = To->isFunctionType() ? M.Types.u64()
             : To->isRecordType()
                 ? M.Types.pointer(declared(To->getAsRecordDecl()))
                 : M.Types.pointer(convert(To));
  } else if (Key->isNullPtrType()) {
    Result = M.Types.pointer(M.Types.voidType());
  } else if (Key->isFunctionType()) {
    Result = M.Types.byte();
  } else if (const clang::ArrayType *Array = Context.getAsArrayType(T)) {
    Result = convert(Array->getElementType());
    const auto *Fixed = dyn_cast<clang::ConstantArrayType>(Array);
    if (Fixed && !Fixed->isZeroSize() && Key->isConstantSizeType())
      Result = M.Types.array(Result, Fixed->getZExtSize());
  } else if (Key->isRecordType()) {
    Result = defined(Key->getAsRecordDecl());
  } else if (Key->isIncompleteType() || Key->isDependentType() ||
             Key->isPlaceholderType()) {
    Result = opaque(M.Types, {});
  } else if (!isSupported(T)) {
    Result = opaque(M.Types, Context.getTypeInfoInChars(T));
  } else if (Key->isAtomicType()) {
    Result = convert(T.getAtomicUnqualifiedType());
  } else if (Key->isMemberDataPointerType()) {
    Result = M.Types.i64();
  } else if (Key->isMemberFunctionPointerType()) {
    if (!MethodPointer)
      MethodPointer = M.Types.naturalRecord(
          "method_pointer",
          {{"code", M.Types.u64()}, {"adjustment", M.Types.i64()}});
    Result = MethodPointer;
  } else if (const auto *Complex = dyn_cast<clang::ComplexType>(Key)) {
    const Type *Part = convert(Complex->getElementType());
    Type *Record =
        M.Types.naturalRecord("complex" + std::to_string(Part->Bits),
                              {{.Name = "re", .Ty = Part, .Implicit = true},
                               {.Name = "im", .Ty = Part, .Implicit = true}});
    Record->Complex = true;
    Result = Record;
  } else if (const auto *Vector = dyn_cast<clang::VectorType>(Key)) {
    const Type *Element = convert(Vector->getElementType());
    const Type *Array = M.Types.array(Element, Vector->getNumElements());
    Type *&Record = Vectors[Array];
    if (!Record) {
      Record = M.Types.declareRecord(
          formatv("vector{0}_{1}", Array->Count, shortName(Element)).str());
      TypeTable::defineRecord(
          Record, {{.Name = "elements", .Ty = Array, .Implicit = true}},
          Array->Size, Context.getTypeAlignInChars(Key).getQuantity());
    }
    Result = Record;
  } else if (Key->isRealFloatingType()) {
    Result = M.Types.floatType(
        APFloat::getSizeInBits(Context.getFloatTypeSemantics(T)));
  } else if (Context.getIntWidth(T) == 1) {
    Result = M.Types.boolType();
  } else {
    Result = M.Types.intType(Context.getIntWidth(T),
                             Key->isSignedIntegerOrEnumerationType());
  }
  return Types[Key] = Result;
}

const Type *ModuleLowering::type(clang::QualType T) {
  const Type *Result = convert(T);
  while (!QueuedRecords.empty())
    defined(QueuedRecords.pop_back_val());
  return Result;
}

ModuleLowering::Slot ModuleLowering::slot(const clang::RecordDecl *Record,
                                          const clang::Decl *Member) {
  type(Context.getCanonicalTagType(Record));
  if (isa<clang::CXXRecordDecl>(Member))
    Member = Member->getCanonicalDecl();
  return Slots.lookup({Record->getCanonicalDecl(), Member});
}

} // namespace offloadcc
