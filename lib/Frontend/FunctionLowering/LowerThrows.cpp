// An exception is never made. The strings and streams that would build its
// message are drafts: formats, with which the run then stops.

#include "FunctionLowering.h"
#include "offloadcc/IR/PrintFormat.h"

using namespace llvm;

namespace offloadcc {

/// Stands for the part of a message that is not known.
constexpr StringLiteral Omission = "...";

static bool isException(clang::QualType T) {
  const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  auto IsOther = [](const clang::CXXRecordDecl *Each) {
    return !isStdClass(Each, {"exception"});
  };
  return Class && Class->hasDefinition() && !Class->forallBases(IsOther);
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
  return Last && F->isNoReturn() && isa<clang::CXXThrowExpr>(bare(Last)) &&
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
  anyNode(S, [&](const clang::Stmt *Each) {
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(Each);
    const clang::ValueDecl *D = Ref ? Ref->getDecl() : nullptr;
    if (D &&
        Followed.contains(dyn_cast<clang::FunctionDecl>(D->getDeclContext())))
      Places.erase(D);
    auto Draft = Drafts.find(D);
    if (Draft == Drafts.end())
      return false;
    if (!buildsText(Draft->first->getType()))
      Draft->second = {Omission.str()};
    else if (!StringRef(Draft->second.Format).ends_with(Omission))
      Draft->second.Format += Omission;
    return false;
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
  auto Kept = Drafts;
  for (const clang::Stmt *S : Rest.drop_back())
    if (Skipped.contains(S))
      B.fullExpression([&] { addToDrafts(S); });
    else
      statement(S);
  B.Loc = Unit.location(Rest.back()->getBeginLoc());
  B.fullExpression([&] { stopWith(Thrown); });
  Drafts = std::move(Kept);
  return true;
}

/// The text of a format, with an omission for each conversion.
static std::string withoutValues(StringRef Format) {
  std::string Text;
  while (!Format.empty()) {
    size_t Last = 0;
    if (Format.starts_with("%{")) {
      Last = Format.find('}');
    } else if (Format[0] != '%' || Format.starts_with("%%")) {
      Text += Format[0];
      Last = Format[0] == '%';
    } else {
      Text += Omission;
      Last = Format.find_first_of("cdfgpsu");
    }
    Format = Format.substr(Last).substr(1);
  }
  return Text;
}

void FunctionLowering::stopWith(StringRef Class, Message Text) {
  std::string Plain = "an exception is thrown";
  if (!Class.empty())
    Plain += (": " + Class).str();
  if (!Text.Format.empty())
    Plain += ": ";
  if (!Text.Operands.empty() || hasDirective(Text.Format))
    B.emitText(Stmt::Print,
               ThrownStart + formatOf(B.Loc.str() + ": " + Plain) + Text.Format,
               Text.Operands);
  fail(Plain + withoutValues(Text.Format));
}

void FunctionLowering::stopWith(const clang::Expr *Thrown) {
  if (!Thrown)
    return stopWith("", {});
  Message Text;
  if (buildsText(Thrown->getType()) || !Thrown->getType()->isRecordType())
    appendText(Thrown, Text);
  stopWith(bare(Thrown)
               ->getType()
               .getCanonicalType()
               .getUnqualifiedType()
               .getAsString(Context.getPrintingPolicy()),
           std::move(Text));
}

bool FunctionLowering::throwsInLibrary(const clang::CallExpr *E) {
  StringRef Name = stdName(E->getDirectCallee());
  if (Name == "terminate" || Name == "__glibcxx_assert_fail") {
    fail(Name == "terminate" ? "std::terminate() is called"
                             : "an assertion of the C++ library has failed");
    return true;
  }
  if (!Name.consume_front("__throw_"))
    return false;
  Message Text;
  if (std::optional<std::string> Format =
          E->getNumArgs() != 0 ? constantText(E->getArg(0)) : std::nullopt) {
    Text.Format = Name.consume_back("_fmt") ? *Format : formatOf(*Format);
    Text.Operands =
        inOrder(ArrayRef(E->getArgs(), E->getNumArgs()).drop_front());
  }
  stopWith(("std::" + Name).str(), std::move(Text));
  return true;
}

} // namespace offloadcc
