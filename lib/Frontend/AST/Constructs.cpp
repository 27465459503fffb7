#include "Constructs.h"
#include "LibraryNames.h"
#include "Regions.h"
#include "WrittenSpaces.h"
#include "clang/AST/DeclOpenMP.h"

using namespace clang;

namespace offloadcc {
namespace {

namespace omp = llvm::omp;

constexpr llvm::StringLiteral CountsThreads =
    "its result may depend on the number of threads";

bool hasLeaf(const OMPExecutableDirective *D, ArrayRef<omp::Directive> Wanted) {
  return llvm::any_of(
      omp::getLeafConstructsOrSelf(D->getDirectiveKind()),
      [&](omp::Directive Leaf) { return llvm::is_contained(Wanted, Leaf); });
}

bool needsNoTeam(omp::Directive Leaf) {
  using enum omp::Directive;
  return llvm::is_contained(
      {OMPD_target, OMPD_teams, OMPD_distribute, OMPD_parallel, OMPD_for,
       OMPD_simd, OMPD_loop, OMPD_single, OMPD_master, OMPD_masked,
       OMPD_critical, OMPD_atomic, OMPD_barrier, OMPD_scan},
      Leaf);
}

bool needsNoTeam(const OMPClause *C, const OMPExecutableDirective *D,
                 const ASTContext &Context) {
  using enum omp::Clause;
  if (const auto *Linear = dyn_cast<OMPLinearClause>(C))
    return !D->hasClausesOfKind<OMPCollapseClause>() &&
           (!Linear->getStep() || Linear->getStep()->isEvaluatable(Context));
  // The host evaluates these first, and again if it runs the construct itself.
  if (isa<OMPIfClause, OMPNumThreadsClause>(C))
    return !writtenValue(cast<clang::Expr>(*C->children().begin()))
                ->HasSideEffects(Context, /*IncludePossibleEffects=*/false);
  if (isa<OMPNowaitClause>(C))
    return !hasLeaf(D, omp::OMPD_target);
  return llvm::is_contained({OMPC_shared,        OMPC_default,
                             OMPC_private,       OMPC_firstprivate,
                             OMPC_lastprivate,   OMPC_copyprivate,
                             OMPC_reduction,     OMPC_inclusive,
                             OMPC_exclusive,     OMPC_schedule,
                             OMPC_dist_schedule, OMPC_collapse,
                             OMPC_num_teams,     OMPC_thread_limit,
                             OMPC_proc_bind,     OMPC_order,
                             OMPC_bind,          OMPC_safelen,
                             OMPC_simdlen,       OMPC_aligned,
                             OMPC_nontemporal,   OMPC_map,
                             OMPC_defaultmap,    OMPC_device,
                             OMPC_is_device_ptr, OMPC_has_device_addr,
                             OMPC_hint,          OMPC_read,
                             OMPC_write,         OMPC_update,
                             OMPC_capture,       OMPC_compare,
                             OMPC_seq_cst,       OMPC_acq_rel,
                             OMPC_acquire,       OMPC_release,
                             OMPC_relaxed},
                            C->getClauseKind());
}

/// Walks a construct and its callees. Code is *replicated* if each thread of a
/// team runs it, as in `parallel` but outside `for` and `single`.
class ConstructScan {
public:
  explicit ConstructScan(const ASTContext &Context) : Context(Context) {}

  ConstructFacts run(const OMPExecutableDirective *D) {
    visit(D, /*Replicated=*/false);
    for (size_t I = 0; I < Callees.size(); ++I) {
      auto [F, Replicated] = Callees[I];
      Facts.Callees.push_back(F);
      Own.insert_range(F->parameters());
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
        for (const CXXCtorInitializer *Init : Constructor->inits())
          visit(Init->getInit(), Replicated);
      visit(F->getBody(), Replicated);
    }
    if (StartsTeam && !SharesLoop)
      obstruct(D->getBeginLoc(), "it shares out no loop");
    return std::move(Facts);
  }

private:
  void obstruct(SourceLocation At, const Twine &Why) {
    if (Facts.Obstacle.empty())
      std::tie(Facts.Obstacle, Facts.At) = std::pair(Why.str(), At);
  }

  void directive(const OMPExecutableDirective *D, bool Replicated) {
    if (!isDataDirective(D)) {
      for (omp::Directive Leaf :
           omp::getLeafConstructsOrSelf(D->getDirectiveKind()))
        if (!needsNoTeam(Leaf))
          obstruct(D->getBeginLoc(), nameOf(D) + " needs the host's threads");
      for (const OMPClause *C : D->clauses())
        if (!C->isImplicit() && !needsNoTeam(C, D, Context))
          obstruct(C->getBeginLoc(),
                   "the clause '" +
                       omp::getOpenMPClauseName(C->getClauseKind()) +
                       "' needs the host's threads");
    }
    for (const OMPClause *C : D->clauses())
      if (isa<OMPPrivateClause, OMPFirstprivateClause, OMPReductionClause>(C))
        for (const clang::Stmt *Item : C->children())
          if (const auto *Ref = dyn_cast<DeclRefExpr>(Item))
            (isa<OMPReductionClause>(C) ? Reduced : Own).insert(Ref->getDecl());
    if (const auto *Critical = dyn_cast<OMPCriticalDirective>(D);
        Critical && llvm::none_of(Facts.Criticals, [&](const auto *Other) {
          return Other->getDirectiveName().getName() ==
                 Critical->getDirectiveName().getName();
        }))
      Facts.Criticals.push_back(Critical);
    bool Starts = hasLeaf(D, {omp::OMPD_parallel, omp::OMPD_teams});
    if (Replicated && (isa<OMPCriticalDirective, OMPAtomicDirective>(D)
                           ? !mergesResults(D->getRawStmt())
                           : Starts && !hasLeaf(D, omp::OMPD_distribute)))
      obstruct(D->getBeginLoc(), CountsThreads);
    if (sharesOutLoop(D))
      forEachNode(D->getRawStmt(), [&](const clang::Stmt *S) {
        InLoops.insert(variableNamedBy(S));
      });
    StartsTeam |= Starts;
    SharesLoop |= sharesOutLoop(D);
    Replicated |= Starts;
    if (hasLeaf(D, {omp::OMPD_for, omp::OMPD_distribute, omp::OMPD_loop,
                    omp::OMPD_single, omp::OMPD_master, omp::OMPD_masked}))
      Replicated = false;
    if (!D->isStandaloneDirective())
      visit(D->getRawStmt(), Replicated);
  }

  /// Whether it uses what a thread has of its own from a loop, and takes no
  /// turn as `slots[next++] = mine` does.
  bool mergesResults(const clang::Stmt *Code) const {
    auto IsOwn = [&](const clang::Stmt *S) {
      return variableNamedBy(S) && Own.contains(variableNamedBy(S));
    };
    return anyNode(Code,
                   [&](const clang::Stmt *S) {
                     return IsOwn(S) && InLoops.contains(variableNamedBy(S));
                   }) &&
           !anyNode(Code, [&](const clang::Stmt *S) {
             const auto *Unary = dyn_cast<UnaryOperator>(S);
             return Unary && Unary->isIncrementDecrementOp() &&
                    !variableNamedBy(Unary->getSubExpr());
           });
  }

  /// Whether it moves a shared variable on by what no thread has worked out, as
  /// `++threads` does.
  bool countsThreads(const clang::Stmt *S) const {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const clang::Expr *Changed =
        Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr()
        : Binary && Binary->isAssignmentOp()     ? Binary->getLHS()
                                                 : nullptr;
    const auto *Ref =
        Changed ? dyn_cast<DeclRefExpr>(Changed->IgnoreParens()) : nullptr;
    if (!Ref || (Own.contains(Ref->getDecl())))
      return isa<AtomicExpr>(S);
    auto Mentions = [&](auto IsIt) {
      return Binary && anyNode(Binary->getRHS(), [&](const clang::Stmt *Part) {
               const auto *Use = dyn_cast<DeclRefExpr>(Part);
               return Use && IsIt(Use->getDecl());
             });
    };
    return (Unary || Binary->isCompoundAssignmentOp() ||
            Reduced.contains(Ref->getDecl()) ||
            Mentions([&](const Decl *V) { return V == Ref->getDecl(); })) &&
           !Mentions([&](const Decl *V) { return Own.contains(V); });
  }

  static bool prints(const ValueDecl *D) {
    const auto *F = dyn_cast<FunctionDecl>(D);
    return isOfSystem(D) &&
           (F ? llvm::is_contained({"printf", "vprintf", "puts", "putchar"},
                                   libraryName(F))
              : D->getIdentifier() &&
                    llvm::is_contained(
                        {"stdout", "stderr", "cout", "cerr", "clog"},
                        D->getName()));
  }

  void visit(const clang::Stmt *S, bool Replicated) {
    if (!S)
      return;
    if (const auto *D = dyn_cast<OMPExecutableDirective>(S))
      return directive(D, Replicated);
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declarations->decls())
        if (const auto *V = dyn_cast<VarDecl>(D); V && V->hasLocalStorage())
          Own.insert(V);
    if (const auto *Ref = dyn_cast<DeclRefExpr>(S)) {
      const ValueDecl *D = Ref->getDecl();
      if (isa<FunctionDecl>(D) && D->getIdentifier() && isOfSystem(D) &&
          D->getName().starts_with("omp_"))
        obstruct(S->getBeginLoc(), "it calls '" + D->getName() + "'");
      if (Replicated && prints(D))
        obstruct(S->getBeginLoc(), "each of its threads prints");
    }
    if (Replicated && countsThreads(S))
      obstruct(S->getBeginLoc(), CountsThreads);
    if (const FunctionDecl *F = calleeOf(S); F && F->hasBody(F))
      Callees.insert({F, Replicated});
    const auto *Lambda = dyn_cast<LambdaExpr>(S);
    for (const clang::Stmt *Child : S->children())
      if (!Lambda || Child != Lambda->getBody())
        visit(Child, Replicated);
  }

  const ASTContext &Context;
  ConstructFacts Facts;
  /// With whether their code is replicated.
  llvm::SetVector<std::pair<const FunctionDecl *, unsigned>> Callees;
  /// The variables that each thread has for itself, and those of reductions.
  llvm::DenseSet<const Decl *> Own, Reduced;
  /// Those that the shared loops so far have named.
  llvm::DenseSet<const Decl *> InLoops;
  bool StartsTeam = false, SharesLoop = false;
};

} // namespace

ConstructFacts factsOf(const OMPExecutableDirective *D,
                       const ASTContext &Context) {
  return ConstructScan(Context).run(D);
}

const VarDecl *variableNamedBy(const clang::Stmt *S) {
  const auto *E = dyn_cast_if_present<clang::Expr>(S);
  const auto *Ref =
      E ? dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts()) : nullptr;
  return Ref ? dyn_cast<VarDecl>(Ref->getDecl()) : nullptr;
}

static const BinaryOperator *binaryIn(const clang::Stmt *S) {
  return dyn_cast<BinaryOperator>(
      cast<clang::Expr>(S)->IgnoreImplicit()->IgnoreParenImpCasts());
}

std::optional<CanonicalLoop> CanonicalLoop::match(const clang::Stmt *S) {
  const auto *For = dyn_cast<ForStmt>(S);
  if (!For)
    return std::nullopt;
  CanonicalLoop L{For};
  if (const auto *Declares = dyn_cast<DeclStmt>(For->getInit())) {
    L.Counter = cast<VarDecl>(Declares->getSingleDecl());
    L.First = L.Counter->getInit();
  } else if (const auto *Assigns = binaryIn(For->getInit())) {
    L.Counter = variableNamedBy(Assigns->getLHS());
    L.First = Assigns->getRHS();
  }
  const BinaryOperator *Test = binaryIn(For->getCond());
  if (!L.Counter || !L.Counter->getType()->isScalarType() || !Test)
    return std::nullopt;
  if (const auto *Braces = dyn_cast<InitListExpr>(L.First);
      Braces && Braces->getNumInits() == 1)
    L.First = Braces->getInit(0);
  bool IsOnLeft = variableNamedBy(Test->getLHS()) == L.Counter;
  L.Bound = IsOnLeft ? Test->getRHS() : Test->getLHS();
  L.Test = IsOnLeft ? Test->getOpcode()
                    : BinaryOperator::reverseComparisonOp(Test->getOpcode());
  const BinaryOperator *Moves = binaryIn(For->getInc());
  if (!Moves) {
    L.Subtracts =
        cast<UnaryOperator>(For->getInc()->IgnoreImplicit()->IgnoreParens())
            ->isDecrementOp();
    return L;
  }
  if (Moves->getOpcode() == BO_Assign)
    Moves = binaryIn(Moves->getRHS());
  L.Subtracts = llvm::is_contained({BO_Sub, BO_SubAssign}, Moves->getOpcode());
  L.Step = variableNamedBy(Moves->getLHS()) == L.Counter ? Moves->getRHS()
                                                         : Moves->getLHS();
  return L;
}

std::string nameOf(const OMPExecutableDirective *D) {
  return ("'omp " + omp::getOpenMPDirectiveName(D->getDirectiveKind()) + "'")
      .str();
}

bool isDataDirective(const OMPExecutableDirective *D) {
  return isOpenMPTargetDataManagementDirective(D->getDirectiveKind());
}

bool sharesOutLoop(const OMPExecutableDirective *D) {
  return hasLeaf(D, {omp::OMPD_for, omp::OMPD_distribute, omp::OMPD_loop});
}

bool standsAlone(const OMPExecutableDirective *D) {
  return isa<OMPSimdDirective>(D) ||
         hasLeaf(D, {omp::OMPD_parallel, omp::OMPD_teams, omp::OMPD_target});
}

const clang::Expr *writtenValue(const clang::Expr *E) {
  const auto *Ref = dyn_cast<DeclRefExpr>(E->IgnoreImpCasts());
  const auto *Moved =
      Ref ? dyn_cast<OMPCapturedExprDecl>(Ref->getDecl()) : nullptr;
  return Moved ? Moved->getInit() : E;
}

} // namespace offloadcc
