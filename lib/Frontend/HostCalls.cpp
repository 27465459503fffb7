#include "HostCalls.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Builds `glue((void *[]){&a, &b, 0})`.
class CallBuilder {
public:
  CallBuilder(ASTContext &Context, FunctionDecl *In, SourceLocation Loc)
      : Context(Context), In(In), Loc(Loc) {}

  clang::Expr *use(const VarDecl *D) {
    return DeclRefExpr::Create(Context, {}, {}, const_cast<VarDecl *>(D),
                               /*RefersToEnclosingVariableOrCapture=*/
                               D->getParentFunctionOrMethod() != In, Loc,
                               D->getType().getNonReferenceType(), VK_LValue);
  }

  void addAddress(const VarDecl *D) {
    clang::Expr *Ref = use(D);
    add(UnaryOperator::Create(Context, Ref, UO_AddrOf,
                              Context.getPointerType(Ref->getType()),
                              VK_PRValue, OK_Ordinary, Loc, false, {}));
  }

  void addThis() {
    add(CXXThisExpr::Create(Context, Loc, Context.VoidPtrTy, true));
  }

  void addNull() {
    Addresses.push_back(new (Context) ImplicitValueInitExpr(Context.VoidPtrTy));
  }

  clang::Expr *cast(CastKind Kind, clang::Expr *E, QualType To) {
    return ImplicitCastExpr::Create(Context, To, Kind, E, nullptr, VK_PRValue,
                                    {});
  }

  clang::Expr *call(StringRef Symbol) {
    addNull(); // An array cannot be empty.
    QualType ArrayType = Context.getConstantArrayType(
        Context.VoidPtrTy, llvm::APInt(64, Addresses.size()), nullptr,
        ArraySizeModifier::Normal, 0);
    auto *List = new (Context) InitListExpr(Context, Loc, Addresses, Loc);
    List->setType(ArrayType);
    auto *Array = new (Context)
        CompoundLiteralExpr(Loc, Context.getTrivialTypeSourceInfo(ArrayType),
                            ArrayType, VK_LValue, List, /*fileScope=*/false);

    QualType Parameter = Context.getPointerType(Context.VoidPtrTy);
    QualType Signature = Context.getFunctionType(Context.VoidTy, Parameter, {});
    FunctionDecl *Glue = FunctionDecl::Create(
        Context, Context.getTranslationUnitDecl(), Loc, Loc,
        &Context.Idents.get(Symbol), Signature, nullptr, SC_Extern);
    Glue->setParams(ParmVarDecl::Create(Context, Glue, Loc, Loc, nullptr,
                                        Parameter, nullptr, SC_None, nullptr));
    Glue->addAttr(AsmLabelAttr::CreateImplicit(Context, Symbol));
    clang::Expr *Name = DeclRefExpr::Create(Context, {}, {}, Glue, false, Loc,
                                            Signature, VK_LValue);
    return CallExpr::Create(Context,
                            cast(CK_FunctionToPointerDecay, Name,
                                 Context.getPointerType(Signature)),
                            cast(CK_ArrayToPointerDecay, Array, Parameter),
                            Context.VoidTy, VK_PRValue, Loc, {});
  }

private:
  void add(clang::Expr *Pointer) {
    Addresses.push_back(cast(CK_BitCast, Pointer, Context.VoidPtrTy));
  }

  ASTContext &Context;
  FunctionDecl *In;
  SourceLocation Loc;
  std::vector<clang::Expr *> Addresses;
};

void replaceKernel(ASTContext &Context, FunctionDecl *Kernel,
                   StringRef Symbol) {
  SourceLocation Loc = Kernel->getBody()->getBeginLoc();
  CallBuilder Call(Context, Kernel, Loc);
  for (const ParmVarDecl *P : Kernel->parameters())
    Call.addAddress(P);
  std::vector<clang::Stmt *> Body;
  QualType T = Kernel->getReturnType();
  if (T->isScalarType()) {
    VarDecl *Result =
        VarDecl::Create(Context, Kernel, Loc, Loc,
                        &Context.Idents.get("result"), T, nullptr, SC_None);
    Call.addAddress(Result);
    Body = {new (Context) DeclStmt(DeclGroupRef(Result), Loc, Loc),
            Call.call(Symbol),
            ReturnStmt::Create(
                Context, Loc, Call.cast(CK_LValueToRValue, Call.use(Result), T),
                nullptr)};
  } else {
    Body = {Call.call(Symbol)};
  }
  Kernel->setBody(CompoundStmt::Create(Context, Body, {}, Loc,
                                       Kernel->getBody()->getEndLoc()));
}

void replaceStatement(ASTContext &Context, FunctionDecl *In,
                      CompoundStmt *Whole, const HostInterface::Entry &Entry) {
  llvm::StringMap<const VarDecl *> Variables;
  forEachHostVariable(
      In, [&](const VarDecl *D) { Variables[declarationKey(D)] = D; });
  CallBuilder Call(Context, In, Whole->getBeginLoc());
  for (const std::string &Key : Entry.Arguments) {
    if (Key == ThisKey)
      Call.addThis();
    else if (const VarDecl *D = Variables.lookup(Key))
      Call.addAddress(D);
    else
      Call.addNull();
  }
  for (clang::Stmt *&Part : Whole->body())
    Part = new (Context) NullStmt(Whole->getBeginLoc());
  *Whole->body_begin() = Call.call(Entry.Symbol);
}

} // namespace

void replaceRegions(ASTContext &Context, ArrayRef<Region> Regions,
                    const HostInterface &Host) {
  for (const Region &R : Regions) {
    const HostInterface::Entry &Entry = Host.Entries.at(R.Key);
    if (R.Statement)
      replaceStatement(Context, R.Function, R.Statement->Whole, Entry);
    else
      replaceKernel(Context, R.Function, Entry.Symbol);
  }
}

void nameSharedDeclarations(ASTContext &Context, const HostInterface &Host) {
  struct Visitor : DynamicRecursiveASTVisitor {
    explicit Visitor(const HostInterface &Host) : Host(Host) {}

    bool VisitDeclaratorDecl(DeclaratorDecl *D) override {
      const auto *V = dyn_cast<VarDecl>(D);
      if (!(V ? V->hasGlobalStorage() : isa<FunctionDecl>(D)) ||
          D->isTemplated() ||
          !Host.SymbolNames.contains(identifier(D, "unnamed")))
        return true;
      auto Found = Host.Symbols.find(
          declarationKey(cast<NamedDecl>(D->getCanonicalDecl())));
      if (Found != Host.Symbols.end())
        Shared.emplace_back(D, Found->second);
      return true;
    }

    const HostInterface &Host;
    std::vector<std::pair<DeclaratorDecl *, StringRef>> Shared;
  } V(Host);
  if (Host.Symbols.empty())
    return;
  V.ShouldVisitTemplateInstantiations = V.ShouldVisitImplicitCode = true;
  V.TraverseAST(Context);
  // A label changes a declaration's key, so none is added before all are found.
  for (auto [D, Symbol] : V.Shared) {
    if (!D->isExternallyVisible())
      D->addAttr(AsmLabelAttr::CreateImplicit(Context, Symbol));
    D->addAttr(UsedAttr::CreateImplicit(Context));
  }
}

} // namespace offloadcc
