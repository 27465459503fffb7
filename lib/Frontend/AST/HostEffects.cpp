#include "HostEffects.h"
#include "LibraryNames.h"
#include "WrittenSpaces.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc {

static bool isOfLibc(const FunctionDecl *F) {
  StringRef Name = libraryName(F);
  return F->getBuiltinID() || Name.starts_with("str") ||
         Name.starts_with("mem") || Name.starts_with("wcs");
}

bool isStreamClass(const CXXRecordDecl *Class) {
  return derivesFromStandard(Class, {"ios_base", "basic_streambuf", "locale",
                                     "basic_istream", "basic_ostream"});
}

bool worksOnStream(const FunctionDecl *F) {
  return isOfSystem(F) && !F->getBuiltinID() &&
         (isStreamClass(dyn_cast<CXXRecordDecl>(F->getParent())) ||
          llvm::any_of(F->parameters(), [](const ParmVarDecl *P) {
            return isStreamClass(
                P->getType().getNonReferenceType()->getAsCXXRecordDecl());
          }));
}

StringRef adviceFor(const FunctionDecl *F) {
  return llvm::is_contained({"rand", "random", "drand48", "lrand48", "mrand48"},
                            libraryName(F))
             ? "give each iteration an engine of its own, as in "
               "'std::minstd_rand engine(seed + i)'"
             : "";
}

/// Whether it is one of the parts of libstdc++'s containers that have no body
/// in its headers.
static bool servesContainers(const FunctionDecl *F) {
  const auto *Class = dyn_cast<CXXRecordDecl>(F->getParent());
  std::string Name = identifier(Class ? cast<NamedDecl>(Class) : F, "");
  return StringRef(Name).starts_with("_Rb_tree_") ||
         llvm::is_contained(
             {"_Hash_bytes", "_Prime_rehash_policy", "_List_node_base"},
             StringRef(Name));
}

/// Whether a function without a body uses only what its arguments reach.
static bool keepsToArguments(const FunctionDecl *F) {
  static constexpr llvm::StringLiteral Reentrant[] = {
      "aligned_alloc",  "atof",         "atoi",     "atol",
      "atoll",          "calloc",       "difftime", "erand48",
      "free",           "gmtime_r",     "jrand48",  "lgamma_r",
      "lgammaf_r",      "malloc",       "nrand48",  "posix_memalign",
      "rand_r",         "realloc",      "snprintf", "sprintf",
      "sscanf",         "strtod",       "strtof",   "strtok_r",
      "strtol",         "strtold",      "strtoll",  "strtoul",
      "strtoull",       "vsnprintf",    "vsprintf", "vsscanf",
      "__snprintf_chk", "__sprintf_chk"};
  ASTContext &Context = F->getASTContext();
  const Builtin::Context &Builtins = Context.BuiltinInfo;
  StringRef Name = libraryName(F);
  unsigned Id = F->getBuiltinID();
  // These keep state, change their thread's arithmetic, or end the program in a
  // way that shows which iteration came first.
  if (llvm::is_contained({"strtok", "strerror", "ia32_ldmxcsr", "_mm_setcsr",
                          "set_flt_rounds", "exit", "_exit", "_Exit",
                          "quick_exit", "err", "errx", "verr", "verrx"},
                         Name))
    return false;
  if (Id &&
      (Builtins.isConstWithoutErrnoAndExceptions(Id) ||
       Builtins.isInStdNamespace(Id) ||
       !(Builtins.isLibFunction(Id) || Builtins.isPredefinedLibFunction(Id))))
    return true;
  if (unsigned Plain =
          Name.empty() ? 0 : Context.Idents.get(Name).getBuiltinID();
      Plain && Builtins.getHeaderName(Plain) &&
      llvm::is_contained({"math.h", "complex.h", "string.h", "strings.h"},
                         StringRef(Builtins.getHeaderName(Plain))))
    return true;
  return llvm::is_contained(Reentrant, Name) ||
         F->isReplaceableGlobalAllocationFunction() ||
         (isOfSystem(F) &&
          (F->isNoReturn() || servesContainers(F) ||
           derivesFromStandard(dyn_cast<CXXRecordDecl>(F->getParent()),
                               {"exception", "basic_string", "allocator"})));
}

/// Whether E depends on the call in which it stands.
static bool usesOwnCall(const clang::Expr *E) {
  return anyNode(E, [](const clang::Stmt *S) {
    const auto *Ref = dyn_cast<DeclRefExpr>(S);
    const auto *V =
        Ref ? Ref->getDecl()->getPotentiallyDecomposedVarDecl() : nullptr;
    return isa<CXXThisExpr, StmtExpr>(S) ||
           (V && V->hasLocalStorage() && !Ref->isNonOdrUse());
  });
}

static bool mayHoldAddresses(QualType T) {
  const clang::Type *Element = T->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record)
    return Element->isPointerOrReferenceType();
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return !Record->isCompleteDefinition() ||
         llvm::any_of(Record->fields(),
                      [](const FieldDecl *F) {
                        return mayHoldAddresses(F->getType());
                      }) ||
         (Class && llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &B) {
            return mayHoldAddresses(B.getType());
          }));
}

static bool neverReturns(const FunctionDecl *F) {
  const auto *Body = dyn_cast_if_present<CompoundStmt>(F->getBody());
  const auto *Last = dyn_cast_if_present<clang::Expr>(
      Body && !Body->body_empty() ? Body->body_back() : nullptr);
  if (!Last || anyNode(Body, llvm::IsaPred<ReturnStmt>))
    return F->isNoReturn();
  const auto *Call = dyn_cast<CallExpr>(Last->IgnoreImplicit());
  return F->isNoReturn() || isa<CXXThrowExpr>(Last->IgnoreImplicit()) ||
         (Call && Call->getDirectCallee() &&
          Call->getDirectCallee()->isNoReturn());
}

/// Whether a constant of this type may lead to memory that is not constant.
static bool leadsToVariables(QualType T,
                             llvm::DenseSet<const clang::Type *> &Seen) {
  const clang::Type *Element = T.getCanonicalType()->getBaseElementTypeUnsafe();
  if (!Seen.insert(Element).second)
    return false;
  auto Leads = [&](QualType Part) { return leadsToVariables(Part, Seen); };
  if (Element->isPointerOrReferenceType()) {
    QualType Target = Element->getPointeeType();
    return !Target->isFunctionType() &&
           (!Target.isConstQualified() || Leads(Target));
  }
  const RecordDecl *Record = Element->getAsRecordDecl();
  // An allocator or a comparison may never have been instantiated.
  if (!Record || !Record->isCompleteDefinition())
    return Record && !Record->isInStdNamespace();
  // The elements of a constant container are constant.
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
      Instance && Instance->isInStdNamespace() &&
      !Instance->lookup(&Record->getASTContext().Idents.get("allocator_type"))
           .empty())
    return llvm::any_of(Instance->getTemplateArgs().asArray(),
                        [&](const TemplateArgument &Given) {
                          return Given.getKind() == TemplateArgument::Type &&
                                 Leads(Given.getAsType());
                        });
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return llvm::any_of(
             Record->fields(),
             [&](const FieldDecl *F) { return Leads(F->getType()); }) ||
         (Class && llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &B) {
            return Leads(B.getType());
          }));
}

/// Whether F may hand back without `const` what it is given with it, as
/// `strchr` and `strtol` do.
static bool mayDropConst(const FunctionDecl *F) {
  auto IsWritable = [](QualType T) {
    return T->isPointerType() && !T->getPointeeType().isConstQualified();
  };
  auto Takes = [&](auto Is) {
    return llvm::any_of(F->parameters(), [&](const ParmVarDecl *P) {
      return P->getType()->isPointerType() &&
             Is(P->getType()->getPointeeType());
    });
  };
  return Takes([](QualType T) { return T.isConstQualified(); }) &&
         (IsWritable(F->getReturnType()) || Takes(IsWritable));
}

static bool allocates(const FunctionDecl *F) {
  return F && (F->isReplaceableGlobalAllocationFunction() ||
               libraryName(F).ends_with("alloc") || libraryName(F) == "alloca");
}

namespace {

class EffectScan {
public:
  explicit EffectScan(ASTContext &Context) : Context(Context) {}

  void scan(const clang::Stmt *S) {
    // These run nothing.
    const auto *Size = dyn_cast_if_present<UnaryExprOrTypeTraitExpr>(S);
    if (!S || isa<CXXNoexceptExpr>(S) ||
        (Size && !Size->getTypeOfArgument()->isVariablyModifiedType()) ||
        (isa<ConstantExpr>(S) && cast<ConstantExpr>(S)->isPRValue() &&
         !mayHoldAddresses(cast<ConstantExpr>(S)->getType())))
      return;
    if (std::optional<Marked> Map = Marked::match(S)) {
      scan(Map->Count);
      return scan(Map->Body);
    }
    IsInCode = true;
    visit(S);
    const auto *Lambda = dyn_cast<LambdaExpr>(S);
    for (const clang::Stmt *Child : S->children())
      if (!Lambda || Child != Lambda->getBody())
        scan(Child);
  }

  /// Gives what it updates.
  UpdatedVariables scan(const FunctionDecl *F) {
    if (!F || F->isTrivial())
      return {};
    F->hasBody(F);
    if (auto [Known, IsNew] = Scanned.try_emplace(F); !IsNew)
      return Known->second;
    UpdatedVariables Outer = std::exchange(Found.Updated, {});
    if (!F->getBody() || F->isInlineBuiltinDeclaration() || F->isWeak())
      foreign(F);
    else if (!F->hasAttr<ConstAttr>())
      body(F);
    return Scanned[F] = std::exchange(Found.Updated, Outer);
  }

  HostEffects Found;
  /// It calls `longjmp`.
  bool Jumps = false;
  /// It makes a temporary that lives as long as a static.
  bool ExtendsTemporary = false;

private:
  /// Otherwise device code makes the call, and sees what becomes of its result.
  bool IsInCode = false;

  void hazard(const Twine &Why, bool IsCertain = false) {
    if (Found.Code.Hazard.empty() || (IsCertain && !Found.Code.Shares))
      Found.Code.Hazard = Why.str();
    Found.Code.Shares |= IsCertain;
  }

  void foreign(const FunctionDecl *F) {
    StringRef Name = libraryName(F);
    std::string Calls = "it calls '" + F->getQualifiedNameAsString() + "'";
    Found.DropsConst |= IsInCode && mayDropConst(F);
    if (Name == "__errno_location") {
      Found.Code.OfThread = true;
      hazard("it uses 'errno'");
    } else if (Name.ends_with("setjmp")) {
      Found.Code.OfThread = true;
      hazard("it uses 'setjmp'");
    } else if (Name.ends_with("longjmp")) {
      Jumps = true;
      hazard(Calls);
    } else if (!adviceFor(F).empty()) {
      hazard(Calls + ", whose state all iterations share (" + adviceFor(F) +
                 ")",
             /*IsCertain=*/true);
    } else if (F->getMostRecentDecl()->hasAttr<ConstAttr>() ||
               keepsToArguments(F) || isAnnotated(F, "offloadcc.native")) {
      return;
    } else if (F->getMostRecentDecl()->hasAttr<PureAttr>()) {
      // The C library knows nothing of the program's own globals.
      Found.Code.ReadsGlobals |= !isOfLibc(F);
    } else {
      hazard(Calls + ", which is not known to be thread-safe");
    }
  }

  void body(const FunctionDecl *F) {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        scan(Init->getInit());
    scan(F->getBody());
    if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(F)) {
      for (const FieldDecl *Member : Destructor->getParent()->fields())
        destroy(Member->getType());
      for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
        destroy(Base.getType());
    }
  }

  void destroy(QualType T) {
    const CXXRecordDecl *Class =
        T.isNull() ? nullptr
                   : T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition())
      scan(Class->getDestructor());
  }

  void global(const VarDecl *V) {
    if (!V->hasGlobalStorage() || !Globals.insert(V->getCanonicalDecl()).second)
      return;
    std::string Name = "'" + V->getNameAsString() + "'";
    if (V->getTLSKind() != VarDecl::TLS_None) {
      Found.UsesThreadLocal = Found.Code.OfThread = true;
      return hazard("it uses the thread-local variable " + Name);
    }
    const CXXRecordDecl *Class =
        V->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    const clang::Expr *Init = V->getAnyInitializer();
    bool Leads = mayHoldAddresses(V->getType());
    llvm::DenseSet<const clang::Type *> Seen;
    if (!(V->getType().isConstant(Context) ||
          V->getType()->isReferenceType()) ||
        (Class && Class->hasDefinition() && Class->hasMutableFields()) ||
        (Leads && (!Init || leadsToVariables(V->getType(), Seen))) ||
        (V->isStaticLocal() && usesOwnCall(Init)))
      hazard("it uses the global " + Name + " in code that the host compiles");
    else if (Leads || V->isStaticLocal())
      scan(Init);
  }

  /// The compiler puts in the value of V, which may be a global's address.
  void constant(const VarDecl *V) {
    if (mayHoldAddresses(V->getType()) &&
        Constants.insert(V->getCanonicalDecl()).second)
      scan(V->getAnyInitializer());
  }

  /// Notes the variable that E is a fixed part of, or if `Behind`, that leads
  /// to what E points to.
  void update(const clang::Expr *E, bool Behind = false) {
    E = E->IgnoreParenCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return update(Member->getBase(), Behind || Member->isArrow());
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return update(Unary->getSubExpr(), Unary->getOpcode() == UO_Deref);
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
        Element && Element->getIdx()->isEvaluatable(Context))
      return update(Element->getBase(), /*Behind=*/true);
    if (isa<CXXThisExpr>(E))
      Found.Updated.insert(nullptr);
    const auto *Ref = dyn_cast<DeclRefExpr>(E);
    const auto *V = Ref ? dyn_cast<VarDecl>(Ref->getDecl()) : nullptr;
    if (!V)
      return;
    if (V->hasGlobalStorage() && !V->getTLSKind() && !isOfSystem(V))
      hazard("it changes '" + V->getName() + "' in code that the host compiles",
             /*IsCertain=*/true);
    bool Leads = V->getType()->isReferenceType() ||
                 (Behind && V->getType()->isPointerType());
    // A parameter that is a copy shows nothing to the caller.
    if (!Leads && isa<ParmVarDecl>(V) &&
        Scanned.contains(dyn_cast<FunctionDecl>(V->getDeclContext())) &&
        !Ref->refersToEnclosingVariableOrCapture())
      return;
    if (Found.Updated.insert(V).second && Leads && !isa<ParmVarDecl>(V) &&
        V->getInit())
      update(V->getInit(), V->getType()->isPointerType());
  }

  void call(const FunctionDecl *F, const clang::Expr *Object,
            ArrayRef<const clang::Expr *> Arguments) {
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    if (Object && F->isTrivial() && !isa<CXXDestructorDecl>(F))
      update(Object);
    for (const ValueDecl *D : scan(F)) {
      const auto *P = dyn_cast_if_present<ParmVarDecl>(D);
      if (!D && Object)
        update(Object, Object->getType()->isPointerType());
      else if (P && declaresSameEntity(cast<Decl>(P->getDeclContext()), F) &&
               P->getFunctionScopeIndex() < Arguments.size())
        update(Arguments[P->getFunctionScopeIndex()],
               P->getType()->isPointerType());
      else if (D && Method && Method->getParent()->isLambda())
        Found.Updated.insert(D);
    }
  }

  void call(const CallExpr *E) {
    const FunctionDecl *F = E->getDirectCallee();
    if (isa<CXXPseudoDestructorExpr>(E->getCallee()->IgnoreParens()))
      return;
    if (!F)
      return hazard("it makes an indirect call in code that the host compiles");
    ArrayRef<const clang::Expr *> Arguments(E->getArgs(), E->getNumArgs());
    auto Behind = [&](size_t I) {
      return QualType(Arguments[I]
                          ->IgnoreParenCasts()
                          ->getType()
                          ->getPointeeOrArrayElementType(),
                      0);
    };
    if (llvm::is_contained({"memcpy", "memmove"}, libraryName(F)) &&
        isAuthors(E))
      reinterpret(Behind(1), Behind(0));
    const auto *OfMember = dyn_cast<CXXMemberCallExpr>(E);
    const clang::Expr *Object = OfMember ? OfMember->getImplicitObjectArgument()
                                : hasThis(F) ? Arguments.consume_front()
                                             : nullptr;
    if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
        Method && Method->isVirtual() &&
        !(derivesFromStandard(Method->getParent(), {"exception"}) &&
          Method->getNameAsString() == "what") &&
        !declaresSameEntity(Method->getDevirtualizedMethod(Object, false), F))
      hazard("it makes a virtual call in code that the host compiles");
    call(F, Object, Arguments);
  }

  /// Whether it only asks what processor this is, and saves a register for
  /// that.
  static bool isCpuid(const AsmStmt *S) {
    const auto *Code = dyn_cast<GCCAsmStmt>(S);
    std::string Text = Code ? Code->getAsmString() : "";
    return StringRef(Text).contains("cpuid") &&
           !StringRef(Text).trim().contains('\n') &&
           llvm::all_of(llvm::split(Text, ';'), [](StringRef Step) {
             return Step.trim() == "cpuid" ||
                    (Step.trim().starts_with("xchg") && !Step.contains('('));
           });
  }

  void assembly(const AsmStmt *S) {
    bool Acts = (S->isVolatile() && !isCpuid(S)) || S->getNumOutputs() == 0;
    for (unsigned I = 0; I < S->getNumClobbers(); ++I)
      Acts |= S->getClobber(I) == "memory";
    if (Acts)
      hazard("it holds inline assembly that may have any effect");
    for (const clang::Expr *Output : S->outputs())
      update(Output);
  }

  void conversion(const CastExpr *E) {
    QualType From = E->getSubExpr()->getType(), To = E->getType();
    if (To->isPointerType() && From->isPointerType())
      std::tie(From, To) =
          std::pair(From->getPointeeType(), To->getPointeeType());
    else if (!E->isGLValue())
      To = From;
    // The pointers in a const object may lead to others that are not.
    Found.DropsConst |= From.isConstQualified() &&
                        (!To.isConstQualified() ||
                         (mayHoldAddresses(To) && !mayHoldAddresses(From)));
    if (E->getCastKind() == CK_IntegralToPointer)
      hazard("it turns an integer into a pointer in code that the host "
             "compiles");
    // Fresh memory has no type yet, and a library knows what its buffers hold.
    const auto *Call = dyn_cast<CallExpr>(E->getSubExpr()->IgnoreParens());
    if (isa<BuiltinBitCastExpr>(E))
      reinterpret(E->getSubExpr()->getType(), E->getType());
    else if (llvm::is_contained({CK_BitCast, CK_LValueBitCast},
                                E->getCastKind()) &&
             isAuthors(E) && !(Call && allocates(Call->getDirectCallee())))
      reinterpret(From, To);
  }

  bool isAuthors(const clang::Expr *E) const {
    const SourceManager &Sources = Context.getSourceManager();
    return !Sources.isInSystemHeader(Sources.getExpansionLoc(E->getExprLoc()));
  }

  /// The caller cannot tell where pointers lead that it has not seen as such.
  void reinterpret(QualType From, QualType To) {
    if (!mayHoldAddresses(From) && mayHoldAddresses(To))
      hazard("it takes other data for a pointer in code that the host "
             "compiles");
  }

  void visit(const clang::Stmt *S) {
    if (const auto *Ref = dyn_cast<DeclRefExpr>(S)) {
      const VarDecl *V = Ref->getDecl()->getPotentiallyDecomposedVarDecl();
      if (const auto *Binding = dyn_cast<BindingDecl>(Ref->getDecl()))
        scan(Binding->getBinding());
      if (V && Ref->isNonOdrUse() == NOUR_Constant)
        constant(V);
      else if (V && !Ref->isNonOdrUse())
        global(V);
      else if (isa<TemplateParamObjectDecl>(Ref->getDecl()) &&
               mayHoldAddresses(Ref->getType()))
        hazard("it uses the pointers in a template's argument");
    } else if (const auto *Member = dyn_cast<MemberExpr>(S)) {
      if (const auto *V = dyn_cast<VarDecl>(Member->getMemberDecl()))
        global(V);
      else if (const auto *F = dyn_cast<FieldDecl>(Member->getMemberDecl()))
        field(F);
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      call(Call);
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      call(Construct->getConstructor(), nullptr,
           {Construct->getArgs(), Construct->getNumArgs()});
      destroy(Construct->getType());
    } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S)) {
      scan(Inherited->getConstructor());
    } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(S)) {
      destroy(Temporary->getType());
    } else if (const auto *Held = dyn_cast<MaterializeTemporaryExpr>(S)) {
      ExtendsTemporary |= Held->getStorageDuration() == SD_Static;
    } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
      scan(List->getArrayFiller());
      destroy(List->getType());
    } else if (const auto *New = dyn_cast<CXXNewExpr>(S)) {
      scan(New->getOperatorNew());
    } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(S)) {
      const CXXRecordDecl *Class =
          Delete->getDestroyedType()->getAsCXXRecordDecl();
      if (Class && Class->hasDefinition() && Class->isPolymorphic())
        hazard("it makes a virtual call in code that the host compiles");
      destroy(Delete->getDestroyedType());
      scan(Delete->getOperatorDelete());
    } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S)) {
      scan(Argument->getExpr());
    } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S)) {
      scan(Default->getExpr());
    } else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(S)) {
      scan(Opaque->getSourceExpr());
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        declaration(D);
    } else if (const auto *Handler = dyn_cast<CXXCatchStmt>(S)) {
      if (const VarDecl *Caught = Handler->getExceptionDecl())
        scan(Caught->getInit());
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
      if (Binary->isAssignmentOp())
        update(Binary->getLHS());
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(S)) {
      if (Unary->isIncrementDecrementOp())
        update(Unary->getSubExpr());
    } else if (const auto *Cast = dyn_cast<CastExpr>(S)) {
      conversion(Cast);
    } else if (const auto *Assembly = dyn_cast<AsmStmt>(S)) {
      assembly(Assembly);
    } else if (const auto *Captured = dyn_cast<CapturedStmt>(S)) {
      scan(Captured->getCapturedStmt());
    }
  }

  void field(const FieldDecl *F) {
    Found.DropsConst |= F->isMutable();
    if (F->getParent()->isUnion() && !isOfSystem(F))
      for (const FieldDecl *Other : F->getParent()->fields()) {
        Found.DropsConst |= mayHoldAddresses(Other->getType());
        reinterpret(Other->getType(), F->getType());
      }
  }

  void declaration(const Decl *D) {
    if (const auto *V = dyn_cast<VarDecl>(D))
      destroy(V->getType());
    if (const auto *Cleanup = D->getAttr<CleanupAttr>())
      scan(Cleanup->getFunctionDecl());
    if (const auto *Whole = dyn_cast<DecompositionDecl>(D))
      for (const BindingDecl *Binding : Whole->bindings())
        if (const VarDecl *Holder = Binding->getHoldingVar())
          scan(Holder->getInit());
  }

  ASTContext &Context;
  llvm::DenseMap<const FunctionDecl *, UpdatedVariables> Scanned;
  llvm::DenseSet<const VarDecl *> Globals, Constants;
};

} // namespace

HostEffects effectsOnHost(const FunctionDecl *F) {
  EffectScan Scan(F->getASTContext());
  F = F->getMostRecentDecl();
  Scan.Found.Updated = Scan.scan(F);
  Scan.Found.OnlyReads = F->hasAttr<ConstAttr>() || F->hasAttr<PureAttr>();
  Scan.Found.Code.Stops = neverReturns(F) && !Scan.Jumps;
  return std::move(Scan.Found);
}

HostEffects effectsOnHost(const clang::Stmt *S, ASTContext &Context) {
  EffectScan Scan(Context);
  Scan.scan(S);
  return std::move(Scan.Found);
}

bool mayInitialiseEarly(const VarDecl *Static) {
  EffectScan Scan(Static->getASTContext());
  Scan.scan(Static->getInit());
  // Clang constructs such a temporary only in the first function that has it.
  return Scan.Found.Code.Hazard.empty() && !Scan.Found.Code.ReadsGlobals &&
         !Scan.ExtendsTemporary && !usesOwnCall(Static->getInit());
}

} // namespace offloadcc
