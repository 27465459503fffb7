#include "offloadcc/Transforms/ForeignCallees.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Pointers of any type pass for one another, as they do in practice.
bool matches(const Type *A, const Type *B) {
  return A == B || (A->isPointer() && B->isPointer());
}

bool matches(const IndirectCallee &Callee, const Expr *Call,
             bool IsForeign = false) {
  return Callee.Family ==
             (IsForeign ? foreignFamily(Call->Name) : Call->Name) &&
         matches(Callee.Code->Result, Call->Ty) &&
         llvm::equal(drop_end(Callee.Code->Parameters, IsForeign),
                     drop_begin(Call->Operands),
                     [](const Variable *P, const Expr *A) {
                       return matches(P->Ty, A->Ty);
                     });
}

bool callsIndirectly(const Function &F) {
  return contains(F.Body, Op::CallIndirect);
}

class Devirtualiser {
public:
  explicit Devirtualiser(Module &M) : M(M), B(M), All(allFunctions(M)) {
    Refused = functionsReaching(All, Stmt::Refuse);
    Indirect = functionsReaching(All, callsIndirectly);
  }

  void run() {
    // An entry with a domain takes copies, so it goes first.
    for (Function *Entry : M.Roots)
      if (Entry->Domain) {
        Domain = &*Entry->Domain;
        Copies.clear();
        resolve(*Entry);
      }
    Domain = nullptr;
    for (Function *F : All)
      if (!F->Domain)
        resolve(*F);
  }

  Findings Found;

private:
  Function *inDomain(Function *F) {
    if (!Domain || !Indirect.contains(F))
      return F;
    if (Function *Known = Copies.lookup(F))
      return Known;
    Function *Copy = Copies[F] = copyFunction(B, *F);
    resolve(*Copy);
    return Copy;
  }

  void resolve(Function &F) {
    rewrite(B, F.Body, [&](const Expr *E) {
      Function *Callee = E->K == Op::CallIndirect ? dispatcher(F, E)
                         : E->Callee              ? inDomain(E->Callee)
                                                  : nullptr;
      if (Callee == E->Callee)
        return E;
      Expr Direct = *E;
      Direct.K = Op::Call;
      Direct.Name = "";
      Direct.Family = nullptr;
      Direct.Callee = Callee;
      return M.addExpr(std::move(Direct));
    });
  }

  Diagnostic leftOut(Function *Callee, Location Loc) {
    Diagnostic D(Diag::CalleeLeftOut, Loc, Callee->Description);
    for (const Function *F : reachableFunctions(Callee))
      if (!F->Body.empty() && F->Body[0].K == Stmt::Refuse)
        return D.note(Diag::LeftOutBecause,
                      F->External ? F->Loc : F->Body[0].Loc, F->Body[0].Text);
    return D;
  }

  /// The keys of a call's callees, by function and adjustment.
  using Choices =
      MapVector<std::pair<Function *, int64_t>, SmallVector<const Expr *>>;

  Choices choices(const Function &Caller, const Expr *Call) {
    Choices Keys;
    for (const IndirectCallee &Callee : M.Callees) {
      // One without a name, as a destructor is, is in every domain.
      bool Listed = Domain && is_contained(*Domain, Callee.Name);
      if (!matches(Callee, Call) || (Domain && !Listed && !Callee.Name.empty()))
        continue;
      if (Listed || !Refused.contains(Callee.Code))
        Keys[{inDomain(Callee.Code), Callee.Adjustment}].push_back(Callee.Key);
      else if (!Callee.Code->InLibrary)
        Found[&Caller].push_back(leftOut(Callee.Code, Call->Loc));
    }
    return Keys;
  }

  /// What a CPU calls if no key fits, or null.
  Function *foreignCallee(const Expr *Call) const {
    for (const IndirectCallee &Callee : M.Callees)
      if (!Domain && Callee.Key->isLiteral() &&
          !Refused.contains(Callee.Code) &&
          matches(Callee, Call, /*IsForeign=*/true))
        return Callee.Code;
    return nullptr;
  }

  std::string failure(const Expr *Call) const {
    if (!Call->Family->Class.empty())
      return formatv("the class of this '{0}' is not known on the device",
                     Call->Family->Class);
    return formatv("this call leads to a function that is {0}",
                   Domain ? "not in the block's domain"
                          : "not known on the device");
  }

  Function *dispatcher(const Function &Caller, const Expr *Call) {
    Choices Keys = choices(Caller, Call);
    B.Loc = Call->Loc;
    Function *F = B.function("call_indirectly", Call->Ty);
    for (const Expr *Operand : Call->Operands)
      F->Parameters.push_back(B.variable(
          F->Parameters.empty() ? "callee" : "argument", Operand->Ty));
    auto Return = [&](const Expr *Result) {
      if (F->Result->isVoid())
        B.evaluate(Result);
      B.emit(Stmt::Return, F->Result->isVoid() ? Builder::Exprs()
                                               : B.cast(Result, F->Result));
    };
    F->Body = B.collect([&] {
      for (const auto &[Target, Values] : Keys) {
        auto [Callee, Adjustment] = Target;
        SmallVector<const Expr *> Arguments;
        for (auto [Given, P] :
             zip(drop_begin(F->Parameters), Callee->Parameters))
          Arguments.push_back(Arguments.empty() && Adjustment != 0
                                  ? B.offsetBytes(B.use(Given),
                                                  B.i64(Adjustment),
                                                  P->Ty->Element)
                                  : B.cast(B.use(Given), P->Ty));
        const Expr *Matches = nullptr;
        for (const Expr *Key : Values) {
          const Expr *Given = B.use(F->Parameters[0]),
                     *Test = B.binary(Op::Eq, Given, B.cast(Key, Given->Ty));
          Matches = Matches ? B.binary(Op::LogicalOr, Matches, Test) : Test;
        }
        B.emitIf(Matches,
                 B.collect([&] { Return(B.call(Callee, Arguments)); }));
      }
      if (Function *Foreign = foreignCallee(Call)) {
        SmallVector<const Expr *> Arguments;
        for (auto [I, P] : enumerate(Foreign->Parameters))
          Arguments.push_back(B.cast(
              B.use(F->Parameters[(I + 1) % F->Parameters.size()]), P->Ty));
        return Return(B.call(Foreign, Arguments));
      }
      B.emitText(Stmt::Fail, B.Loc.str() + ": " + failure(Call));
      Return(B.zero(F->Result));
    });
    return F;
  }

  Module &M;
  Builder B;
  std::vector<Function *> All;
  FunctionSet Refused, Indirect;
  const std::vector<std::string> *Domain = nullptr;
  DenseMap<Function *, Function *> Copies;
};

} // namespace

void devirtualise(Module &M, Report &Out) {
  Devirtualiser Pass(M);
  Pass.run();
  M.Callees.clear();
  Out.file(M, Pass.Found);
}

} // namespace offloadcc
