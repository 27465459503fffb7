// What becomes of a directive. `omp simd` marks a loop for the vectoriser. One
// that needs a real team is kept for the C compiler, with the variables and
// values of its clauses as operands. LowerConstructs.cpp has the others.

#include "../AST/Constructs.h"
#include "FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

void FunctionLowering::clause(const clang::OMPClause *C, std::string &Text,
                              Values &Operands) {
  omp::Clause Kind = C->getClauseKind();
  std::string Arguments;
  auto Value = [&](const clang::Expr *E) {
    Operands.push_back(B.share("clause", value(writtenValue(E))));
    Arguments += "%";
  };
  auto Variables = [&] {
    ListSeparator Comma;
    for (const clang::Stmt *Child : C->children()) {
      Operands.push_back(place(llvm::cast<clang::Expr>(Child)));
      Arguments += (StringRef(Comma) + "%").str();
      if (Operands.back()->K != Op::Variable)
        unsupported(Child, "a variable of the host in an OpenMP clause");
    }
  };

  switch (Kind) {
  case omp::OMPC_shared:
  case omp::OMPC_default:
    return; // Variables are shared by default.
  case omp::OMPC_reduction: {
    clang::DeclarationName Name =
        llvm::cast<clang::OMPReductionClause>(C)->getNameInfo().getName();
    Arguments =
        Name.isIdentifier()
            ? Name.getAsString()
            : clang::getOperatorSpelling(Name.getCXXOverloadedOperator());
    Arguments += " : ";
    Variables();
    break;
  }
  case omp::OMPC_private:
  case omp::OMPC_firstprivate:
  case omp::OMPC_lastprivate:
    Variables();
    break;
  case omp::OMPC_schedule: {
    const auto *Schedule = llvm::cast<clang::OMPScheduleClause>(C);
    Arguments =
        clang::getOpenMPSimpleClauseTypeName(Kind, Schedule->getScheduleKind());
    if (Schedule->getChunkSize()) {
      Arguments += ", ";
      Value(Schedule->getChunkSize());
    }
    break;
  }
  case omp::OMPC_if:
  case omp::OMPC_num_threads:
  case omp::OMPC_collapse:
    Value(llvm::cast<clang::Expr>(*C->children().begin()));
    break;
  case omp::OMPC_nowait:
  case omp::OMPC_read:
  case omp::OMPC_write:
  case omp::OMPC_update:
  case omp::OMPC_capture:
  case omp::OMPC_seq_cst:
  case omp::OMPC_relaxed:
    break;
  default:
    unsupported(C->getBeginLoc(), "this OpenMP clause");
  }
  Text += " " + omp::getOpenMPClauseName(Kind).str();
  if (!Arguments.empty())
    Text += "(" + Arguments + ")";
}

void FunctionLowering::simdLoop(const clang::OMPExecutableDirective *D) {
  Block Lowered = block(D->getRawStmt());
  // These clauses weaken the promise that iterations are independent.
  bool Found = D->hasClausesOfKind<clang::OMPSafelenClause>() ||
               D->hasClausesOfKind<clang::OMPIfClause>();
  updateEachStmt(Lowered, [&](Stmt &S) {
    if (S.K == Stmt::Loop && !std::exchange(Found, true))
      S.Simd = S.Vouched = true;
  });
  B.emit(std::move(Lowered));
}

/// The kind as which it can be kept.
static std::optional<omp::Directive>
keptKind(const clang::OMPExecutableDirective *D) {
  omp::Directive Kind = D->getDirectiveKind();
  Kind = Kind == omp::OMPD_parallel_for_simd ? omp::OMPD_parallel_for
         : Kind == omp::OMPD_for_simd        ? omp::OMPD_for
                                             : Kind;
  if (is_contained({omp::OMPD_parallel, omp::OMPD_parallel_for, omp::OMPD_for,
                    omp::OMPD_single, omp::OMPD_master, omp::OMPD_critical,
                    omp::OMPD_barrier, omp::OMPD_atomic},
                   Kind))
    return Kind;
  return std::nullopt;
}

void FunctionLowering::keepDirective(const clang::OMPExecutableDirective *D) {
  std::optional<omp::Directive> Kind = keptKind(D);
  if (!Kind)
    return (void)unsupported(D, "this OpenMP directive");
  SaveAndRestore Several(Team, TeamSize::Any);
  std::string Text = "omp " + omp::getOpenMPDirectiveName(*Kind).str();
  Values Operands;
  for (const clang::OMPClause *C : D->clauses())
    if (!C->isImplicit() && C->getClauseKind() != omp::OMPC_simdlen &&
        C->getClauseKind() != omp::OMPC_safelen)
      clause(C, Text, Operands);
  if (const auto *Critical = dyn_cast<clang::OMPCriticalDirective>(D))
    if (clang::DeclarationName Name = Critical->getDirectiveName().getName())
      Text += "(" + Name.getAsString() + ")";
  // The forms that `atomic` allows do not survive lowering.
  if (Kind == omp::OMPD_atomic)
    Text = "omp critical(offloadcc_atomic)";
  Block Lowered = block(D->hasAssociatedStmt() ? D->getRawStmt() : nullptr);
  Stmt &S = B.emit(Stmt::Directive, Operands);
  S.Text = Text;
  S.Exclusive = Kind == omp::OMPD_atomic || Kind == omp::OMPD_critical;
  S.Bodies.push_back(std::move(Lowered));
}

bool FunctionLowering::runsInOneThread(
    const clang::OMPExecutableDirective *D) const {
  if (Team != TeamSize::Unknown)
    return Team == TeamSize::One;
  // The caller of a library's function may have a team.
  bool HasTeams =
      Unit.How.Context == "cpu_openmp" || Unit.Options.OnlyHostContext;
  if (!standsAlone(D) ? HasTeams || Unit.isLibrary() : HasTeams && keptKind(D))
    return false;
  return factsOf(D, Context).Obstacle.empty();
}

void FunctionLowering::directive(const clang::OMPExecutableDirective *D) {
  if (isDataDirective(D))
    B.emitScope(block(D->isStandaloneDirective() ? nullptr : D->getRawStmt()));
  else if (const auto *Atomic = dyn_cast<clang::OMPAtomicDirective>(D);
           Atomic && isInstruction(Atomic))
    atomicDirective(Atomic);
  else if (isa<clang::OMPSimdDirective>(D) && (InMap || !Target.Optional))
    simdLoop(D);
  else if (runsInOneThread(D))
    inOneThread(D);
  else
    keepDirective(D);
}

} // namespace offloadcc
