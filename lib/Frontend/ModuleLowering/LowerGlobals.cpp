// Objects of static storage, and what only has an address.

#include "../AST/WrittenSpaces.h"
#include "ModuleLowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc {

/// A larger table is left to the host, since each element would cost a node.
constexpr uint64_t LargestLoweredTable = 16ULL << 20;
/// The same where the host surely has it, and no target would keep a copy.
constexpr uint64_t LargestRepeatedTable = 256ULL << 10;

std::string ModuleLowering::ownSymbol(StringRef Key) const {
  return formatv("offloadcc_{0}_{1:x-}", Host.UnitId, xxh3_64bits(Key));
}

std::string ModuleLowering::symbol(const clang::NamedDecl *D) {
  if (IsLibrary && How.For == Reading::Both) {
    std::string &Symbol = Host.ForLibrary[D];
    if (Symbol.empty())
      Symbol = D->isExternallyVisible() ? Mangler.getName(D)
               : Host.HasUniqueKeys
                   ? ownSymbol(declarationKey(D))
                   : ownSymbol(std::to_string(Host.ForLibrary.size()));
    return Symbol;
  }
  std::string Key = declarationKey(D);
  Host.SymbolNames.insert(identifier(D));
  std::string &Symbol = Host.Symbols[Key];
  if (Symbol.empty())
    Symbol = D->isExternallyVisible() ? Mangler.getName(D) : ownSymbol(Key);
  return Symbol;
}

Global *ModuleLowering::global(const clang::VarDecl *D) {
  D = D->getCanonicalDecl();
  if (Global *Known = Globals.lookup(D))
    return Known;
  if (Global *Known = BySymbol.lookup(symbol(D)))
    return Globals[D] = Known;
  const clang::VarDecl *Definition = D->getDefinition();
  if (!Definition)
    Definition = D->getActingDefinition();
  const clang::VarDecl *Initialised = D->getInitializingDeclaration();
  if (!Initialised)
    Initialised = Definition;
  clang::QualType T =
      (Initialised ? Initialised : D->getMostRecentDecl())->getType();
  Global *G = M.addGlobal({.Name = identifier(D),
                           .Ty = type(T),
                           .Loc = location(D->getLocation()),
                           .Symbol = symbol(D),
                           .Hidden = !D->isExternallyVisible()});
  Globals[D] = BySymbol[G->Symbol] = G;
  if (Choices && How.Context == HostContext && T->getContainedDeducedType())
    Host.DeducedTypes[declarationKey(D)] = T.getCanonicalType().getAsString();
  const clang::RecordDecl *Record = T->getAsRecordDecl();
  if (T->isIncompleteArrayType() ||
      (Record && Record->hasFlexibleArrayMember())) {
    G->Ty = M.Types.array(G->Ty, 0);
    return G;
  }
  uint64_t Largest = How.For == Reading::Both && How.Context == HostContext &&
                             !Host.HasNoObject
                         ? LargestRepeatedTable
                         : LargestLoweredTable;
  if (!Initialised || D->isWeak() ||
      (Initialised->getInit() && G->Ty->Size > Largest && !D->isStaticLocal()))
    return G;
  if (!Initialised->getInit())
    G->Init = zero(T);
  else if (!Context.getLangOpts().CPlusPlus ||
           Initialised->hasConstantInitialization())
    if (const clang::APValue *Value = Initialised->evaluateValue())
      G->Init = constant(*Value, T);
  G->Constant = G->Init && !G->Ty->HasPointers && !T.isVolatileQualified() &&
                T.isConstantStorage(Context, true, true) &&
                !anyExpr(G->Init, [](const Expr *E) { return E->Object; });
  return G;
}

Global *ModuleLowering::addressOnly(const Twine &Name,
                                    clang::SourceLocation Loc,
                                    const std::string &Symbol) {
  // An array of no length claims no size for it.
  return BySymbol[Symbol] =
             M.addGlobal({.Name = Name.str(),
                          .Ty = M.Types.array(M.Types.voidType(), 0),
                          .Loc = location(Loc),
                          .Symbol = Symbol});
}

Global *ModuleLowering::global(const clang::FunctionDecl *D) {
  D = hostsOverload(D)->getCanonicalDecl();
  std::string Symbol = symbol(D);
  if (Global *Known = BySymbol.lookup(Symbol))
    return Known;
  Global *G =
      addressOnly(identifier(D, "") + "_code", D->getLocation(), Symbol);
  const clang::FunctionDecl *Defined = definitionOf(D);
  G->Hidden = !D->isExternallyVisible();
  G->Weak = !D->isDefined() && D->getMostRecentDecl()->isWeak();
  if (Defined &&
      (isDeviceOnly(D) || clang::isDiscardableGVALinkage(
                              Context.GetGVALinkageForFunction(Defined)))) {
    HostInterface::OnDemand &Wanted = Host.Addresses[Symbol];
    Wanted.Own = D->isExternallyVisible() ? ownSymbol(Symbol) : Symbol;
    Wanted.Size = 1;
    if (How.For == Reading::Both && !IsLibrary)
      Wanted.Code = Defined;
    Wanted.Elsewhere = Context.GetGVALinkageForFunction(Defined) ==
                       clang::GVA_AvailableExternally;
    Wanted.Users.push_back(G);
  }
  return G;
}

const Expr *ModuleLowering::addressOfCode(const clang::FunctionDecl *D) {
  return B.cast(B.addressOf(B.use(global(D))), M.Types.u64());
}

Global *ModuleLowering::virtualTable(const clang::CXXRecordDecl *Class,
                                     uint64_t Size) {
  std::string Symbol = tableSymbol(Class);
  if (Global *Known = BySymbol.lookup(Symbol))
    return Known;
  Global *G = addressOnly(identifier(Class, "class") + "_table",
                          Class->getLocation(), Symbol);
  HostInterface::OnDemand &Wanted = Host.Addresses[Symbol];
  Wanted.Own = ownSymbol(Symbol);
  Wanted.Size = Size;
  Wanted.OfEntries |= !IsLibrary;
  G->Weak = Class->isExternallyVisible() && !isConstructedHere(Class);
  Wanted.Elsewhere =
      Class->isExternallyVisible() &&
      (Context.getCurrentKeyFunction(Class) || !isConstructedHere(Class) ||
       Class->getTemplateSpecializationKind() ==
           clang::TSK_ExplicitInstantiationDeclaration);
  Wanted.Users.push_back(G);
  return G;
}

Global *ModuleLowering::typeInfo(clang::QualType T, const Type *Record) {
  std::string Name;
  raw_string_ostream Out(Name);
  std::unique_ptr<clang::MangleContext>(Context.createMangleContext())
      ->mangleCXXRTTIName(
          Context.getUnqualifiedArrayType(T.getNonReferenceType()), Out);
  if (Global *Known = BySymbol.lookup(Name))
    return Known;
  StringRef Text = StringRef(Name).drop_front(strlen("_ZTS"));
  const Expr *First = B.member(
      B.use(global(Context.getPredefinedStringLiteralFromCache(Text))), 0);
  return BySymbol[Name] =
             literal("type_info",
                     B.aggregate(Record, {B.zero(Record->member(0)),
                                          B.addressOf(First)}),
                     /*Constant=*/false);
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
                      .Constant = Constant,
                      .Hidden = true});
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

} // namespace offloadcc
