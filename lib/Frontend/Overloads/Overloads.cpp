#include "Overloads.h"
#include "../AST/WrittenSpaces.h"
#include "../ModuleLowering/StandInBodies.h"
#include "offloadcc/Transforms/Passes.h"
#include "offloadcc/Transforms/Spaces.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

using namespace llvm;

namespace offloadcc {

/// A round settles one more level of calls, or drops one more candidate.
constexpr unsigned MaxRounds = 200;

static void addLetters(const Type *T, std::string &Letters) {
  if (!T->HasPointers)
    return;
  if (T->isPointer())
    Letters += T->In == Space::Unknown  ? Null
               : T->isLocalPointer()    ? Local
               : T->In == Space::Tagged ? Either
                                        : Outer;
  if (T->isArray() || T->isLocalPointer())
    addLetters(T->Element, Letters);
  for (const Field &F : T->Fields)
    addLetters(F.Ty, Letters);
}

/// What is true of both.
static std::string common(StringRef A, StringRef B) {
  auto [InA, InB] = std::ranges::mismatch(A, B);
  std::string Same(A.begin(), InA);
  return InA == A.end() && InB == B.end() ? Same
                                          : Same + static_cast<char>(Either);
}

void Overloads::learn(Module &M) {
  Report Unwanted;
  devirtualise(M, Unwanted);
  std::vector<Function *> Copies = inferSpaces(M);
  FunctionSet Choosing = functionsReaching(Copies, [](const Function &F) {
    return anyExpr(F.Body,
                   [](const Expr *E) { return E->Is == Intrinsic::Probe; });
  });
  std::map<Place, ArgumentSpaces> Found;
  for (const Function *F : reachableFunctions(Copies))
    forEachExpr(F->Body, [&](const Expr *E) {
      if (E->Is != Intrinsic::Probe &&
          (E->Member == 0 || !E->Callee || !Choosing.contains(E->Callee)))
        return;
      ArgumentSpaces Given;
      for (const Expr *Argument : E->Operands)
        addLetters((Argument->K == Op::Convert && E->Callee
                        ? Argument->operand(0)
                        : Argument)
                       ->Ty,
                   Given.emplace_back());
      ArgumentSpaces &All =
          Found.try_emplace(Numbered[E->Member - 1], Given).first->second;
      for (auto [Letters, More] : zip(All, Given))
        Letters = common(Letters, More);
    });
  for (auto &[Where, Letters] : Found)
    if (std::exchange(Spaces[Where], Letters) != Letters)
      LastChange = std::get<clang::SourceLocation>(Where.second);
}

/// The indirect calls whose callees may return or store a pointer.
static std::vector<const Expr *> callsGivingPointers(const Module &M) {
  std::vector<const Expr *> Calls;
  for (const Function *F : allFunctions(M))
    forEachExpr(F->Body, [&](const Expr *E) {
      if (E->K == Op::CallIndirect && E->Family->Class.empty() &&
          (E->Ty->HasPointers ||
           any_of(drop_begin(E->Operands), [](const Expr *Argument) {
             return Argument->Ty->isPointer() &&
                    Argument->Ty->Element->HasPointers;
           })))
        Calls.push_back(E);
    });
  return Calls;
}

/// Gives a family the callees that another file might.
static void addUnknownCallees(Module &M, StringRef Family) {
  Builder B(M);
  for (const Expr *Call : callsGivingPointers(M)) {
    if (Call->Name != Family)
      continue;
    Function *F = B.function("unknown", Call->Ty);
    for (const Expr *Argument : drop_begin(Call->Operands))
      F->Parameters.push_back(B.variable("argument", Argument->Ty));
    F->Body = B.collect([&] { emitUnknownEffects(B, *F); });
    M.Callees.push_back({.Code = F,
                         .Key = B.zero(Call->operand(0)->Ty),
                         .Family = Family.str()});
  }
}

static void markSettled(Module &M, const std::set<std::string> &Families) {
  // After a link, the calls of other files must not share these callees.
  const std::string Suffix = "(settled)";
  Builder B(M);
  for (Function *F : allFunctions(M))
    rewrite(B, F->Body, [&](const Expr *E) {
      if (E->K != Op::CallIndirect || !Families.contains(E->Name.str()))
        return E;
      Expr Marked = *E;
      Marked.Name = M.save((E->Name + Suffix).str());
      Marked.Family =
          M.addFamily({.Suffix = E->Family->Suffix + Suffix, .Settled = true});
      return M.addExpr(std::move(Marked));
    });
  for (IndirectCallee &Callee : M.Callees)
    if (Families.contains(Callee.Family))
      Callee.Family += Suffix;
}

void Overloads::settle(Module &M, function_ref<void()> Lower) {
  Probing = true;
  std::set<std::string> Families;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    LastChange = {};
    Numbered.clear();
    Lower();
    Families.clear();
    for (const Expr *Call : callsGivingPointers(M))
      Families.insert(Call->Name.str());
    learn(M);
    if (LastChange.isInvalid())
      break;
  }
  // The link must add no callee that could have changed a choice.
  std::erase_if(Families, [&](const std::string &Family) {
    SaveAndRestore Learnt(Spaces);
    SaveAndRestore Changed(LastChange, {});
    Numbered.clear();
    Lower();
    addUnknownCallees(M, Family);
    learn(M);
    return LastChange.isInvalid();
  });
  Probing = false;
  Lower();
  if (!Families.empty())
    markSettled(M, Families);
}

Definition Overloads::definition(const Duplicate &D) {
  if (Snapshots.empty() || Snapshots.back().size() != Errors.size())
    Snapshots.push_back(Errors);
  Definition Read = Again.replay(D.Source, Types[D], Snapshots.back());
  // A type from an early round may be so wrong that no body is left to learn
  // from.
  if (Probing && (!Read.Body || Read.Provisional) && !Types[D].empty())
    return Again.replay(D.Source, {}, Snapshots.back());
  return Read;
}

void Overloads::noteType(const Duplicate &In, clang::SourceRange Call,
                         clang::QualType T, bool HasIt) {
  if (HasIt && !Types[In].contains({Call.getBegin(), Call.getEnd()}))
    return;
  clang::QualType &Known = Types[In][{Call.getBegin(), Call.getEnd()}];
  if (std::exchange(Known, T.getCanonicalType()) != T.getCanonicalType())
    LastChange = Call.getBegin();
}

const ArgumentSpaces *Overloads::spacesAt(const Duplicate &In,
                                          Site Where) const {
  auto Found = Spaces.find({In, Where});
  return Found == Spaces.end() ? nullptr : &Found->second;
}

uint64_t Overloads::number(const Duplicate &In, Site Where) {
  Numbered.emplace_back(In, Where);
  return Numbered.size();
}

bool Overloads::isAskedByTrait(const clang::FunctionDecl *F) {
  if (!Asked)
    Asked = askedByTraits(F->getASTContext());
  return Asked->contains(F->getCanonicalDecl());
}

const clang::Expr *
Overloads::reselect(const clang::Expr *Call, const clang::FunctionDecl *In,
                    const std::vector<const clang::FunctionDecl *> &Hidden) {
  auto [It, New] = Reselected.try_emplace({Call, Hidden});
  if (New)
    It->second = Again.reselect(Call, In, Hidden);
  return It->second;
}

} // namespace offloadcc
