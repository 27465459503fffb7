#include "../Sharing/Reads.h"
#include "Iterations.h"

using namespace llvm;

namespace offloadcc {

/// Whether a choice of pointers may pick a variable, or a field of one.
static bool picksNamedObject(const Expr *Pointer) {
  if (Pointer->K != Op::Select || !onlyReads(Pointer))
    return false;
  return any_of(drop_begin(Pointer->Operands), [](const Expr *Arm) {
    return (Arm->K == Op::AddressOf && Arm->operand(0)->K != Op::Index) ||
           (Arm->Var && Arm->Var->ByAddress) || picksNamedObject(Arm);
  });
}

/// Emits a store once for each object that `Pointer`, known as `Name`, may
/// pick.
static void emitForEach(Builder &B, const Stmt &Store, const Expr *Name,
                        const Expr *Pointer) {
  auto Arm = [&](unsigned I) {
    return B.collect([&] { emitForEach(B, Store, Name, Pointer->operand(I)); });
  };
  if (Pointer->K == Op::Select)
    return B.emitIf(Pointer->operand(0), Arm(1), Arm(2));
  Block Copy = {Store};
  rewrite(B, Copy,
          [&](const Expr *E) { return sameExpr(E, Name) ? Pointer : E; });
  B.emit(std::move(Copy));
}

void splitChosenStores(Builder &B, Block &Body) {
  Body = B.collect([&] {
    for (MutableArrayRef<Stmt> Rest = Body; !Rest.empty();) {
      Stmt &S = Rest.consume_front();
      for (Block &Inner : S.Bodies)
        splitChosenStores(B, Inner);
      B.Loc = S.Loc;
      auto StoresThrough = [](const Stmt &Store) {
        return Store.K == Stmt::Assign && Store.operand(0)->K == Op::Deref
                   ? Store.operand(0)->operand(0)
                   : nullptr;
      };
      const Expr *Own = StoresThrough(S);
      const Expr *Next = Rest.empty() ? nullptr : StoresThrough(Rest.front());
      if (Own && picksNamedObject(Own) && onlyReads(S.operand(1)))
        emitForEach(B, S, Own, Own);
      else if (S.K == Stmt::Declare && !S.Operands.empty() && Next &&
               Next->Var == S.Var && picksNamedObject(S.operand(0)) &&
               onlyReads(Rest.front().operand(1)) &&
               !anyExpr(Rest.front(),
                        [&](const Expr *E) {
                          return E->K == Op::AddressOf &&
                                 holderOf(E->operand(0)) == S.Var;
                        }) &&
               !usedVariables(Rest.drop_front()).contains(S.Var))
        emitForEach(B, Rest.consume_front(), Next, S.operand(0));
      else
        B.emit(std::move(S));
    }
  });
}

} // namespace offloadcc
