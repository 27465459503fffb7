// Calls and statements that a CPU leaves to the host's own code.

#include "../AST/HostEffects.h"
#include "FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

static bool takesVectors(const clang::FunctionDecl *F) {
  return F->getReturnType()->isVectorType() ||
         any_of(F->parameters(), [](const clang::ParmVarDecl *P) {
           return P->getType()->isVectorType();
         });
}

Function *FunctionLowering::callable(Function *F, const Duplicate &Callee,
                                     bool HasBody, const clang::Expr *Call,
                                     size_t Variadic) {
  const clang::FunctionDecl *Declared = Callee.Source;
  if (!Unit.callsHost())
    return F;
  const auto *Written = dyn_cast_if_present<clang::CallExpr>(Call);
  bool IsVariadic = Declared->isVariadic();
  bool IsCallable =
      hasThunk(Callee) && (IsVariadic ? Written != nullptr : Variadic == 0);
  // One call of a thunk costs less than one for each intrinsic of a loop.
  if (!Interface && takesVectors(Declared) &&
      anyNode(
          Parsed.Body,
          IsaPred<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt>))
    IsCallable = false;
  if (HasBody && ((IsCallable && !IsVariadic) || !Unit.isLeftToHost(F)))
    return F;
  if (!IsCallable) {
    if (F->External)
      return F;
    const Stmt &Cause = F->Body.front();
    refuseOnDevice({}, Cause.Text);
    if (!F->InLibrary)
      Refusals.back().Loc = Cause.Loc;
    return nullptr;
  }
  Thunk Code{.Callee = Declared};
  if (IsVariadic) {
    for (const clang::Expr *Argument :
         drop_begin(Written->arguments(), Written->getNumArgs() - Variadic))
      Code.Variadic.push_back(Argument->getType());
    // Each call has a thunk of its own, so the link must not merge them.
    F = copyFunction(B, *F);
    if (!F->External)
      F->Symbol.clear();
  }
  Unit.leaveToHost(F, std::move(Code));
  return F;
}

bool FunctionLowering::computeStatic(const clang::VarDecl *D) {
  if (!D->getInit() || !mayInitialiseEarly(D))
    return false;
  // The host's copy needs the value too, if its address comes to be used.
  bool OnHost = Unit.initialiseEarly(D);
  clang::QualType T = D->getType();
  if (!T->isArithmeticType() || !T.isConstQualified() || Unit.Choices)
    return OnHost;
  SaveAndRestore Earlier(Refusals, Block());
  SaveAndRestore Firm(FirmRefusals);
  const Expr *Value = nullptr;
  if (!B.collect([&] { Value = value(D->getInit()); }).empty() ||
      !Refusals.empty() || !Value->isLiteral())
    return OnHost;
  Global *G = Unit.global(D);
  G->Init = Value;
  G->Constant = true;
  return true;
}

bool FunctionLowering::mayLeave(const clang::Stmt *S) const {
  return Interface && !Target.Optional && S && S != Tried && Unit.callsHost();
}

void FunctionLowering::lowerOrLeave(const clang::Stmt *S,
                                    function_ref<void()> Lower) {
  SaveAndRestore Trying(Tried, S);
  size_t Earlier = Refusals.size();
  Block Code = B.collect(Lower);
  std::optional<Excerpt> Part;
  if (Refusals.size() > Earlier && FirmRefusals == 0)
    Part = excerptOf(S, Source, Parsed.Body, [&](const clang::ValueDecl *D) {
      return Places.contains(D);
    });
  if (!Part)
    return B.emit(std::move(Code));
  Block Refused(Refusals.begin() + static_cast<ptrdiff_t>(Earlier),
                Refusals.end());
  Refusals.resize(Earlier);
  SaveAndRestore At(B.Loc, Unit.location(S->getBeginLoc()));
  if (isa<clang::CompoundStmt>(S))
    for (const clang::Stmt *Each : S->children())
      if (isSetting(Each))
        statement(Each);
  callExcerpt(*Part, std::move(Refused));
}

void FunctionLowering::callExcerpt(const Excerpt &Part, Block Refused) {
  Function *F = B.function(Target.Name + "_on_host", Types.i32());
  Values Arguments;
  auto Pass = [&](const Twine &Name, const Expr *Pointer) {
    Arguments.push_back(Pointer);
    return F->Parameters.emplace_back(B.variable(Name, Pointer->Ty));
  };
  if (Part.This)
    Pass("this", self(type(Part.This)));
  for (const clang::DeclRefExpr *Use : Part.Variables)
    Pass(identifier(Use->getDecl()), address(Use))->ReadOnly =
        Use->getType().isConstant(Context) ||
        isOnlyRead(Use->getDecl(), Part.Code);
  if (Part.HasResult)
    Pass("result", B.addressOf(ResultPlace));
  F->Body = std::move(Refused);
  append_range(F->Body,
               B.collect([&] { B.emit(Stmt::Return, B.zero(F->Result)); }));
  Unit.leaveToHost(F, {.Around = Source, .Part = Part});

  const Expr *Call = B.call(F, Arguments);
  if (Part.Exits.empty())
    return B.evaluate(Call);
  const Expr *Taken = B.hold("exit", Call);
  for (auto [I, Exit] : enumerate(Part.Exits))
    B.emitIf(B.binary(Op::Eq, Taken,
                      B.integer(Taken->Ty, static_cast<int64_t>(I + 1))),
             B.collect([&] {
               if (isa<clang::ReturnStmt>(Exit))
                 B.emit(Stmt::Return);
               else
                 statement(Exit);
             }));
}

} // namespace offloadcc
