#include "../AST/WrittenSpaces.h"
#include "FunctionLowering.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

static bool holdsLabel(const clang::Stmt *S) {
  return anyNode(S, IsaPred<clang::LabelStmt, clang::SwitchCase>);
}

static bool isWrittenByMacro(clang::SourceLocation Loc,
                             ArrayRef<std::string> Macros,
                             const clang::ASTContext &Context) {
  const clang::SourceManager &Sources = Context.getSourceManager();
  // A loop in a macro's argument is not one that the macro writes.
  while (Loc.isMacroID() && Sources.isMacroArgExpansion(Loc))
    Loc = Sources.getImmediateSpellingLoc(Loc);
  for (; Loc.isMacroID(); Loc = Sources.getImmediateMacroCallerLoc(Loc))
    if (is_contained(Macros, clang::Lexer::getImmediateMacroName(
                                 Loc, Sources, Context.getLangOpts())))
      return true;
  return false;
}

std::string FunctionLowering::label(const void *Key, StringRef Name) {
  std::string &Label = Labels[Key];
  if (Label.empty())
    Label = (Name + "_" + Twine(Labels.size())).str();
  return Label;
}

static bool endsInJump(const Block &Body) {
  if (Body.empty())
    return false;
  const Stmt &Last = Body.back();
  return Last.isJump() || (Last.K == Stmt::Scope && Last.Text.empty() &&
                           endsInJump(Last.Bodies[0]));
}

Block FunctionLowering::block(const clang::Stmt *S) {
  if (mayLeave(S))
    return B.collect([&] { lowerOrLeave(S, [&] { B.emit(block(S)); }); });
  return B.scope([&] {
    const auto *Compound = dyn_cast_if_present<clang::CompoundStmt>(S);
    if (!Compound || Marked::match(S))
      return statement(S);
    ArrayRef<const clang::Stmt *> Rest(Compound->body_begin(),
                                       Compound->size());
    while (!Rest.empty() && (Rest.size() == 1 || !lowerThrowingEnd(Rest))) {
      Block One = B.collect([&] { statement(Rest.consume_front()); });
      // Templates return early on a constant, and what follows is not reached.
      if (endsInJump(One) && none_of(Rest, holdsLabel))
        Rest = {};
      B.emit(std::move(One));
    }
  });
}

/// Whether a body does more than compute with members.
static bool usesMoreThanMembers(const clang::Stmt *Body) {
  return !Body ||
         anyNode(Body, IsaPred<clang::CallExpr, clang::CXXConstructExpr,
                               clang::DeclRefExpr>);
}

/// Whether destroying a T runs a user's destructor that may act outside the
/// object.
static bool hasVisibleDestructor(clang::QualType T) {
  const clang::CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || Class->hasTrivialDestructor())
    return false;
  const clang::CXXDestructorDecl *Destructor = Class->getDestructor();
  bool Own = Destructor && Destructor->isUserProvided() &&
             usesMoreThanMembers(Destructor->getBody()) &&
             !Class->getASTContext().getSourceManager().isInSystemHeader(
                 Class->getLocation());
  auto IsVisible = [](const auto *Part) {
    return hasVisibleDestructor(Part->getType());
  };
  return Own || any_of(Class->fields(), IsVisible) ||
         any_of(make_pointer_range(Class->bases()), IsVisible);
}

void FunctionLowering::checkStaticLocal(const clang::VarDecl *D) {
  const clang::Expr *Init = D->getInit();
  // It must run at exit only if the declaration has been reached.
  if (hasVisibleDestructor(D->getType()))
    unsupported(D->getLocation(), "a static local that has a destructor");
  else if ((D->isUsed() || (Init && Init->HasSideEffects(Context))) &&
           !Unit.global(D)->Init && !computeStatic(D))
    unsupported(
        D->getLocation(),
        "a static local whose value depends on when it is first reached");
  if (Unit.Choices && Init)
    forEachNode(Init, [&](const clang::Stmt *S) {
      if (const auto *F = calleeOf(S); F && isDeviceOnly(F))
        unsupported(S, "a static local that depends on a space");
    });
}

/// As on the host, the variable that every `return` names is the result.
static bool isNamedResult(const clang::VarDecl *D) {
  return D && D->isNRVOVariable() && D->getType()->isRecordType() &&
         D->getASTContext().getLangOpts().ElideConstructors;
}

void FunctionLowering::variable(const clang::VarDecl *D) {
  clang::QualType T = D->getType();
  evaluateSizes(T);
  Variable *V = variableFor(Unit, D);
  if (!D->hasLocalStorage() && !V->Shared) {
    if (D->isStaticLocal() && !D->getTLSKind())
      checkStaticLocal(D);
    return;
  }
  if (V->Shared && D->hasExternalStorage())
    unsupported(D->getLocation(), "shared memory that a launch sizes");
  if (D->hasAttr<clang::CleanupAttr>())
    unsupported(D->getLocation(), "a cleanup function");
  if (T->isArrayType() && !T->isConstantSizeType() && !T.isTrivialType(Context))
    unsupported(D->getLocation(), "an array of objects of variable length");
  if (T->isArrayType() && !T->isConstantSizeType()) {
    // In C, a `const int` makes a length variable, though it is known.
    const Expr *Length = extent(T);
    V->Ty =
        Types.array(V->Ty, std::max<int64_t>(Length->asInt().value_or(0), 0));
    if (V->Ty->Count != 0)
      B.declare(V);
    else
      B.emit(Stmt::DeclareArray, Length).Var = V;
    Places[D] = B.member(B.use(V), 0);
    return;
  }

  bool IsResult = ResultObject && isNamedResult(D);
  const Expr *Place = Places[D] = IsResult ? ResultObject : B.use(V);
  const clang::Expr *Init = D->getInit();
  SaveAndRestore Reading(ReadsItself, Init && mentions(Init, D));
  B.fullExpression([&] {
    if (const Expr *Constant = IsResult ? nullptr : Unit.constantValue(D))
      return B.declare(V, Constant);
    if (!Init || needsPlace(Init)) {
      if (!IsResult)
        B.declare(V);
      if (Init)
        initialise({Place}, Init);
      return;
    }
    const Expr *Value = nullptr;
    Block Effects =
        B.collect([&] { Value = asWritten(initialValue(Init, V->Ty), T); });
    // An initialiser may take the address of its own variable.
    bool UsedEarly = usedVariables(Effects).contains(V);
    if (UsedEarly)
      B.declare(V);
    B.emit(std::move(Effects));
    if (UsedEarly)
      B.assign(Place, Value);
    else
      B.declare(V, Value);
  });
  B.atEndOf(IsResult ? Lifetime::Result : Lifetime::Scope,
            [&] { destroy(Place, T); });
  if (const auto *Whole = dyn_cast<clang::DecompositionDecl>(D))
    for (const clang::BindingDecl *Binding : Whole->bindings())
      if (Binding->getHoldingVar())
        variable(Binding->getHoldingVar());
}

void FunctionLowering::declaration(const clang::Decl *D) {
  if (const auto *V = dyn_cast_if_present<clang::VarDecl>(D))
    variable(V);
  else if (const auto *Alias = dyn_cast_if_present<clang::TypedefNameDecl>(D))
    evaluateSizes(Alias->getUnderlyingType());
}

void FunctionLowering::ifStatement(const clang::IfStmt *S) {
  if (S->isConsteval()) {
    statement(S->isNegatedConsteval() ? S->getThen() : S->getElse());
    return;
  }
  statement(S->getInit());
  declaration(S->getConditionVariable());
  const Expr *Condition = B.fullValue([&] { return condition(S->getCond()); });
  if (Condition->K == Op::Int && !holdsLabel(S)) {
    B.emitScope(block(Condition->asInt() == 0 ? S->getElse() : S->getThen()));
    return;
  }
  Block Then = block(S->getThen());
  B.emitIf(Condition, std::move(Then), block(S->getElse()));
}

void FunctionLowering::loop(const clang::Stmt *S, const clang::VarDecl *Tested,
                            const clang::Expr *Condition,
                            const clang::Expr *Step,
                            function_ref<void()> Body) {
  const Expr *Test = B.boolean(true);
  Block Next;
  Block Inside = B.scope([&] {
    Block Effects = B.collect([&] {
      declaration(Tested);
      if (Condition)
        Test = B.fullValue([&] { return condition(Condition); });
    });
    if (!Effects.empty()) {
      B.emit(std::move(Effects));
      B.breakUnless(std::exchange(Test, B.boolean(true)));
    }
    Block Iteration = B.scope(Body);
    Next = block(Step);
    // The step must stand in the scope of what the condition declares.
    if (Tested && Step) {
      expandExits(B, Iteration, [&](Stmt Exit) {
        if (Exit.K == Stmt::Continue)
          B.emit(copyBlock(B, Next, Substitution()));
        B.emit(std::move(Exit));
      });
      append_range(Iteration, std::exchange(Next, {}));
    }
    B.emit(std::move(Iteration));
  });
  Stmt &Loop = B.emit(Stmt::Loop, Test);
  Loop.Bodies.push_back(std::move(Inside));
  Loop.Bodies.push_back(std::move(Next));
  Loop.Simd =
      isa<clang::ForStmt>(S) &&
      isWrittenByMacro(S->getBeginLoc(), Unit.Options.SimdMacros, Context);
  Loop.Vouched = Loop.Simd && Unit.Options.TrustsMaps;
}

void FunctionLowering::returnStatement(const clang::ReturnStmt *S) {
  const clang::Expr *E = S->getRetValue();
  const clang::VarDecl *Named = S->getNRVOCandidate();
  if (E && returnedStream(Lowered)) {
    discard(E);
    return (void)B.emit(Stmt::Return, B.zero(Target.Result));
  }
  if (E && ResultPlace)
    B.assign(ResultPlace, value(E));
  else if (E && ResultObject && !isNamedResult(Named))
    initialise({ResultObject}, E);
  else if (E && !ResultObject && Target.Result->isVoid())
    discard(E);
  if (Target.Result->isVoid())
    B.emit(Stmt::Return);
  else if (Unit.M.Cxx && isNamedResult(Named) && Places.contains(Named))
    B.returnAtEnd(Places[Named]);
  else if (E && E->isGLValue() && E->getType()->isArrayType())
    B.emit(Stmt::Return,
           asWritten(B.cast(address(E), Target.Result), Parsed.Result));
  else
    B.emit(Stmt::Return,
           E ? asWritten(operand(E), Parsed.Result) : B.zero(Target.Result));
}

static bool isBroken(const clang::Stmt *S) {
  if (const auto *E = dyn_cast_if_present<clang::Expr>(S))
    return E->containsErrors() || E->isTypeDependent();
  const auto *Declarations = dyn_cast_if_present<clang::DeclStmt>(S);
  return Declarations && any_of(Declarations->decls(), [](const auto *D) {
           const auto *V = dyn_cast<clang::VarDecl>(D);
           return V && (V->isInvalidDecl() || V->getType()->isDependentType() ||
                        isBroken(V->getInit()));
         });
}

bool FunctionLowering::handleParseError(const clang::Stmt *S) {
  bool Simple = isa<clang::Expr, clang::DeclStmt>(S);
  if (Unit.How.For != Reading::Device || isa<clang::CompoundStmt>(S) ||
      !(Simple ? isBroken(S) : any_of(S->children(), isBroken)))
    return false;
  if (!isProbing())
    refuse(S->getBeginLoc(),
           Parsed.Errors.empty()
               ? message(Diag::Unsupported, "code with an error")
               : Parsed.Errors.front().Text);
  else if (!Simple)
    for (const clang::Stmt *Part : S->children())
      statement(Part);
  else if (const auto *Declarations = dyn_cast<clang::DeclStmt>(S))
    for (const clang::Decl *D : Declarations->decls())
      if (const auto *V = dyn_cast<clang::VarDecl>(D);
          V && !V->isInvalidDecl() && !V->getType()->isDependentType())
        Places[V] = B.use(variableFor(Unit, V));
  return true;
}

void FunctionLowering::map(const Marked &M) {
  const Expr *Count = B.fullValue([&] { return value(M.Count); });
  Variable *Index = variableFor(Unit, M.Index);
  Places[M.Index] = B.use(Index);
  SaveAndRestore Inside(InMap, true);
  Block Body = block(M.Body);
  Stmt &S = B.emit(Stmt::Map, Count);
  S.Var = Index;
  S.Vouched = Unit.Options.TrustsMaps;
  S.Offered = InOffer;
  S.Bodies.push_back(std::move(Body));
}

void FunctionLowering::statement(const clang::Stmt *S) {
  if (!S || isa<clang::NullStmt>(S) || handleParseError(S))
    return;
  if (mayLeave(S))
    return lowerOrLeave(S, [&] { statement(S); });
  SaveAndRestore Written(Here, S->getBeginLoc());
  SaveAndRestore At(B.Loc, Unit.location(S->getBeginLoc()));
  SaveAndRestore Deeper(Depth, Depth + 1);
  auto Scoped = [&](function_ref<void()> F) { B.emitScope(B.scope(F)); };
  if (Depth > MaxNesting) {
    refuse(S->getBeginLoc(), message(Diag::TooDeep, MaxNesting));
  } else if (const auto *E = dyn_cast<clang::Expr>(S)) {
    if (!lowerThrowingEnd(S))
      B.fullExpression([&] { discard(E); });
  } else if (std::optional<Marked> M = Marked::match(S)) {
    if (M->isMap())
      map(*M);
    else
      refuse(S->getBeginLoc(), message(Diag::NestedLaunch, "another block"));
  } else if (std::optional<Marked> Offer = Marked::matchOffer(S)) {
    SaveAndRestore Inside(InOffer, true);
    B.emitScope(block(Offer->Body));
  } else if (isa<clang::CompoundStmt>(S)) {
    B.emitScope(block(S));
  } else if (const auto *Declarations = dyn_cast<clang::DeclStmt>(S)) {
    for (const clang::Decl *D : Declarations->decls())
      declaration(D);
  } else if (const auto *If = dyn_cast<clang::IfStmt>(S)) {
    if (If->hasInitStorage() || If->hasVarStorage())
      Scoped([&] { ifStatement(If); });
    else
      ifStatement(If);
  } else if (const auto *While = dyn_cast<clang::WhileStmt>(S)) {
    loop(S, While->getConditionVariable(), While->getCond(), nullptr,
         [&] { B.emit(block(While->getBody())); });
  } else if (const auto *Do = dyn_cast<clang::DoStmt>(S)) {
    Block Body = block(Do->getBody());
    const Expr *Again = nullptr;
    Block Step = B.collect([&] {
      B.breakUnless(Again =
                        B.fullValue([&] { return condition(Do->getCond()); }));
    });
    bool Leaves = anyExit(Body, [](const Stmt &Exit) {
      return Exit.K == Stmt::Break || Exit.K == Stmt::Continue;
    });
    if (Again->asInt() == 0 && Step.size() == 1 && !Leaves)
      B.emitScope(std::move(Body));
    else
      B.emitLoop(B.boolean(true), std::move(Body), std::move(Step));
  } else if (const auto *For = dyn_cast<clang::ForStmt>(S)) {
    Scoped([&] {
      statement(For->getInit());
      loop(S, For->getConditionVariable(), For->getCond(), For->getInc(),
           [&] { B.emit(block(For->getBody())); });
    });
  } else if (const auto *Range = dyn_cast<clang::CXXForRangeStmt>(S)) {
    Scoped([&] {
      statement(Range->getInit());
      statement(Range->getRangeStmt());
      statement(Range->getBeginStmt());
      statement(Range->getEndStmt());
      loop(S, nullptr, Range->getCond(), Range->getInc(), [&] {
        statement(Range->getLoopVarStmt());
        B.emit(block(Range->getBody()));
      });
    });
  } else if (const auto *Switch = dyn_cast<clang::SwitchStmt>(S)) {
    Scoped([&] { switchStatement(Switch); });
  } else if (const auto *Case = dyn_cast<clang::SwitchCase>(S)) {
    B.emitText(Stmt::Label, label(Case, "case"));
    statement(Case->getSubStmt());
  } else if (isa<clang::BreakStmt, clang::ContinueStmt>(S)) {
    if (llvm::cast<clang::LoopControlStmt>(S)->hasLabelTarget())
      unsupported(S, "a named loop");
    B.emit(isa<clang::BreakStmt>(S) ? Stmt::Break : Stmt::Continue);
  } else if (const auto *Return = dyn_cast<clang::ReturnStmt>(S)) {
    B.fullExpression([&] { returnStatement(Return); });
  } else if (const auto *Goto = dyn_cast<clang::GotoStmt>(S)) {
    B.emitText(Stmt::Goto,
               label(Goto->getLabel(), Goto->getLabel()->getName()));
  } else if (const auto *Label = dyn_cast<clang::LabelStmt>(S)) {
    if (Label->getDecl()->isUsed())
      B.emitText(Stmt::Label, label(Label->getDecl(), Label->getName()));
    statement(Label->getSubStmt());
  } else if (const auto *Attributed = dyn_cast<clang::AttributedStmt>(S)) {
    statement(Attributed->getSubStmt());
  } else if (const auto *Try = dyn_cast<clang::CXXTryStmt>(S);
             Try && Target.InLibrary) {
    // Its handlers only tidy up after a `throw`, and that stops the run.
    statement(Try->getTryBlock());
  } else if (const auto *OpenMP = dyn_cast<clang::OMPExecutableDirective>(S)) {
    directive(OpenMP);
  } else if (!assembly(S)) {
    unsupported(S, isa<clang::AsmStmt>(S)      ? "inline assembly"
                   : isa<clang::CXXTryStmt>(S) ? "'try'"
                   : isa<clang::CoroutineBodyStmt, clang::CoreturnStmt>(S)
                       ? "a coroutine"
                   : isa<clang::IndirectGotoStmt>(S) ? "a computed 'goto'"
                                                     : "this statement");
  }
}

} // namespace offloadcc
