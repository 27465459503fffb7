#include "../Printer/Contents.h"
#include "../TargetPasses.h"

using namespace llvm;

namespace offloadcc {

static bool isInt128(const Expr *E) { return E->Ty->Bits == 128; }

/// Calls the support code for E, as in `offloadcc_i128_div`.
static const Expr *wideCall(Builder &B, const Type *Wide, const Twine &Name,
                            const Type *Result, Builder::Exprs Operands) {
  return B.intrinsic(Wide->Signed ? Intrinsic::Int128 : Intrinsic::Uint128,
                     Result, Operands, Name);
}

static const Expr *wideCast(Builder &B, const Expr *Value, const Type *To) {
  const Type *From = Value->Ty;
  // Both signs have one type in the source.
  if (From->Bits == To->Bits)
    return wideCall(B, To, "of_bits", To, Value);
  if (To->Bits == 128) {
    if (!From->isFloat())
      Value = B.cast(Value, B.Types.intType(64, From->Signed));
    return wideCall(B, To, "of_" + shortName(Value->Ty), To, Value);
  }
  if (To->isBool())
    return wideCall(B, From, "ne", To, {Value, B.zero(From)});
  const Type *Through = To->isFloat() ? To : B.Types.u64();
  return B.cast(wideCall(B, From, "to_" + shortName(Through), Through, Value),
                To);
}

static const Expr *withoutInt128(Builder &B, const Expr *E) {
  if (E->K == Op::Cast && (isInt128(E) || isInt128(E->operand(0))))
    return wideCast(B, E->operand(0), E->Ty);
  if (none_of(E->Operands, isInt128))
    return E;
  if (E->K == Op::Index || E->K == Op::Offset)
    return B.remake(E, E->Ty,
                    {E->operand(0), wideCast(B, E->operand(1), B.Types.i64())});
  bool Computes = E->isComparison() || hasTrait(E->K, NodeInfo::Updates) ||
                  E->K == Op::Negate || E->K == Op::Complement;
  return Computes ? wideCall(B, E->operand(0)->Ty, infoOf(E->K).Name, E->Ty,
                             E->Operands)
                  : E;
}

/// Has a switch choose by the number of the value that fits, or else by zero.
static void numberCases(Builder &B, Stmt Switch) {
  if (isInt128(Switch.operand(0))) {
    const Expr *Value = B.share("selector", Switch.operand(0));
    const Expr *Chosen = B.i64(0);
    int64_t Number = 0;
    for (Stmt &Case : Switch.Bodies[0])
      for (const Expr *&Label : Case.Operands) {
        const Expr *Fits = B.binary(Op::Eq, Value, B.cast(Label, Value->Ty));
        Label = B.i64(++Number);
        Chosen = B.select(Fits, Label, Chosen);
      }
    Switch.Operands = {Chosen};
  }
  B.emit(std::move(Switch));
}

void lowerInt128(Module &M) {
  Builder B(M);
  for (Function *F : kernelCode(M)) {
    if (!anyExpr(F->Body, isInt128))
      continue;
    expand(B, F->Body, Stmt::Switch,
           [&](Stmt S) { numberCases(B, std::move(S)); });
    rewrite(B, F->Body, [&](const Expr *E) { return withoutInt128(B, E); });
  }
}

} // namespace offloadcc
