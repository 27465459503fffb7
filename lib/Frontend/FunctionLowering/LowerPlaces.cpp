#include "FunctionLowering.h"
#include "clang/AST/DeclOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

const Expr *FunctionLowering::inMemory(const Expr *Value) {
  return Value->isPlace() ? Value : B.hold("temporary", Value);
}

const Expr *FunctionLowering::pointedTo(const Expr *Pointer,
                                        clang::QualType Pointee) {
  const auto *Alias = Pointee->getAs<clang::TypedefType>();
  if (Alias && Alias->getDecl()->hasAttr<clang::MayAliasAttr>())
    Target.AliasesAnyType = true;
  if (Alias && Pointee->isScalarType() &&
      Context.getTypeAlign(Pointee) < 8 * type(Pointee)->Align)
    unsupported(clang::SourceLocation(), "a typedef that lowers alignment");
  const Expr *Place = B.deref(B.cast(Pointer, Types.pointer(type(Pointee))));
  if (!Pointee.isVolatileQualified() || holderOf(Place) ||
      Place->Ty->isAggregate())
    return Place;
  Expr Volatile = *B.make(Op::Deref, Place->Ty, B.addressOf(Place));
  Volatile.Volatile = true;
  return B.M.addExpr(std::move(Volatile));
}

const Expr *FunctionLowering::address(const clang::Expr *E) {
  LValue L = lvalue(E);
  if (L.BitFieldType)
    unsupported(E, "choosing a bit-field to write");
  const Expr *Pointer = B.addressOf(inMemory(L.Place));
  return E->getType()->isFunctionType() ? B.cast(Pointer, Types.u64())
                                        : Pointer;
}

const Expr *FunctionLowering::placeOf(const clang::ValueDecl *D,
                                      clang::SourceLocation Loc) {
  if (const auto *F = dyn_cast<clang::FunctionDecl>(D))
    return B.use(Unit.global(F));
  if (const clang::VarDecl *Stream = Lowered.streamOf(D))
    return placeOf(Stream, Loc);

  const auto *V = dyn_cast<clang::VarDecl>(D);
  const Expr *Place = Places.lookup(D);
  auto Refuse = [&](const Twine &What) {
    unsupported(Loc, What);
    Place = B.use(B.variable("refused", type(D->getType())));
  };
  if (Place) {
    // It is a local, or has been captured before.
  } else if (isa<clang::OMPCapturedExprDecl>(D)) {
    // It stands for a member that a clause names.
    return place(V->getInit());
  } else if (!V || (V->hasLocalStorage() && !Around)) {
    Refuse("this use of '" + D->getNameAsString() + "'");
  } else if (V->hasLocalStorage()) {
    if (Asynchronous)
      refuse(Loc, message(Diag::NotListed, identifier(V, "unnamed")));

    Place = capture(V);
    Places[D] = Place;
  } else if (V->getTLSKind() != clang::VarDecl::TLS_None ||
             V->hasAttr<clang::OMPThreadPrivateDeclAttr>()) {
    Refuse("the thread-local variable '" + V->getName() + "'");
  } else if (isAnnotated(V, "offloadcc.shared") &&
             !V->getType()->isPointerType()) {
    Refuse("shared memory that is declared outside a function");
  } else if (isAnnotated(V, "offloadcc.native")) {
    Place = B.named(Op::NativeValue, V->getName(), type(V->getType()));
  } else if (V->isInStdNamespace() && V->getType()->isRecordType() &&
             V->getType().getAsString().find("stream") != std::string::npos) {
    Refuse("an I/O stream");
  } else {
    Place = B.use(Unit.global(V));
    if (!V->getType()->isReferenceType())
      Place = pointedTo(B.addressOf(Place), V->getType());
  }
  if (!D->getType()->isReferenceType())
    return Place;
  return pointedTo(Place, D->getType()->getPointeeType());
}

const Expr *FunctionLowering::subobject(const Expr *Record,
                                        ModuleLowering::Slot At,
                                        const Type *Ty) {
  if (At.Field)
    return B.field(Record, *At.Field);
  return B.deref(B.offsetBytes(B.addressOf(inMemory(Record)),
                               B.i64(static_cast<int64_t>(At.Offset)), Ty));
}

FunctionLowering::LValue FunctionLowering::member(const Expr *Record,
                                                  const clang::FieldDecl *F) {
  ModuleLowering::Slot At = Unit.slot(F->getParent(), F);
  LValue L{subobject(Record, At, type(F->getType()))};
  Target.AliasesAnyType |= F->getParent()->hasAttr<clang::MayAliasAttr>();
  if (F->isBitField()) {
    L.BitFieldType = type(F->getType());
    L.FirstBit = At.FirstBit;
    L.Width = F->getBitWidthValue();
  }
  return L;
}

FunctionLowering::LValue FunctionLowering::lvalue(const clang::Expr *E) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  E = unwrap(E);
  auto StandIn = [&] { return LValue{B.use(B.variable("refused", type(E)))}; };
  if (Depth > MaxNesting) {
    refuse(E->getExprLoc(), message(Diag::TooDeep, MaxNesting));
    return StandIn();
  }
  if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(E)) {
    if (const auto *Binding = dyn_cast<clang::BindingDecl>(Ref->getDecl());
        Binding && !Places.contains(Binding)) {
      // The lambda around a block captures the binding, and not what it is part
      // of.
      if (!Around || functionAround(Binding) == Source ||
          Binding->getDeclContext()->isFileContext() || Asynchronous)
        return lvalue(Binding->getBinding());
      Variable *Address = argument(Binding->getName(), Types.pointer(type(E)),
                                   declarationKey(Binding));
      Address->ByAddress = true;
      Places[Binding] = Binding->getType()->isReferenceType()
                            ? B.use(Address)
                            : B.deref(B.use(Address));
    }
    // A lambda does not capture a constant that it only reads.
    const auto *V = dyn_cast<clang::VarDecl>(Ref->getDecl());
    if (Ref->isNonOdrUse() == clang::NOUR_Constant && V &&
        V->hasLocalStorage() && !Places.contains(V))
      return V->getType()->isReferenceType() ? lvalue(V->getInit())
             : Unit.constantValue(V)
                 ? LValue{B.hold(V->getName(), Unit.constantValue(V))}
                 : LValue{temporary(V->getInit(), V->getName())};
    if (const auto *Argument =
            dyn_cast<clang::TemplateParamObjectDecl>(Ref->getDecl()))
      if (const Expr *Value =
              Unit.constant(Argument->getValue(), Argument->getType()))
        return {B.hold("argument", Value)};
    return {placeOf(Ref->getDecl(), Ref->getLocation())};
  }
  if (const auto *Member = dyn_cast<clang::MemberExpr>(E)) {
    const clang::Expr *Base = Member->getBase();
    const auto *F = dyn_cast<clang::FieldDecl>(Member->getMemberDecl());
    if (!F) {
      discard(Base);
      return {placeOf(Member->getMemberDecl(), Member->getMemberLoc())};
    }
    const Expr *Record = Member->isArrow() ? B.deref(value(Base)) : place(Base);
    if (Record->K == Op::NativeValue)
      return {
          B.named(Op::NativeValue, Record->Name + "." + F->getName(), type(E))};
    LValue L = member(Record, F);
    if (F->getType()->isReferenceType())
      return {pointedTo(L.Place, E->getType())};
    bool Volatile = E->getType().isVolatileQualified() && !L.BitFieldType &&
                    L.Place->isPlace();
    return Volatile ? LValue{pointedTo(B.addressOf(L.Place), E->getType())} : L;
  }
  if (const auto *Subscript = dyn_cast<clang::ArraySubscriptExpr>(E);
      Subscript && Subscript->getBase()->getType()->isPointerType()) {
    Values Parts =
        inOrder({Subscript->getLHS(), Subscript->getRHS()},
                Unit.M.Cxx || Subscript->getBase()->HasSideEffects(Context));
    return {pointedTo(arithmetic(clang::BO_Add, Parts[0], Parts[1],
                                 Subscript->getBase()->getType()),
                      E->getType())};
  }
  if (const auto *Subscript = dyn_cast<clang::ArraySubscriptExpr>(E);
      Subscript && Unit.isVector(type(Subscript->getBase()))) {
    const Expr *Index = B.share("index", value(Subscript->getIdx()));
    return {elementOf(place(Subscript->getBase()), Index)};
  }
  if (const auto *Text = dyn_cast<clang::StringLiteral>(E))
    return {B.use(Unit.global(Text))};
  if (const auto *Compound = dyn_cast<clang::CompoundLiteralExpr>(E))
    return {temporary(Compound->getInitializer(), "literal")};
  if (const auto *Temporary = dyn_cast<clang::MaterializeTemporaryExpr>(E))
    return {temporary(Temporary->getSubExpr(), "temporary",
                      Temporary->getExtendingDecl()
                          ? Lifetime::Scope
                          : Lifetime::FullExpression)};
  if (const auto *Type = dyn_cast<clang::CXXTypeidExpr>(E))
    return {typeInfo(Type)};
  if (const auto *Access = dyn_cast<clang::BinaryOperator>(E);
      Access && Access->isPtrMemOp())
    return {dataMember(Access)};
  if (const auto *Opaque = dyn_cast<clang::OpaqueValueExpr>(E);
      Opaque && OpaqueValues.contains(Opaque))
    return {OpaqueValues[Opaque]};
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E)) {
    const clang::Expr *Sub = Unary->getSubExpr();
    if (Unary->getOpcode() == clang::UO_Deref)
      return {pointedTo(value(Sub), E->getType())};
    if (Unary->getOpcode() == clang::UO_Real ||
        Unary->getOpcode() == clang::UO_Imag)
      if (Sub->getType()->isAnyComplexType() &&
          Unit.isSupported(Sub->getType()))
        return {B.field(place(Sub), Unary->getOpcode() == clang::UO_Imag)};
  }
  if (!E->isGLValue())
    return {inMemory(value(E))};

  if (isModification(E))
    return modify(E, nullptr);
  if (const auto *Comma = dyn_cast<clang::BinaryOperator>(E);
      Comma && Comma->isCommaOp()) {
    discard(Comma->getLHS());
    return lvalue(Comma->getRHS());
  }
  if (const auto *Choice = dyn_cast<clang::AbstractConditionalOperator>(E))
    return {pointedTo(conditional(Choice), E->getType())};
  if (const auto *Call = dyn_cast<clang::CallExpr>(E))
    return {pointedTo(call(Call), E->getType())};
  if (const auto *Cast = dyn_cast<clang::CastExpr>(E)) {
    const clang::Expr *Sub = Cast->getSubExpr();
    switch (Cast->getCastKind()) {
    case clang::CK_NoOp:
    case clang::CK_UserDefinedConversion:
      if (type(Sub) == type(E))
        return lvalue(Sub);
      [[fallthrough]];
    case clang::CK_LValueBitCast:
      return {pointedTo(address(Sub), E->getType())};
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase:
      return {base(place(Sub), Cast)};
    case clang::CK_BaseToDerived:
      return {B.deref(derived(address(Sub), Cast))};
    case clang::CK_Dynamic:
      return {B.deref(dynamicCast(Cast))};
    default:
      break;
    }
  }
  unsupported(E, "this expression");
  return StandIn();
}

FunctionLowering::LValue FunctionLowering::stable(LValue L, bool Always) {
  const Expr *Place = L.Place;
  if (!Always && !hasEffects(Place))
    return L;
  // Only the operands that choose the place are held, so that a variable
  // whose element is meant does not have its address taken.
  Values Operands(Place->Operands.begin(), Place->Operands.end());
  if (Place->K == Op::Deref)
    Operands[0] = B.hold("place", Operands[0]);
  else if (!Operands.empty())
    Operands[0] = stable({Operands[0]}, Always).Place;
  if (Place->K == Op::Index && !Operands[1]->isLiteral())
    Operands[1] = B.hold("index", Operands[1]);
  L.Place = B.remake(Place, Place->Ty, Operands);
  return L;
}

/// Calls F with each byte that a bit-field touches, the first bit that it has
/// there, how many, and their position in its value.
static void
forEachByte(unsigned FirstBit, unsigned Width,
            function_ref<void(unsigned, unsigned, unsigned, unsigned)> F) {
  for (unsigned Done = 0; Done < Width;) {
    unsigned Bit = FirstBit + Done;
    unsigned Count = std::min(8 - Bit % 8, Width - Done);
    F(Bit / 8, Bit % 8, Count, Done);
    Done += Count;
  }
}

const Expr *FunctionLowering::load(LValue L) {
  if (!L.BitFieldType)
    return Unit.isVector(L.Place->Ty) ? loadVector(L.Place) : L.Place;
  const Expr *Bytes = stable(L).Place, *Bits = nullptr;
  unsigned Size = std::max(32U, L.BitFieldType->Bits);
  const Type *Wide = Types.intType(Size, false);
  forEachByte(L.FirstBit, L.Width,
              [&](unsigned Byte, unsigned First, unsigned, unsigned Position) {
                const Expr *Part = B.cast(B.member(Bytes, Byte), Wide);
                Part = B.binary(Op::Shr, Part, B.integer(Wide, First));
                Part = B.binary(Op::Shl, Part, B.integer(Wide, Position));
                Bits = Bits ? B.binary(Op::Or, Bits, Part) : Part;
              });
  // Shifting left and then right drops the neighbouring bits, and extends the
  // sign.
  const Type *Extending = Types.intType(Size, L.BitFieldType->Signed);
  Bits = B.cast(B.binary(Op::Shl, Bits, B.integer(Wide, Size - L.Width)),
                Extending);
  return B.cast(B.binary(Op::Shr, Bits, B.integer(Extending, Size - L.Width)),
                L.BitFieldType);
}

void FunctionLowering::store(LValue L, const Expr *Value) {
  if (Unit.isVector(L.Place->Ty))
    return storeVector(L.Place, Value);
  if (!L.BitFieldType) {
    B.assign(L.Place, Value);
    return;
  }
  const Type *Wide = Types.intType(std::max(32U, L.BitFieldType->Bits), false);
  const Expr *Bits = B.cast(Value, Wide);
  if (!Bits->isLiteral())
    Bits = B.hold("bits", Bits);
  const Expr *Bytes = stable(L).Place;
  forEachByte(
      L.FirstBit, L.Width,
      [&](unsigned Byte, unsigned First, unsigned Count, unsigned Position) {
        int64_t Mask = ((1 << Count) - 1) << First;
        const Expr *Place = B.member(Bytes, Byte);
        const Expr *New = B.binary(Op::Shr, Bits, B.integer(Wide, Position));
        New = B.binary(Op::Shl, New, B.integer(Wide, First));
        if (Count < 8)
          New = B.binary(Op::Or, B.binary(Op::And, New, B.integer(Wide, Mask)),
                         B.binary(Op::And, B.cast(Place, Wide),
                                  B.integer(Wide, 0xff & ~Mask)));
        B.assign(Place, B.cast(New, Types.byte()));
      });
}

} // namespace offloadcc
