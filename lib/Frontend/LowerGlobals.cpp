// Objects of static storage, and the constants that initialise them.

#include "ModuleLowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc {

std::string ModuleLowering::symbol(const clang::NamedDecl *D) {
  std::string Key = declarationKey(D);
  Host.SymbolNames.insert(identifier(D, "unnamed"));
  std::string &Symbol = Host.Symbols[Key];
  if (Symbol.empty())
    Symbol = D->isExternallyVisible() ? Mangler.getName(D)
                                      : formatv("offloadcc_{0}_{1:x-}",
                                                Host.UnitId, xxh3_64bits(Key))
                                            .str();
  return Symbol;
}

Global *ModuleLowering::global(const clang::VarDecl *D) {
  D = D->getCanonicalDecl();
  if (Global *Known = Globals.lookup(D))
    return Known;
  const clang::VarDecl *Definition = D->getDefinition();
  if (!Definition)
    Definition = D->getActingDefinition();
  const clang::VarDecl *Initialised = D->getInitializingDeclaration();
  if (!Initialised)
    Initialised = Definition;
  clang::QualType T =
      (Initialised ? Initialised : D->getMostRecentDecl())->getType();
  Global *G = M.addGlobal({.Name = identifier(D, "unnamed"),
                           .Ty = type(T),
                           .Loc = location(D->getLocation()),
                           .Symbol = symbol(D)});
  Globals[D] = G;
  const clang::RecordDecl *Record = T->getAsRecordDecl();
  if (T->isIncompleteArrayType() ||
      (Record && Record->hasFlexibleArrayMember())) {
    G->Ty = M.Types.array(G->Ty, 0);
    return G;
  }
  if (!Initialised || D->isWeak())
    return G;
  if (!Initialised->getInit())
    G->Init = B.zero(G->Ty);
  else if (!Context.getLangOpts().CPlusPlus ||
           Initialised->hasConstantInitialization())
    if (const clang::APValue *Value = Initialised->evaluateValue())
      G->Init = constant(*Value, T);
  G->Constant = G->Init && !G->Ty->HasPointers && !T.isVolatileQualified() &&
                T.isConstantStorage(Context, true, true) &&
                !anyExpr(G->Init, [](const Expr *E) { return E->Object; });
  return G;
}

Global *ModuleLowering::global(const clang::FunctionDecl *D) {
  D = D->getCanonicalDecl();
  Global *&G = Globals[D];
  // Only its address is used. An array of no length claims no size for it.
  if (!G)
    G = M.addGlobal({.Name = identifier(D, "") + "_code",
                     .Ty = M.Types.array(M.Types.voidType(), 0),
                     .Loc = location(D->getLocation()),
                     .Symbol = symbol(D)});
  return G;
}

Global *ModuleLowering::literal(StringRef Name, const Expr *Init,
                                bool Constant) {
  // No other context shares it, so any new symbol will do.
  std::string Symbol =
      formatv("offloadcc_{0}_literal{1}", Host.UnitId, Host.Symbols.size());
  Host.Symbols[Symbol] = Symbol;
  return M.addGlobal({.Name = Name.str(),
                      .Ty = Init->Ty,
                      .Symbol = Symbol,
                      .Init = Init,
                      .Constant = Constant});
}

const Expr *ModuleLowering::characters(const clang::StringLiteral *Text,
                                       const Type *Array) {
  SmallVector<const Expr *> Units;
  for (uint64_t I = 0; I < Text->getLength() && I < Array->Count; ++I)
    Units.push_back(B.integer(Array->Element, Text->getCodeUnit(I)));
  return B.aggregate(Array, Units);
}

Global *ModuleLowering::global(const clang::StringLiteral *Text) {
  const Type *Unit =
      type(Context.getAsArrayType(Text->getType())->getElementType());
  Global *&G = Strings[(Twine(Unit->Bits) + (Unit->Signed ? "s" : "u") +
                        Text->getBytes())
                           .str()];
  if (!G)
    G = literal("text",
                characters(Text, M.Types.array(Unit, Text->getLength() + 1)),
                /*Constant=*/true);
  return G;
}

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
                                   clang::QualType T) {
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
    if (!F || !F->isBitField())
      return (Members[Last] = constant(Part, MemberType)) != nullptr;
    APInt &Bits = BitFields.try_emplace(Last, 8 * Ty->member(Last)->Size, 0)
                      .first->second;
    if (Part.isInt())
      Bits.insertBits(Part.getInt().extOrTrunc(F->getBitWidthValue()),
                      At.FirstBit);
    return true;
  };

  if (const auto *Class = dyn_cast<clang::CXXRecordDecl>(D)) {
    if (Class->isDynamicClass())
      return nullptr;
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

const Expr *ModuleLowering::constant(const clang::APValue &Value,
                                     clang::QualType T) {
  if (!isSupported(T))
    return nullptr;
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
  case clang::APValue::LValue:
    return address(Value, Ty);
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

} // namespace offloadcc
