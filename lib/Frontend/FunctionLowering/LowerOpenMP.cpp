// `omp simd` marks a loop for the vectoriser. Other directives are kept as
// text, with the variables and values of their clauses as operands.

#include "FunctionLowering.h"
#include "clang/AST/StmtOpenMP.h"

using namespace llvm;

namespace offloadcc {

void FunctionLowering::clause(const clang::OMPClause *C, std::string &Text,
                              Values &Operands) {
  omp::Clause Kind = C->getClauseKind();
  std::string Arguments;
  auto Value = [&](const clang::Expr *E) {
    // Clang has moved an expression that is not constant into a variable.
    if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(E->IgnoreImpCasts()))
      if (const auto *D = dyn_cast<clang::OMPCapturedExprDecl>(Ref->getDecl()))
        E = D->getInit();
    Operands.push_back(B.share("clause", value(E)));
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

void FunctionLowering::directive(const clang::OMPExecutableDirective *D) {
  omp::Directive Kind = D->getDirectiveKind();
  const clang::Stmt *Body = D->hasAssociatedStmt() ? D->getRawStmt() : nullptr;
  if (Kind == omp::OMPD_simd) {
    Block Lowered = block(Body);
    // These clauses weaken the promise that iterations are independent.
    bool Found = D->hasClausesOfKind<clang::OMPSafelenClause>() ||
                 D->hasClausesOfKind<clang::OMPIfClause>();
    updateEachStmt(Lowered, [&](Stmt &S) {
      if (S.K == Stmt::Loop && !std::exchange(Found, true))
        S.Simd = S.Vouched = true;
    });
    B.emit(std::move(Lowered));
    return;
  }

  Kind = Kind == omp::OMPD_parallel_for_simd ? omp::OMPD_parallel_for
         : Kind == omp::OMPD_for_simd        ? omp::OMPD_for
                                             : Kind;
  if (!is_contained({omp::OMPD_parallel, omp::OMPD_parallel_for, omp::OMPD_for,
                     omp::OMPD_single, omp::OMPD_master, omp::OMPD_critical,
                     omp::OMPD_barrier, omp::OMPD_atomic},
                    Kind))
    unsupported(D, "this OpenMP directive");
  std::string Text = "omp " + omp::getOpenMPDirectiveName(Kind).str();
  Values Operands;
  for (const clang::OMPClause *C : D->clauses())
    if (!C->isImplicit() && C->getClauseKind() != omp::OMPC_simdlen &&
        C->getClauseKind() != omp::OMPC_safelen)
      clause(C, Text, Operands);
  // The forms that `atomic` allows do not survive lowering.
  if (Kind == omp::OMPD_atomic)
    Text = "omp critical(offloadcc_atomic)";
  if (const auto *Critical = dyn_cast<clang::OMPCriticalDirective>(D))
    if (clang::DeclarationName Name = Critical->getDirectiveName().getName())
      Text += "(" + Name.getAsString() + ")";
  Block Lowered = block(Body);
  Stmt &S = B.emit(Stmt::Directive, Operands);
  S.Text = Text;
  S.Exclusive = Kind == omp::OMPD_atomic || Kind == omp::OMPD_critical;
  S.Bodies.push_back(std::move(Lowered));
}

} // namespace offloadcc
