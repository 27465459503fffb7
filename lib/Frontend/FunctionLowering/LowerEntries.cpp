// Kernels, blocks and maps as entries, and what they take from the host.

#include "FunctionLowering.h"

using namespace llvm;

namespace offloadcc {

Variable *FunctionLowering::argument(const Twine &Name, const Type *Ty,
                                     StringRef Key) {
  std::vector<std::string> &Arguments = Interface->Arguments;
  if (!is_contained(Arguments, Key))
    Arguments.push_back(Key.str());
  Variable *V = B.variable(Name, Ty);
  V->Argument = find(Arguments, Key) - Arguments.begin();
  Target.Parameters.push_back(V);
  return V;
}

const Expr *FunctionLowering::self(const Type *Ty) {
  if (!This && Around) {
    Variable *V = argument("this", Ty, ThisKey);
    V->ByAddress = true;
    This = B.use(V);
  }
  return This;
}

/// Whether a constructor or a default member initialiser could have stored the
/// object's address.
static bool mayKeepOwnAddress(const clang::VarDecl *D) {
  if (isPassedInMemory(D->getASTContext().getBaseElementType(D->getType())))
    return true;
  return anyNode(D->getInit(), [](const clang::Stmt *S) {
    const auto *Construct = dyn_cast<clang::CXXConstructExpr>(S);
    const auto *List = dyn_cast<clang::InitListExpr>(S);
    return isa<clang::CXXDefaultInitExpr>(S) ||
           (Construct && !Construct->getConstructor()->isTrivial()) ||
           (List && List->hasArrayFiller() &&
            !isa<clang::ImplicitValueInitExpr>(List->getArrayFiller()));
  });
}

const Expr *FunctionLowering::capture(const clang::VarDecl *D) {
  std::string Key = declarationKey(D), Name = identifier(D);
  if (!Unit.Host.HostVariables.contains(Key))
    refuse({}, message(Diag::UnknownToHost, Name));
  clang::QualType T = D->getType();
  if (Unit.Choices && Unit.How.Context == HostContext)
    Interface->Types[Key] = T.getCanonicalType().getAsString();
  const Type *Ty = type(T);
  auto ByAddress = [&](const Twine &As) {
    bool Refers = T->isReferenceType();
    Variable *V = argument(As, Refers ? Ty : Types.pointer(Ty), Key);
    V->ByAddress = true;
    V->Extent = !Refers && T->isConstantSizeType() ? Ty->Size : 0;
    V->Unobserved = V->Extent != 0 && D->isLocalVarDecl() &&
                    !isa<clang::DecompositionDecl>(D) &&
                    !mayKeepOwnAddress(D) &&
                    !D->hasAttr<clang::CleanupAttr>() &&
                    !Interface->UsedOutside.contains(Key);
    return Refers ? B.use(V) : B.deref(B.use(V));
  };

  // A pointer that a block writes stays in memory, so that a local address
  // stored in it is found where it is stored.
  bool Written = Around->isWrittenInside(D);
  if (Interface->Exposed.contains(Key) ||
      (Written && Ty->isPointer() && !Around->isMap() && !Target.Optional))
    return ByAddress(Name);

  Variable *V = variableFor(Unit, D);
  if (!Written || Interface->LiveBefore.contains(Key)) {
    V = argument(Name, Ty, Key);
    V->Loc = Unit.location(D->getLocation());
  } else {
    append_range(Prologue, B.collect([&] { B.declare(V, B.zero(Ty)); }));
  }
  if (Written && Interface->LiveAfter.contains(Key))
    append_range(Epilogue, B.collect([&] {
      B.assign(ByAddress(Name + "_on_host"), B.use(V));
      // The next run of the block may be what reads it.
      Target.Parameters.back()->Unobserved = false;
    }));
  return B.use(V);
}

void FunctionLowering::copyIn(const clang::CompoundStmt *List) {
  for (const clang::Expr *E : itemsOf(List)) {
    const clang::VarDecl *D = listedVariable(E);
    if (!D) {
      refuse(E->getExprLoc(), message(Diag::BadCapture));
      continue;
    }
    Variable *Copy = nullptr;
    if (D->hasLocalStorage() || Asynchronous) {
      Copy = argument(identifier(D), type(E), declarationKey(D));
      if (Copy->Ty->isArray()) {
        Copy->ByAddress = true;
        Copy->Extent = Copy->Ty->Size;
        Copy->Ty = Types.pointer(Copy->Ty);
        Copy = B.hold(Copy->Name, B.deref(B.use(Copy)))->Var;
      }
    } else {
      Copy = B.hold(identifier(D), place(E))->Var;
    }
    Copy->Loc = Unit.location(E->getExprLoc());
    Places[D] = D->getType()->isReferenceType() ? B.addressOf(B.use(Copy))
                                                : B.use(Copy);
  }
}

void FunctionLowering::readDomain(const clang::CompoundStmt *List) {
  std::vector<std::string> &Names = Target.Domain.emplace();
  for (const clang::Stmt *Item : List->body()) {
    size_t Known = Names.size();
    auto Add = [&](const clang::NamedDecl *D) {
      if (D->getUnderlyingDecl()->getAsFunction())
        Names.push_back(nameInDomain(D));
    };
    const auto *Lambda = dyn_cast<clang::LambdaExpr>(
        llvm::cast<clang::Expr>(Item)->IgnoreCasts());
    forEachNode(Lambda ? Lambda->getBody() : Item, [&](const clang::Stmt *S) {
      if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(S))
        Add(Ref->getDecl());
      else if (const auto *Set = dyn_cast<clang::OverloadExpr>(S))
        for_each(Set->decls(), Add);
    });
    if (Names.size() == Known)
      refuse(Item->getBeginLoc(), message(Diag::NotACallee));
  }
}

void FunctionLowering::lowerStatementEntry(const Marked &Whole) {
  Around.emplace(Source, Parsed.Body, Whole);
  forEachHostVariable(Source, Parsed.Body, [&](const clang::VarDecl *D) {
    std::string Key = declarationKey(D);
    if (!Around->isIsolated(D))
      Interface->Exposed.insert(Key);
    if (Around->isWrittenInside(D))
      Interface->Written.insert(Key);
    if (Around->isUsedOutside(D))
      Interface->UsedOutside.insert(Key);
    if (Around->isLiveBefore(D))
      Interface->LiveBefore.insert(Key);
    if (Around->isLiveAfter(D))
      Interface->LiveAfter.insert(Key);
  });
  if (Whole.Domain)
    readDomain(Whole.Domain);
  Block Body = B.collect([&] {
    if (Whole.isMap()) {
      map(Whole);
      return;
    }
    if (isa<clang::IfStmt>(Whole.Whole))
      return statement(Whole.Whole);
    if (Whole.isOffer()) {
      Team = TeamSize::One;
      return statement(Whole.Whole);
    }
    copyIn(Whole.List);
    B.emit(block(Whole.Body));
  });
  B.emit(std::move(Prologue));
  B.emit(std::move(Body));
  B.emit(std::move(Epilogue));
}

void FunctionLowering::lowerEntry(const Region &R,
                                  HostInterface::Entry &Entry) {
  Interface = &Entry;
  Asynchronous = R.Handle;
  if (!R.Statement)
    return lowerKernel();
  Marked Whole = *R.Statement;
  // The function may have been read again, with other types.
  if (!R.Slot && Parsed.Body && Parsed.Body != R.Function->getBody())
    forEachNode(Parsed.Body, [&](const clang::Stmt *S) {
      if (std::optional<Marked> Same = Marked::match(S);
          Same && S->getBeginLoc() == R.Statement->Whole->getBeginLoc())
        Whole = *Same;
    });
  clang::SourceRange Range =
      Unit.Choices ? Whole.Whole->getSourceRange() : Source->getSourceRange();
  finish(Range, Whole.Whole, [&] { lowerStatementEntry(Whole); });
  if (isProbing())
    B.collect([&] { probeUnreached(Parsed.Body, /*IsHostCode=*/true); });
}

void FunctionLowering::lowerKernel() {
  for (const clang::ParmVarDecl *P : Source->parameters()) {
    Variable *V = variableFor(Unit, P);
    V->Argument = Target.Parameters.size();
    V->ByAddress = P->getType()->isReferenceType();
    Target.Parameters.push_back(V);
    if (!V->ByAddress && (isPassedInMemory(P->getType()) ||
                          !P->getType().isTriviallyCopyableType(Context)))
      refuse(P->getLocation(),
             message(Diag::UnsupportedType, P->getType().getAsString()));
  }
  clang::QualType Result = Source->getReturnType();
  if (Source->isVariadic() || !(Result->isVoidType() || Result->isScalarType()))
    unsupported(Source->getLocation(),
                "a kernel that is variadic or returns more than a scalar");
  if (!Result->isVoidType()) {
    Variable *V = B.variable("result", Types.pointer(type(Result)));
    V->Argument = Target.Parameters.size();
    V->ByAddress = true;
    V->Extent = V->Ty->Element->Size;
    Target.Parameters.push_back(V);
    ResultPlace = B.deref(B.use(V));
  }
  finish(Source->getSourceRange(), Parsed.Body, [&] {
    bindParameters(Target.Parameters);
    B.emit(block(Parsed.Body));
  });
}

} // namespace offloadcc
