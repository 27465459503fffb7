// The functions through which device code on a CPU runs the host's own code.
// Each takes the address of its result, and then that of each parameter that
// its function has in the IR. So calling conventions are left to Clang. Last
// comes `offloadcc_await_end`, for an exception that the thunk has to report.

#include "../AST/WrittenSpaces.h"
#include "../Dialects/Dialects.h"
#include "../Dialects/WithDialects.h"
#include "../FunctionLowering/FunctionLowering.h"
#include "Host.h"
#include "NodeBuilder.h"
#include "offloadcc/IR/Reachable.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Instructions.h"

using namespace clang;

namespace offloadcc {

/// Has a function emitted if the host is to define it, and gives its symbol.
static StringRef requestCode(CodeGenerator &Generator, const FunctionDecl *F) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(F);
  const auto *Destructor = dyn_cast<CXXDestructorDecl>(F);
  bool IsWhole = (Constructor || Destructor) &&
                 cast<CXXMethodDecl>(F)->getParent()->getNumVBases() != 0;
  GlobalDecl Which =
      Constructor ? GlobalDecl(Constructor, IsWhole ? Ctor_Complete : Ctor_Base)
      : Destructor ? GlobalDecl(Destructor, IsWhole ? Dtor_Complete : Dtor_Base)
                   : GlobalDecl(F->getMostRecentDecl());
  return Generator.GetAddrOfGlobal(Which, /*isForDefinition=*/false)
      ->stripPointerCasts()
      ->getName();
}

/// The glue initialises statics, and the runtime calls the code of a `throw`.
static bool isCalledByDevice(const Thunk &Code) {
  return !Code.Static && !Code.Throws;
}

namespace {

class ThunkBuilder : NodeBuilder {
public:
  ThunkBuilder(ASTContext &Context, const Thunk &Code)
      : NodeBuilder(Context, {}), Code(Code) {}

  /// What is to stand in an excerpt while its code is generated. The host may
  /// compile the same statements in their own function too, and a template's
  /// instances share those that do not depend on it.
  struct Changes {
    llvm::DenseMap<clang::Stmt **, clang::Stmt *> Slots;
    /// Not every use has a parent that can replace it, so these trade bytes.
    llvm::DenseMap<DeclRefExpr *, DeclRefExpr *> Uses;

    void swap() {
      for (auto &[Slot, Other] : Slots)
        std::swap(*Slot, Other);
      for (auto [Use, Other] : Uses)
        std::swap_ranges(reinterpret_cast<char *>(Use),
                         reinterpret_cast<char *>(Use + 1),
                         reinterpret_cast<char *>(Other));
    }
  } Changed;

  FunctionDecl *build(CodeGenerator &Generator) {
    const FunctionDecl *Model = Code.Callee ? Code.Callee : Code.Around;
    Loc = Model ? Model->getLocation() : Code.Static->getLocation();
    if (Code.Callee) {
      callFunction(Code.IsIndirect ? "" : requestCode(Generator, Code.Callee));
    } else if (Code.Around) {
      runExcerpt();
    } else {
      start(0);
      initialise(Code.Static);
    }
    if (const auto *Features = Model ? Model->getAttr<TargetAttr>() : nullptr)
      Result->addAttr(Features->clone(Context));
    if (Code.Around && Code.Around->hasAttr<StrictFPAttr>())
      Result->addAttr(StrictFPAttr::CreateImplicit(Context));
    Result->setBody(braces(Body));
    if (isCalledByDevice(Code) && Context.getLangOpts().CXXExceptions)
      stopForExceptions();
    return Result;
  }

private:
  void start(size_t Count) {
    Count += isCalledByDevice(Code);
    FunctionProtoType::ExtProtoInfo More;
    if (Context.getLangOpts().CPlusPlus && !Code.Throws)
      More.ExceptionSpec.Type = EST_BasicNoexcept;
    Result = function(Code.Symbol, Context.VoidTy,
                      SmallVector<QualType>(Count, Context.VoidPtrTy), More);
    Result->setImplicit();
    Result->addAttr(NoDebugAttr::CreateImplicit(Context));
  }

  clang::Stmt *braces(ArrayRef<clang::Stmt *> Parts) {
    return CompoundStmt::Create(Context, Parts, {}, Loc, Loc);
  }

  /// How the error for an exception starts.
  std::string startOfError() const {
    const SourceManager &Sources = Context.getSourceManager();
    PresumedLoc At = Sources.getPresumedLoc(
        Sources.getFileLoc(Code.Callee ? Loc : Code.Part.Code->getBeginLoc()));
    if (At.isInvalid())
      return "an exception leaves a call through a pointer";
    SmallString<128> File = StringRef(At.getFilename());
    Context.getLangOpts().remapPathPrefix(File);
    return Location{File, At.getLine(), At.getColumn()}.str() +
           ": an exception leaves " +
           (Code.Callee ? "'" + Code.Callee->getQualifiedNameAsString() + "'"
                        : "this statement");
  }

  /// As after a `throw` in device code, no handler of the host is reached.
  void stopForExceptions() {
    std::string Start = startOfError();
    clang::Expr *Text = cast(
        CK_ArrayToPointerDecay,
        clang::StringLiteral::Create(
            Context, Start, StringLiteralKind::Ordinary, /*Pascal=*/false,
            Context.getStringLiteralArrayType(Context.CharTy, Start.size()),
            Loc),
        Context.getPointerType(Context.CharTy.withConst()));
    clang::Stmt *Stop = call("offloadcc_stop_for_exception", Context.VoidTy,
                             {Text, parameter(Result->getNumParams() - 1)});
    clang::Stmt *Handler =
        new (Context) CXXCatchStmt(Loc, nullptr, braces(Stop));
    clang::Stmt *Try = CXXTryStmt::Create(
        Context, Loc, llvm::cast<CompoundStmt>(Result->getBody()), Handler);
    Result->setBody(braces(Try));
  }

  clang::Expr *read(clang::Expr *Place) {
    return cast(CK_LValueToRValue, Place,
                Place->getType().getUnqualifiedType());
  }

  clang::Expr *unary(UnaryOperatorKind Kind, clang::Expr *E, QualType T,
                     ExprValueKind Category) {
    return UnaryOperator::Create(Context, E, Kind, T, Category, OK_Ordinary,
                                 Loc, false, {});
  }

  clang::Expr *binary(BinaryOperatorKind Kind, clang::Expr *Left,
                      clang::Expr *Right, QualType T) {
    return BinaryOperator::Create(Context, Left, Right, Kind, T, VK_PRValue,
                                  OK_Ordinary, Loc, {});
  }

  clang::Expr *at(clang::Expr *Pointer, QualType T) {
    return unary(UO_Deref, cast(CK_BitCast, Pointer, Context.getPointerType(T)),
                 T, VK_LValue);
  }

  clang::Expr *parameter(unsigned I) {
    return read(place(Result->getParamDecl(I)));
  }

  /// The next parameter in the IR, or for a `throw` the next slot.
  clang::Expr *nextPlace(QualType T) {
    return Code.Throws ? slot(parameter(0), VariadicSlotSize * Taken++, T)
                       : at(parameter(++Taken), T);
  }

  clang::Expr *next(QualType T) { return read(nextPlace(T)); }

  /// The place of an object in a row of slots, as variadic arguments are.
  clang::Expr *slot(clang::Expr *Row, uint64_t Offset, QualType T) {
    QualType Bytes = Context.getPointerType(Context.CharTy);
    return at(binary(BO_Add, cast(CK_BitCast, Row, Bytes),
                     number(Offset, Context.LongTy), Bytes),
              T);
  }

  VarDecl *variable(QualType T, clang::Expr *Init) {
    VarDecl *V =
        VarDecl::Create(Context, Result, Loc, Loc, &Context.Idents.get("held"),
                        T, nullptr, SC_None);
    V->setInit(Init);
    return V;
  }

  clang::Stmt *declaration(const VarDecl *V) {
    return new (Context)
        DeclStmt(DeclGroupRef(const_cast<VarDecl *>(V)), Loc, Loc);
  }

  /// `new (Pointer) T(Value)`, which code generation takes in C too.
  clang::Expr *construct(clang::Expr *Pointer, clang::Expr *Value) {
    QualType T = Value->getType();
    if (T->isVoidType())
      return Value;
    FunctionDecl *New =
        declare(Context.DeclarationNames.getCXXOperatorName(OO_New),
                Context.VoidPtrTy, {Context.getSizeType(), Context.VoidPtrTy});
    return CXXNewExpr::Create(
        Context, /*IsGlobalNew=*/true, New, nullptr,
        ImplicitAllocationParameters(AlignedAllocationMode::No), false, Pointer,
        {}, std::nullopt, CXXNewInitializationStyle::Parens, Value,
        Context.getPointerType(T), Context.getTrivialTypeSourceInfo(T, Loc),
        Loc, Loc);
  }

  /// The callee is declared anew, with pointers for `this` and for the objects
  /// that the caller has made.
  void callFunction(StringRef Symbol) {
    const FunctionDecl *F = Code.Callee;
    QualType Returned = F->getReturnType();
    bool InMemory = isPassedInMemory(Returned);
    start(1 + hasThis(F) + InMemory + F->getNumParams() + F->isVariadic() +
          Code.IsIndirect);
    SmallVector<clang::Expr *> Given;
    if (hasThis(F))
      Given.push_back(next(Context.VoidPtrTy));
    clang::Expr *Into = InMemory ? next(Context.VoidPtrTy) : parameter(0);
    for (const ParmVarDecl *P : F->parameters())
      Given.push_back(next(P->getType()->isPointerOrReferenceType() ||
                                   isPassedInMemory(P->getType())
                               ? Context.VoidPtrTy
                               : P->getType()));
    FunctionProtoType::ExtProtoInfo More(
        F->getType()->castAs<FunctionType>()->getCallConv());
    More.Variadic = F->isVariadic();
    FunctionDecl *Callee = function(
        Symbol,
        Returned->isPointerOrReferenceType() ? Context.VoidPtrTy
                                             : Returned.getUnqualifiedType(),
        llvm::map_to_vector(Given, [](auto *E) { return E->getType(); }), More);
    uint64_t Offset = 0;
    clang::Expr *Packed = F->isVariadic() ? next(Context.VoidPtrTy) : nullptr;
    for (QualType T : Code.Variadic) {
      Given.push_back(read(slot(Packed, Offset, T)));
      Offset += llvm::alignTo(Context.getTypeSizeInChars(T).getQuantity(),
                              VariadicSlotSize);
    }
    auto *Call = llvm::cast<CallExpr>(call(Callee, Given));
    QualType Pointer = Call->getCallee()->getType();
    if (Code.InTable)
      Call->setCallee(
          read(slot(next(Context.VoidPtrTy), *Code.InTable, Pointer)));
    else if (Code.IsIndirect)
      Call->setCallee(next(Pointer));
    Body.push_back(construct(Into, Call));
  }

  /// The statics that its value needs come first.
  void initialise(const VarDecl *Static) {
    if (!Initialised.insert(Static).second)
      return;
    forEachStaticIn(Static->getInit(), Static->getDeclContext());
    Body.push_back(declaration(Static));
  }

  void forEachStaticIn(const clang::Stmt *S, const DeclContext *Scope) {
    if (!S)
      return;
    const auto *Use = dyn_cast<DeclRefExpr>(S);
    if (const auto *V = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
        V && V->isStaticLocal() && !Use->isNonOdrUse() &&
        V->getDeclContext()->Encloses(Scope))
      initialise(V);
    for (const clang::Stmt *Child : S->children())
      forEachStaticIn(Child, Scope);
  }

  void turnIntoLoop(const Marked &Map) {
    report(Context.getDiagnostics(),
           Context.getSourceManager().getFileLoc(Map.Whole->getBeginLoc()),
           Diag::MapInOrder,
           "it stands in a statement that only the host can compile");
    QualType T = Map.Count->getType();
    VarDecl *Count = variable(T, const_cast<clang::Expr *>(Map.Count));
    VarDecl *Index = variable(T, unary(UO_Minus, number(1, T), T, VK_PRValue));
    clang::Stmt **Parts = llvm::cast<CompoundStmt>(Map.Whole)->body_begin();
    auto *Loop = llvm::cast<WhileStmt>(Parts[1]);
    Loop->setCond(binary(BO_LT, unary(UO_PreInc, place(Index), T, VK_PRValue),
                         read(place(Count)), Context.BoolTy));
    const_cast<VarDecl *>(Map.Index)->setInit(
        cast(CK_IntegralCast, read(place(Index)),
             Map.Index->getType().getUnqualifiedType()));
    Parts[0] = declaration(Count);
    Parts[1] = declaration(Index);
    Parts[2] = Loop;
  }

  clang::Stmt *leave(clang::Stmt *Exit, size_t Number, VarDecl *Returned) {
    SmallVector<clang::Stmt *> Parts;
    if (auto *Return = dyn_cast<ReturnStmt>(Exit);
        Return && Return->getRetValue())
      Parts.push_back(
          Returned ? construct(read(place(Returned)), Return->getRetValue())
                   : Return->getRetValue());
    Parts.push_back(construct(parameter(0), number(Number, Context.IntTy)));
    Parts.push_back(ReturnStmt::Create(Context, Loc, nullptr, nullptr));
    return braces(Parts);
  }

  void runExcerpt() {
    const Excerpt &Part = Code.Part;
    start(Code.Throws ? 1
                      : 1 + (Part.This != nullptr) + Part.Variables.size() +
                            Part.HasResult);
    auto Hold = [&](QualType T, clang::Expr *Init) {
      VarDecl *V = variable(T, Init);
      Body.push_back(declaration(V));
      return V;
    };
    auto HoldPointer = [&] {
      return Hold(Context.VoidPtrTy, next(Context.VoidPtrTy));
    };
    VarDecl *This = Part.This ? HoldPointer() : nullptr;
    llvm::DenseMap<const ValueDecl *, VarDecl *> References;
    for (const DeclRefExpr *Use : Part.Variables)
      References[Use->getDecl()] =
          Hold(Context.getLValueReferenceType(Use->getType()),
               Code.Throws && isThrownByValue(Use)
                   ? nextPlace(Use->getType())
                   : at(next(Context.VoidPtrTy), Use->getType()));
    VarDecl *Returned = Part.HasResult ? HoldPointer() : nullptr;

    auto *Moved = const_cast<clang::Stmt *>(Part.Code);
    auto Replace = [&](clang::Stmt *&Slot, clang::Stmt *New) {
      if (&Slot == &Moved)
        Slot = New;
      else
        Changed.Slots[&Slot] = New;
    };
    forEachSlot(Moved, [&](clang::Stmt *&S) {
      auto *Use = dyn_cast<DeclRefExpr>(S);
      auto Exit = llvm::find(Part.Exits, S);
      if (VarDecl *V = Use ? References.lookup(Use->getDecl()) : nullptr;
          V && !Use->isNonOdrUse())
        Changed.Uses[Use] = new (Context) DeclRefExpr(
            Context, V, false, Use->getType(), VK_LValue, Use->getLocation());
      else if (const auto *Self = dyn_cast<CXXThisExpr>(S))
        Replace(S, cast(CK_BitCast, read(place(This)), Self->getType()));
      else if (Exit != Part.Exits.end())
        Replace(S, leave(S, Exit - Part.Exits.begin() + 1, Returned));
      else if (isSetting(S))
        S = cast(CK_ToVoid, number(0, Context.IntTy), Context.VoidTy);
      else if (std::optional<Marked> Map = Marked::match(S))
        turnIntoLoop(*Map);
    });
    Body.push_back(Moved);
    if (!Code.Throws)
      Body.push_back(construct(parameter(0), number(0, Context.IntTy)));
  }

  const Thunk &Code;
  FunctionDecl *Result = nullptr;
  std::vector<clang::Stmt *> Body;
  unsigned Taken = 0;
  llvm::DenseSet<const VarDecl *> Initialised;
};

} // namespace

void addThunks(ASTContext &Context, DeferringConsumer &Consumer,
               CodeGenerator &Generator, const HostInterface &Interface) {
  bool MayCallBack = false;
  for (const Thunk &Code : llvm::make_second_range(Interface.Thunks)) {
    ThunkBuilder Builder(Context, Code);
    FunctionDecl *Built = Builder.build(Generator);
    auto Swap = [Changed = std::make_shared<ThunkBuilder::Changes>(
                     Builder.Changed)] { Changed->swap(); };
    Consumer.defer(Swap);
    Consumer.HandleTopLevelDecl(DeclGroupRef(Built));
    Consumer.defer(Swap);
    MayCallBack |= isCalledByDevice(Code);
  }
  for (const auto &Wanted : llvm::make_second_range(Interface.Addresses))
    if (MayCallBack && Wanted.Code)
      requestCode(Generator, Wanted.Code);
}

static llvm::StringSet<> calledThunks(const TranslationUnit &Unit) {
  llvm::StringSet<> Called;
  auto Add = [&](const std::shared_ptr<Module> &M, bool IsLibrary) {
    if (!M || (M->Roots.empty() && !IsLibrary))
      return;
    std::vector<Function *> All = allFunctions(*M);
    for (const Function *F : All)
      Called.insert(F->OnHost.Symbol);
    for (const Global *G : reachableGlobals(All))
      Called.insert_range(ArrayRef<StringRef>{G->Initialiser, G->Symbol});
  };
  Add(Unit.HostIR, false);
  Add(Unit.HostLibrary, true);
  for (const auto &Each : Unit.Contexts) {
    Add(Each.second.IR, false);
    Add(Each.second.Library, true);
  }
  return Called;
}

/// C and -fno-exceptions have no `try`, but a callee from elsewhere may throw.
/// The unwinder then asks the runtime about F's frame, which stops the run.
static void stopUnwindingAt(llvm::Function &F) {
  llvm::FunctionCallee Personality = F.getParent()->getOrInsertFunction(
      "offloadcc_stop_unwinding",
      llvm::FunctionType::get(llvm::Type::getInt32Ty(F.getContext()), true));
  F.setPersonalityFn(cast<llvm::Constant>(Personality.getCallee()));
  F.setUWTableKind(llvm::UWTableKind::Default);
  F.addFnAttr("disable-tail-calls", "true");
}

void pruneThunks(llvm::Module &Host, const HostInterface &Interface,
                 const TranslationUnit &Unit) {
  if (Interface.Thunks.empty())
    return;
  llvm::StringSet<> Called = calledThunks(Unit);
  llvm::SetVector<llvm::Function *> Optional;
  for (const Thunk &Code : llvm::make_second_range(Interface.Thunks)) {
    llvm::Function *F = Host.getFunction(Code.Symbol);
    assert(F && "code generation has seen every thunk");
    if (!Called.contains(Code.Symbol)) {
      F->eraseFromParent();
      continue;
    }
    // A file with no public names can be linked twice.
    F->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    F->setVisibility(llvm::GlobalValue::HiddenVisibility);
    if (isCalledByDevice(Code) && !F->hasPersonalityFn())
      stopUnwindingAt(*F);
    if (Code.IsOptional)
      Optional.insert(F);
  }
  // The link asks for such a callee if a CPU turns out to need it.
  auto IsOptional = [&](llvm::User *Use) {
    auto *Call = dyn_cast<llvm::CallBase>(Use);
    return Call && Optional.contains(Call->getFunction());
  };
  for (llvm::Function &F : Host)
    if (F.isDeclaration() && !F.isIntrinsic() && !F.use_empty() &&
        llvm::all_of(F.users(), IsOptional)) {
      F.setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
      F.setDSOLocal(F.hasHiddenVisibility());
    }
}

} // namespace offloadcc
