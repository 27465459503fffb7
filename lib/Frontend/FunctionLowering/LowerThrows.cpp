// A `throw` stops the run. A device never makes the exception: the strings and
// streams that would build its message are drafts, formats that it prints. If a
// draft may not be exact, a CPU runs the author's own statements in a thunk,
// and the runtime reads the message from what they throw.

#include "FunctionLowering.h"
#include "offloadcc/IR/Constants.h"
#include "offloadcc/IR/PrintFormat.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// Stands for the part of a message that is not known.
constexpr StringLiteral Omission = "...";

static bool isException(clang::QualType T) {
  return derivesFromStandard(T->getAsCXXRecordDecl(), {"exception"});
}

static bool buildsText(clang::QualType T) {
  return isString(T) || isException(T) ||
         isStdClass(T->getAsCXXRecordDecl(),
                    {"basic_ostringstream", "basic_stringstream"});
}

static const clang::Expr *bare(const clang::Expr *E) {
  for (;;) {
    const clang::Expr *Inner = E->IgnoreImplicit()->IgnoreParens();
    if (const auto *Cast = dyn_cast<clang::ExplicitCastExpr>(Inner);
        Cast && Cast->getType()->isRecordType())
      Inner = Cast->getSubExpr();
    else if (const auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(Inner))
      Inner = Default->getExpr();
    if (std::exchange(E, Inner) == Inner)
      return E;
  }
}

static const clang::Stmt *lastOf(const clang::Stmt *Body) {
  const auto *Compound = dyn_cast_if_present<clang::CompoundStmt>(Body);
  return Compound && !Compound->body_empty() ? Compound->body_back() : nullptr;
}

/// Looks through the callees too, whose declarations `IsForeign` is given if
/// they have no body.
static bool reaches(const clang::Stmt *Root,
                    function_ref<bool(const clang::Stmt *)> Is,
                    function_ref<bool(const clang::FunctionDecl *)> IsForeign) {
  SetVector<const clang::Stmt *> Bodies(from_range, ArrayRef(Root));
  auto Test = [&](const clang::Stmt *S) {
    const auto *Call = dyn_cast<clang::CallExpr>(S);
    const auto *Made = dyn_cast<clang::CXXConstructExpr>(S);
    const clang::FunctionDecl *F = Call   ? Call->getDirectCallee()
                                   : Made ? Made->getConstructor()
                                          : nullptr;
    if (F && F->getBody() && stdName(F) != "<<")
      Bodies.insert(F->getBody());
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
    return Is(S) || (Call && !F) || (Ref && isStandardStream(Ref->getDecl())) ||
           (F && !F->getBody() && !F->isTrivial() && IsForeign(F));
  };
  for (size_t I = 0; I < Bodies.size(); ++I)
    if (anyNode(Bodies[I], Test))
      return true;
  return false;
}

/// Whether it would show if S did not run, though the run is about to stop.
static bool mayShow(const clang::Stmt *S, const clang::ASTContext &Context) {
  return reaches(
      S,
      [&](const clang::Stmt *Each) {
        return isa<clang::CXXThrowExpr>(Each) &&
               !Context.getSourceManager().isInSystemHeader(
                   Each->getBeginLoc());
      },
      [](const clang::FunctionDecl *F) {
        return is_contained({"printf", "puts", "putchar", "exit"},
                            libraryName(F)) ||
               (!F->getBuiltinID() && !F->isImplicit() &&
                !F->getASTContext().getSourceManager().isInSystemHeader(
                    F->getLocation()));
      });
}

/// What a statement throws, by itself or by a function that is there for that.
static const clang::Expr *thrownBy(const clang::Stmt *S) {
  const auto *E = dyn_cast_if_present<clang::Expr>(S);
  E = E ? bare(E) : nullptr;
  if (const auto *Throw = dyn_cast_if_present<clang::CXXThrowExpr>(E))
    return Throw->getSubExpr();
  const auto *Call = dyn_cast_if_present<clang::CallExpr>(E);
  const clang::FunctionDecl *F = Call ? Call->getDirectCallee() : nullptr;
  const auto *Last =
      dyn_cast_if_present<clang::Expr>(F ? lastOf(F->getBody()) : nullptr);
  // An overrider or another definition may return.
  const auto *Method = dyn_cast_if_present<clang::CXXMethodDecl>(F);
  bool MayBeReplaced = F && (F->isWeak() || (Method && Method->isVirtual()));
  return Last && isa<clang::CXXThrowExpr>(bare(Last)) &&
                 (F->isNoReturn() || !MayBeReplaced) &&
                 !anyNode(F->getBody(), IsaPred<clang::ReturnStmt>) &&
                 Call->getNumArgs() != 0 &&
                 isException(bare(Call->getArg(0))->getType()) &&
                 none_of(F->getBody()->children(),
                         [&](const clang::Stmt *Each) {
                           return Each != Last &&
                                  mayShow(Each, F->getASTContext());
                         })
             ? Call->getArg(0)
             : nullptr;
}

bool FunctionLowering::mentionsDraft(const clang::Stmt *S) const {
  return !Drafts.empty() && anyNode(S, [&](const clang::Stmt *Each) {
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(Each);
    return Ref && Drafts.contains(Ref->getDecl());
  });
}

/// A message must not cost a program its targets.
bool FunctionLowering::canEvaluate(const clang::Expr *E) const {
  auto IsUnbound = [&](const clang::Stmt *S) {
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
    return Ref ? Followed.contains(dyn_cast<clang::FunctionDecl>(
                     Ref->getDecl()->getDeclContext())) &&
                     !Places.contains(Ref->getDecl())
               : isa<clang::CXXThisExpr>(S) && !Followed.empty();
  };
  auto IsUnusual = [&](const clang::Stmt *S) {
    const auto *Value = dyn_cast<clang::Expr>(S);
    const auto *Member = dyn_cast<clang::CXXMemberCallExpr>(S);
    return isa<clang::CXXNewExpr, clang::CXXTryStmt, clang::AsmStmt,
               clang::CXXTypeidExpr>(S) ||
           (Member && Member->getMethodDecl() &&
            Member->getMethodDecl()->isVirtual()) ||
           (Value && Value->isPRValue() && isString(Value->getType()) &&
            isPassedInMemory(Value->getType())) ||
           (Value && Context.hasSameUnqualifiedType(Value->getType(),
                                                    Context.LongDoubleTy));
  };
  return !mentionsDraft(E) && !anyNode(E, IsUnbound) &&
         !reaches(E, IsUnusual, [&](const clang::FunctionDecl *F) {
           return !F->getBuiltinID() || !F->hasAttr<clang::NoThrowAttr>();
         });
}

/// Runs `Rest` with the parameters of F bound, as far as they can be.
void FunctionLowering::follow(const clang::FunctionDecl *F,
                              ArrayRef<const clang::Expr *> Arguments,
                              Message &Into, function_ref<void()> Rest) {
  if (Followed.contains(F) || F == Source) {
    Into.Format += Omission;
    return;
  }
  auto KeptPlaces = Places;
  auto KeptDrafts = Drafts;
  for (auto [P, Argument] : zip(F->parameters(), Arguments)) {
    clang::QualType T = P->getType().getNonReferenceType();
    if (isString(T) || (T->isPointerType() && constantText(Argument))) {
      Message Text;
      appendText(Argument, Text);
      Drafts[P] = std::move(Text);
    } else if (canEvaluate(Argument) && !isPassedInMemory(P->getType())) {
      const Expr *Held = B.hold(identifier(P), operand(Argument));
      Places[P] = Held;
    }
  }
  Followed.insert(F);
  Rest();
  Followed.erase(F);
  Places = std::move(KeptPlaces);
  Drafts = std::move(KeptDrafts);
}

void FunctionLowering::appendConstructed(const clang::CXXConstructExpr *E,
                                         Message &Into) {
  const clang::CXXConstructorDecl *Made = E->getConstructor();
  const clang::CXXRecordDecl *Class = Made->getParent();
  ArrayRef<const clang::Expr *> Given(E->getArgs(), E->getNumArgs());
  Given = Given.take_until(IsaPred<clang::CXXDefaultArgExpr>);
  const auto *Own = dyn_cast_if_present<clang::CXXConstructorDecl>(
      ModuleLowering::definitionOf(Made));
  if (Class->isInStdNamespace() || !Own || Made->isInheritingConstructor() ||
      Made->isCopyOrMoveConstructor()) {
    if (Given.size() == 1)
      appendText(Given[0], Into);
    else if (!Given.empty())
      Into.Format += Omission;
    return;
  }
  // A class that has its own `what` may keep the text in a member.
  const clang::Expr *Text = nullptr;
  for (const clang::CXXMethodDecl *Method : Class->methods())
    if (const auto *Return =
            dyn_cast_if_present<clang::ReturnStmt>(lastOf(Method->getBody()));
        Return && Method->isVirtual() && Method->getNameAsString() == "what")
      Text = Return->getRetValue();
  const clang::Expr *Kept = Text ? bare(Text) : nullptr;
  if (const auto *Call = dyn_cast_if_present<clang::CXXMemberCallExpr>(Kept);
      Call && is_contained({"c_str", "data"}, stdName(Call->getMethodDecl())))
    Kept = bare(Call->getImplicitObjectArgument());
  const auto *Member = dyn_cast_if_present<clang::MemberExpr>(Kept);
  for (const clang::CXXCtorInitializer *Init : Own->inits())
    if (Member ? Init->getMember() == Member->getMemberDecl()
               : !Text && !Init->isAnyMemberInitializer() &&
                     isException(Init->getInit()->getType()))
      Text = Init->getInit();
  if (Text)
    follow(Own, {E->getArgs(), E->getNumArgs()}, Into,
           [&] { appendText(Text, Into); });
}

bool FunctionLowering::appendResult(const clang::CallExpr *E, Message &Into) {
  const clang::FunctionDecl *F = E->getDirectCallee();
  SmallVector<const clang::Expr *> Operands = operandsOf(E);
  StringRef Name = stdName(F);
  if ((Name == "+" && isString(E->getType())) ||
      (Operands.size() == 1 &&
       is_contained({"c_str", "str", "what", "move"}, Name))) {
    for (const clang::Expr *Operand : Operands)
      appendText(Operand, Into);
    return true;
  }
  if (Name == "to_string" && Operands[0]->getType()->isArithmeticType() &&
      canEvaluate(Operands[0])) {
    Insertion What = insertionOf(Operands[0], Context);
    if (What.Format == "%g")
      What.Format = "%f";
    insert(What, Into);
    return true;
  }
  F = F && isString(E->getType()) && Name.empty()
          ? ModuleLowering::definitionOf(F)
          : nullptr;
  const auto *Return = dyn_cast_if_present<clang::ReturnStmt>(
      F ? lastOf(F->getBody()) : nullptr);
  if (!Return)
    return false;
  follow(F, ArrayRef(Operands).take_back(F->getNumParams()), Into, [&] {
    for (const clang::Stmt *S : F->getBody()->children())
      if (S != Return && anyNode(S, IsaPred<clang::ReturnStmt>))
        return (void)(Into.Format += Omission);
      else if (S != Return)
        addToDrafts(S);
    appendText(Return->getRetValue(), Into);
  });
  return true;
}

void FunctionLowering::appendText(const clang::Expr *Written, Message &Into) {
  const clang::Expr *E = bare(Written);
  const auto *Ref = dyn_cast<clang::DeclRefExpr>(E);
  const auto *Call = dyn_cast<clang::CallExpr>(E);
  const auto *Made = dyn_cast<clang::CXXConstructExpr>(E);
  if (auto Draft = Drafts.find(Ref ? Ref->getDecl() : nullptr);
      Draft != Drafts.end()) {
    Into.Format += Draft->second.Format;
    append_range(Into.Operands, Draft->second.Operands);
  } else if (Made && buildsText(E->getType())) {
    appendConstructed(Made, Into);
  } else if (!Call || !appendResult(Call, Into)) {
    Insertion What =
        insertionOf(E->getType()->isRecordType() ? E : Written, Context);
    if (!What.Format.empty() && (!What.Value || canEvaluate(What.Value)))
      insert(What, Into);
    else if (!isException(E->getType()))
      Into.Format += Omission;
  }
}

/// The draft that a chain of `<<`, `+=` and `append` has added to, or null.
const clang::ValueDecl *FunctionLowering::extendDraft(const clang::Expr *E) {
  E = bare(E);
  if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(E))
    return Drafts.contains(Ref->getDecl()) ? Ref->getDecl() : nullptr;
  const auto *Call = dyn_cast<clang::CallExpr>(E);
  if (!Call || operandsOf(Call).size() != 2)
    return nullptr;
  const clang::FunctionDecl *F = Call->getDirectCallee();
  StringRef Name = stdName(F);
  bool Inserts = F && F->getOverloadedOperator() == clang::OO_LessLess;
  if (!Inserts && !is_contained({"+=", "append", "push_back", "="}, Name))
    return nullptr;
  const clang::ValueDecl *Draft = extendDraft(operandsOf(Call)[0]);
  if (!Draft)
    return nullptr;
  Message Text = Name == "=" ? Message() : Drafts.at(Draft);
  if (Name.empty())
    Text.Format += Omission;
  else
    appendText(operandsOf(Call)[1], Text);
  Drafts[Draft] = std::move(Text);
  return Draft;
}

void FunctionLowering::addToDrafts(const clang::Stmt *S) {
  if (const auto *Declared = dyn_cast<clang::DeclStmt>(S)) {
    for (const clang::Decl *D : Declared->decls())
      if (const auto *V = dyn_cast<clang::VarDecl>(D)) {
        Message Text;
        if (V->getInit())
          appendText(V->getInit(), Text);
        else
          Text.Format = Omission;
        Drafts[V] = std::move(Text);
      }
    return;
  }
  if (const auto *E = dyn_cast<clang::Expr>(S); E && extendDraft(E))
    return;
  forEachNode(S, [&](const clang::Stmt *Each) {
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(Each);
    const clang::ValueDecl *D = Ref ? Ref->getDecl() : nullptr;
    if (D &&
        Followed.contains(dyn_cast<clang::FunctionDecl>(D->getDeclContext())))
      Places.erase(D);
    auto Draft = Drafts.find(D);
    if (Draft == Drafts.end())
      return;
    if (!buildsText(Draft->first->getType()))
      Draft->second = {Omission.str()};
    else if (!StringRef(Draft->second.Format).ends_with(Omission))
      Draft->second.Format += Omission;
  });
}

bool FunctionLowering::lowerThrowingEnd(ArrayRef<const clang::Stmt *> Rest) {
  auto Declares = [](const clang::Stmt *S) {
    const auto *Declared = dyn_cast<clang::DeclStmt>(S);
    return Declared && all_of(Declared->decls(), [](const clang::Decl *D) {
             const auto *V = dyn_cast<clang::VarDecl>(D);
             return V && V->hasLocalStorage() && buildsText(V->getType());
           });
  };
  if (Rest.size() > 1 && !Declares(Rest.front()))
    return false;
  const clang::Expr *Thrown = thrownBy(Rest.back());
  auto IsInsertion = [&](const clang::Stmt *S) {
    return isa<clang::Expr>(S) && standardStream(llvm::cast<clang::Expr>(S));
  };
  if (!Thrown)
    return false;
  DenseSet<const clang::Decl *> Drafted;
  DenseSet<const clang::Stmt *> Skipped;
  for (const clang::Stmt *S : Rest.drop_back()) {
    if (anyNode(
            S,
            IsaPred<clang::ReturnStmt, clang::LoopControlStmt, clang::GotoStmt,
                    clang::LabelStmt, clang::SwitchCase, clang::CXXThrowExpr>))
      return false;
    if (!Declares(S) &&
        (IsInsertion(S) || !anyNode(S, [&](const clang::Stmt *Each) {
           const auto *Ref = dyn_cast<clang::DeclRefExpr>(Each);
           return Ref && Drafted.contains(Ref->getDecl());
         })))
      continue;
    if (mayShow(S, Context))
      return false;
    Skipped.insert(S);
    if (const auto *Declared = dyn_cast<clang::DeclStmt>(S))
      Drafted.insert_range(Declared->decls());
  }
  SaveAndRestore Kept(Drafts);
  B.Loc = Unit.location(Rest.back()->getBeginLoc());
  // What a thunk prints would be lost if a map leaves out the message's values.
  bool Prints = any_of(Rest.drop_back(), [&](const clang::Stmt *S) {
    return IsInsertion(S) || mayShow(S, Context);
  });
  throwDraft(Prints ? Rest.take_front(0) : Rest, [&] {
    for (const clang::Stmt *S : Rest.drop_back())
      if (Skipped.contains(S))
        B.fullExpression([&] { addToDrafts(S); });
      else
        statement(S);
    DraftedException Made = draftOf(Thrown);
    // A helper may throw another class than it is given.
    Made.IsStandard &=
        isa<clang::CXXThrowExpr>(bare(llvm::cast<clang::Expr>(Rest.back())));
    return Made;
  });
  return true;
}

/// The text of a format, with an omission for each conversion.
static std::string withoutValues(StringRef Format) {
  std::string Text;
  forEachPart(
      Format, [&](StringRef Plain) { Text += Plain; },
      [&](const Conversion &C) { Text += C.Letter == '*' ? "" : Omission; });
  return Text;
}

DraftedException FunctionLowering::draftOf(const clang::Expr *Thrown) {
  if (!Thrown)
    return {};
  clang::QualType T =
      bare(Thrown)->getType().getCanonicalType().getUnqualifiedType();
  DraftedException Made{T.getAsString(Context.getPrintingPolicy())};
  if (buildsText(Thrown->getType()) || !Thrown->getType()->isRecordType())
    appendText(Thrown, Made.Text);
  Made.IsStandard =
      isStdClass(T->getAsCXXRecordDecl(),
                 {"logic_error", "domain_error", "invalid_argument",
                  "length_error", "out_of_range", "runtime_error",
                  "range_error", "overflow_error", "underflow_error"}) &&
      !Made.Text.Format.empty() &&
      !StringRef(Made.Text.Format).contains(Omission);
  return Made;
}

std::optional<Message>
FunctionLowering::throwOnHost(ArrayRef<const clang::Stmt *> Code) {
  if (Code.empty() || !Unit.callsHost() || Lowered.isBound())
    return std::nullopt;
  SmallVector<clang::Stmt *> Parts;
  for (const clang::Stmt *S : Code)
    Parts.push_back(const_cast<clang::Stmt *>(S));
  const clang::Stmt *Whole = clang::CompoundStmt::Create(
      Context, Parts, {}, Code.front()->getBeginLoc(),
      Code.back()->getEndLoc());
  std::optional<Excerpt> Part =
      excerptOf(Whole, Source, Parsed.Body,
                [&](const clang::ValueDecl *D) { return Places.contains(D); });
  if (!Part || !Part->Exits.empty() || anyNode(Whole, [](const clang::Stmt *S) {
        return Marked::match(S).has_value();
      }))
    return std::nullopt;
  SaveAndRestore Earlier(Refusals, Block());
  SaveAndRestore Firm(FirmRefusals);
  Message Call{"%{throw}%p", {nullptr}};
  auto Pass = [&](const Expr *Value) {
    const Type *Ty = Value->Ty;
    Call.Format += isLongDouble(Value) ? "%Lg" : Ty->isPointer() ? "%p" : "%lu";
    if (Ty->isFloat() && !isLongDouble(Value))
      Value = B.make(Op::Bitcast, Types.intType(Ty->Bits, false), Value);
    Call.Operands.push_back(Value->Ty->isFloat() || Ty->isPointer()
                                ? Value
                                : B.cast(Value, Types.u64()));
  };
  if (Part->This)
    Pass(value(Part->This));
  for (const clang::DeclRefExpr *Use : Part->Variables)
    Pass(isThrownByValue(Use) ? value(Use) : address(Use));
  Call.Operands[0] = Refusals.empty()
                         ? Unit.throwingThunk({.Around = Source, .Part = *Part})
                         : nullptr;
  return Call.Operands[0] ? std::optional(Call) : std::nullopt;
}

void FunctionLowering::throwDraft(ArrayRef<const clang::Stmt *> Code,
                                  function_ref<DraftedException()> Draft) {
  DraftedException Made;
  // Nothing follows, so no lifetime that starts here has to end.
  Block Drafting = B.collect([&] { Made = Draft(); });
  erase_if(Drafting, ScopeBuilder::isMarker);
  const Message &Text = Made.Text;
  std::string Plain = "an exception is thrown";
  if (!Made.Class.empty())
    Plain += ": " + Made.Class;
  std::string Start = ThrownStart.str() + formatOf(B.Loc.str() + ": " + Plain);
  StringRef Colon = Text.Format.empty() ? "" : ": ";
  auto Fail = [&] { fail(Plain + Colon + withoutValues(Text.Format)); };
  Block OnDevice = B.collect([&] {
    if (!Text.Operands.empty() || hasDirective(Text.Format))
      B.emitText(Stmt::Print, Start + Colon + Text.Format, Text.Operands);
    Fail();
  });
  OnDevice.insert(OnDevice.begin(), Drafting.begin(), Drafting.end());
  std::optional<Message> OnCpu =
      Made.IsStandard ? std::nullopt : throwOnHost(Code);
  if (!OnCpu)
    return B.emit(std::move(OnDevice));
  Block Both = B.collect([&] {
    B.emitText(Stmt::Print, Start + OnCpu->Format, OnCpu->Operands);
    Fail();
    B.emit(std::move(OnDevice));
  });
  B.emit(Stmt::Scope).Bodies.push_back(std::move(Both));
}

void FunctionLowering::throwExpression(const clang::CXXThrowExpr *E) {
  const clang::Stmt *Code = E;
  // An excerpt is a full expression of its own.
  if (E->getSubExpr())
    Code = clang::ExprWithCleanups::Create(
        Context, const_cast<clang::CXXThrowExpr *>(E), true, {});
  throwDraft(ArrayRef(Code).take_front(E->getSubExpr() != nullptr),
             [&] { return draftOf(E->getSubExpr()); });
}

void FunctionLowering::throwStandard(StringRef Class, Message Text) {
  throwDraft({},
             [&] { return DraftedException{Class.str(), std::move(Text)}; });
}

bool FunctionLowering::throwsInLibrary(const clang::CallExpr *E) {
  StringRef Name = stdName(E->getDirectCallee());
  if (Name == "terminate" || Name == "__glibcxx_assert_fail") {
    fail(Name == "terminate" ? "std::terminate() is called"
                             : "an assertion of the C++ library has failed");
    return true;
  }
  if (!Name.consume_front("__throw_") || E->getDirectCallee()->hasBody())
    return false;
  Message Text;
  if (std::optional<std::string> Format =
          E->getNumArgs() != 0 ? constantText(E->getArg(0)) : std::nullopt) {
    Text.Format = Name.consume_back("_fmt") ? *Format : formatOf(*Format);
    Text.Operands =
        inOrder(ArrayRef(E->getArgs(), E->getNumArgs()).drop_front());
  }
  throwStandard(("std::" + Name).str(), std::move(Text));
  return true;
}

} // namespace offloadcc
