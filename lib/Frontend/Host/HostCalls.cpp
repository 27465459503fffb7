#include "../AST/Constructs.h"
#include "../Dialects/Dialects.h"
#include "Host.h"
#include "NodeBuilder.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Over a shorter range, the host's own `simd` loop gains more from being
/// inline. The second is for one that calls nothing, unless a device is named.
constexpr uint64_t MinSimdRange = 256, MinPlainSimdRange = 16384;

/// Builds `glue((void *[]){&a, &b, 0})`.
class CallBuilder : public NodeBuilder {
public:
  CallBuilder(ASTContext &Context, FunctionDecl *In, SourceLocation Loc)
      : NodeBuilder(Context, Loc), In(In) {}

  using NodeBuilder::call;

  clang::Expr *use(const ValueDecl *D) {
    return DeclRefExpr::Create(Context, {}, {}, const_cast<ValueDecl *>(D),
                               /*RefersToEnclosingVariableOrCapture=*/
                               functionAround(D) != In || D->isInitCapture(),
                               Loc, D->getType().getNonReferenceType(),
                               VK_LValue);
  }

  void addAddress(const ValueDecl *D) {
    clang::Expr *Ref = use(D);
    add(UnaryOperator::Create(Context, Ref, UO_AddrOf,
                              Context.getPointerType(Ref->getType()),
                              VK_PRValue, OK_Ordinary, Loc, false, {}));
  }

  void addCopy(const ValueDecl *D) {
    QualType T = D->getType().getUnqualifiedType();
    add(array({cast(CK_LValueToRValue, use(D), T)}, T));
  }

  void addThis() {
    add(CXXThisExpr::Create(Context, Loc, Context.VoidPtrTy, true));
  }

  void addSize(QualType T) {
    QualType Size = Context.getSizeType();
    add(array({new (Context) UnaryExprOrTypeTraitExpr(
                  UETT_SizeOf, Context.getTrivialTypeSourceInfo(T, Loc), Size,
                  Loc, Loc)},
              Size));
  }

  void addNull() { add(zero(Context.VoidPtrTy)); }

  clang::Expr *call(StringRef Symbol) {
    return call(Symbol, Context.VoidTy, addresses());
  }

  /// Whether the device has taken the call.
  clang::Expr *offer(StringRef Symbol, const OMPExecutableDirective *D) {
    clang::Expr *Arguments = addresses();
    std::vector<clang::Expr *> Given = {
        address(function(Symbol, Context.VoidTy, Arguments->getType())),
        Arguments};
    if (!D)
      return holds(call("offloadcc_offer", Context.IntTy, Given));
    const auto *Threads = D->getSingleClause<OMPNumThreadsClause>();
    Given.push_back(Threads
                        ? cast(CK_IntegralCast,
                               valueOf(Threads->getNumThreads()), Context.IntTy)
                        : number(0, Context.IntTy));
    clang::Expr *Taken =
        holds(call("offloadcc_offer_construct", Context.IntTy, Given));
    for (const auto *If : D->getClausesOfKind<OMPIfClause>())
      Taken = both(valueOf(If->getCondition()), Taken);
    if (clang::Expr *Long = isLongSimdLoop(D))
      Taken = both(Long, Taken);
    return Taken;
  }

  /// `if (Taken) ; else D`
  clang::Stmt *unless(clang::Expr *Taken, OMPExecutableDirective *D) {
    // Other threads of the host are kept out as they were.
    for (const OMPCriticalDirective *Critical : factsOf(D, Context).Criticals) {
      VarDecl *Result =
          VarDecl::Create(Context, In, Loc, Loc, &Context.Idents.get("taken"),
                          Context.BoolTy, nullptr, SC_None);
      clang::Stmt *Parts[] = {
          new (Context) DeclStmt(DeclGroupRef(Result), Loc, Loc),
          OMPCriticalDirective::Create(
              Context, Critical->getDirectiveName(), Loc, Loc, {},
              BinaryOperator::Create(
                  Context, place(Result), Taken, BO_Assign, Context.BoolTy,
                  Context.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue,
                  OK_Ordinary, Loc, {})),
          cast(CK_LValueToRValue, place(Result), Context.BoolTy)};
      Taken = new (Context)
          StmtExpr(CompoundStmt::Create(Context, Parts, {}, Loc, Loc),
                   Context.BoolTy, Loc, Loc, 0);
    }
    // In a team, this thread may hold those locks already.
    if (isa<StmtExpr>(Taken))
      Taken = both(binary(BO_EQ, call("omp_in_parallel", Context.IntTy, {}),
                          number(0, Context.IntTy), Context.BoolTy),
                   Taken);
    return IfStmt::Create(Context, Loc, IfStatementKind::Ordinary, nullptr,
                          nullptr, Taken, Loc, Loc, new (Context) NullStmt(Loc),
                          Loc, D);
  }

  /// Has the runtime call the glue later, with copies of the `Listed` bytes at
  /// each address.
  clang::Expr *spawn(StringRef Symbol, ArrayRef<uint64_t> Listed,
                     bool Suspended, QualType Handle) {
    std::vector<clang::Expr *> Sizes;
    for (uint64_t Size : Listed)
      Sizes.push_back(number(Size, Context.UnsignedLongTy));
    clang::Expr *Arguments = addresses();
    PresumedLoc At = Context.getSourceManager().getPresumedLoc(Loc);
    clang::Expr *Where = Context.getPredefinedStringLiteralFromCache(
        Location{At.getFilename(), At.getLine(), At.getColumn()}.str());
    return call(
        "offloadcc_spawn", Handle,
        {address(function(Symbol, Context.VoidTy, Arguments->getType())),
         Arguments, array(Sizes, Context.UnsignedLongTy),
         number(Listed.size(), Context.UnsignedIntTy),
         number(Suspended, Context.UnsignedIntTy), decayed(Where)});
  }

private:
  clang::Expr *binary(BinaryOperatorKind Kind, clang::Expr *Left,
                      clang::Expr *Right, QualType T) {
    return BinaryOperator::Create(Context, Left, Right, Kind, T, VK_PRValue,
                                  OK_Ordinary, Loc, {});
  }

  clang::Expr *both(clang::Expr *Left, clang::Expr *Right) {
    return binary(BO_LAnd, Left, Right, Context.BoolTy);
  }

  /// Null unless D is a `simd` loop whose length the host can tell.
  clang::Expr *isLongSimdLoop(const OMPExecutableDirective *D) {
    std::optional<CanonicalLoop> L =
        isa<OMPSimdDirective>(D) && !D->hasClausesOfKind<OMPCollapseClause>()
            ? CanonicalLoop::match(D->getRawStmt()->IgnoreContainers())
            : std::nullopt;
    auto IsPlain = [&](const clang::Expr *E) {
      return E->getType()->isIntegerType() &&
             !E->HasSideEffects(Context, /*IncludePossibleEffects=*/false);
    };
    if (!L || !IsPlain(L->First) || !IsPlain(L->Bound))
      return nullptr;
    QualType T = Context.LongLongTy;
    clang::Expr *Low = cast(CK_IntegralCast, valueOf(L->First), T),
                *High = cast(CK_IntegralCast, valueOf(L->Bound), T);
    if (L->Test == BO_GT || L->Test == BO_GE ||
        (L->Test == BO_NE && L->Subtracts))
      std::swap(Low, High);
    auto Reaches = [&](uint64_t Range) {
      return binary(BO_GE, binary(BO_Sub, High, Low, T), number(Range, T),
                    Context.BoolTy);
    };
    if (anyNode(L->Written->getBody(), [](const clang::Stmt *S) {
          return isa<CallExpr>(S) && !isa<CXXOperatorCallExpr>(S);
        }))
      return Reaches(MinSimdRange);
    return both(Reaches(MinSimdRange),
                binary(BO_LOr, Reaches(MinPlainSimdRange),
                       holds(call("offloadcc_names_device", Context.IntTy, {})),
                       Context.BoolTy));
  }

  clang::Expr *holds(clang::Expr *Number) {
    return cast(CK_IntegralToBoolean, Number, Context.BoolTy);
  }

  clang::Expr *valueOf(const clang::Expr *Written) {
    auto *E = const_cast<clang::Expr *>(writtenValue(Written));
    // Inside a directive, Clang takes the function's variables for captures.
    forEachNode(E, [&](const clang::Stmt *S) {
      for (clang::Stmt *&Child : const_cast<clang::Stmt *>(S)->children())
        if (const auto *Ref = dyn_cast_if_present<DeclRefExpr>(Child);
            Ref && Ref->refersToEnclosingVariableOrCapture() &&
            !Ref->isNonOdrUse())
          Child = use(Ref->getDecl());
    });
    return E->isGLValue() ? cast(CK_LValueToRValue, E, E->getType()) : E;
  }

  void add(clang::Expr *Pointer) {
    Addresses.push_back(cast(CK_BitCast, Pointer, Context.VoidPtrTy));
  }

  clang::Expr *decayed(clang::Expr *Array) {
    return cast(CK_ArrayToPointerDecay, Array,
                Context.getArrayDecayedType(Array->getType()));
  }

  clang::Expr *array(std::vector<clang::Expr *> Elements, QualType Element) {
    Elements.push_back(zero(Element)); // An array cannot be empty.
    QualType T =
        Context.getConstantArrayType(Element, llvm::APInt(64, Elements.size()),
                                     nullptr, ArraySizeModifier::Normal, 0);
    auto *List = new (Context) InitListExpr(Context, Loc, Elements, Loc);
    List->setType(T);
    return decayed(new (Context) CompoundLiteralExpr(
        Loc, Context.getTrivialTypeSourceInfo(T), T, VK_LValue, List,
        /*fileScope=*/false));
  }

  clang::Expr *addresses() { return array(Addresses, Context.VoidPtrTy); }

  FunctionDecl *In;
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

void replaceStatement(ASTContext &Context, const Region &R,
                      const HostInterface::Entry &Entry) {
  const Marked &Block = *R.Statement;
  llvm::StringMap<const ValueDecl *> Variables;
  forEachHostVariable(R.Function, nullptr, [&](const VarDecl *D) {
    Variables[declarationKey(D)] = D;
    if (const auto *Whole = dyn_cast<DecompositionDecl>(D))
      for (const BindingDecl *Binding : Whole->bindings())
        Variables[declarationKey(Binding)] = Binding;
  });
  llvm::StringMap<const VariableArrayType *> Arrays;
  forEachHostArray(R.Function, nullptr,
                   [&](const std::string &Key, const VariableArrayType *Array) {
                     Arrays[Key] = Array;
                   });
  llvm::StringMap<uint64_t> Listed;
  if (Block.List)
    for (const clang::Expr *Item : itemsOf(Block.List))
      if (const VarDecl *D = listedVariable(Item)) {
        Variables[declarationKey(D)] = D;
        Listed[declarationKey(D)] =
            Context.getTypeSizeInChars(D->getType().getNonReferenceType())
                .getQuantity();
      }
  CallBuilder Call(Context, R.Function, Block.Whole->getBeginLoc());
  std::vector<uint64_t> Sizes;
  for (const std::string &Key : Entry.Arguments) {
    Sizes.push_back(Listed.lookup(Key));
    if (Key == ThisKey) {
      Call.addThis();
    } else if (const ValueDecl *D = Variables.lookup(Key)) {
      // The host's own loop would be slower if an address had escaped.
      bool IsCopied = Block.isOffer() && isa<VarDecl>(D) &&
                      !D->getType()->isVariablyModifiedType() &&
                      !Entry.Exposed.contains(Key) &&
                      !Entry.Written.contains(Key);
      IsCopied ? Call.addCopy(D) : Call.addAddress(D);
      checkType(D, Entry.Types);
    } else if (const VariableArrayType *Array = Arrays.lookup(Key)) {
      Call.addSize(QualType(Array, 0));
    } else {
      Call.addNull();
    }
  }
  if (auto *D = dyn_cast<OMPExecutableDirective>(Block.Whole)) {
    *R.Slot = Call.unless(Call.offer(Entry.Symbol, D), D);
    return;
  }
  if (auto *If = dyn_cast<IfStmt>(Block.Whole)) {
    If->setCond(Call.offer(Entry.Symbol, nullptr));
    If->setThen(new (Context) NullStmt(If->getBeginLoc()));
    return;
  }
  for (clang::Stmt *&Part : Block.Whole->children())
    Part = new (Context) NullStmt(Block.Whole->getBeginLoc());
  auto TypeOf = [](clang::Stmt **S) {
    return cast<clang::Expr>(*S)->getType();
  };
  if (R.Handle)
    *R.Handle = Call.spawn(Entry.Symbol, Sizes, R.Suspended, TypeOf(R.Handle));
  else
    *Block.Whole->child_begin() = Call.call(Entry.Symbol);
  if (R.UnusedHandle)
    *R.UnusedHandle = Call.zero(TypeOf(R.UnusedHandle));
}

} // namespace

void replaceRegions(ASTContext &Context, ArrayRef<Region> Regions,
                    const HostInterface &Host) {
  for (const Region &R : Regions) {
    auto Found = Host.Entries.find(R.Key);
    if (Found == Host.Entries.end()) {
      report(Context.getDiagnostics(), R.Function->getLocation(),
             Diag::MissingInContext, R.Function->getNameAsString(),
             HostContext);
      continue;
    }
    const HostInterface::Entry &Entry = Found->second;
    if (R.Statement)
      replaceStatement(Context, R, Entry);
    else
      replaceKernel(Context, R.Function, Entry.Symbol);
  }
}

void checkType(const ValueDecl *D, const llvm::StringMap<std::string> &Types) {
  auto Found = Types.empty() ? Types.end() : Types.find(declarationKey(D));
  if (Found != Types.end() &&
      Found->second != D->getType().getCanonicalType().getAsString())
    report(D->getASTContext().getDiagnostics(), D->getLocation(),
           Diag::TypeDiffers, D->getName());
}

} // namespace offloadcc
