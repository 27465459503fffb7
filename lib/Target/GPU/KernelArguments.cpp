#include "../TargetPasses.h"
#include "offloadcc/IR/Walk.h"

using namespace llvm;

namespace offloadcc {

namespace {

/// Works on the launches of one host function.
class ArgumentSpiller {
public:
  ArgumentSpiller(Builder &B, Function &Host, size_t Most)
      : B(B), Host(Host), Most(Most) {}

  void run() {
    // The host function starts by binding the slots of its globals.
    forEachExpr(Host.Body, [&](const Expr *E) {
      if (E->Is == Intrinsic::Bind)
        FirstSlot = std::max(FirstSlot, E->operand(1)->asInt().value_or(0) + 1);
    });
    expand(B, Host.Body, [&](Stmt S) {
      if (S.K == Stmt::Launch && S.Callee->Parameters.size() > Most)
        spill(S);
      B.emit(std::move(S));
    });
    if (SlotCount != 0)
      Host.Body = B.collect([&] {
        B.evaluate(B.intrinsic(Intrinsic::Bind, B.Types.voidType(),
                               {B.use(Host.Parameters[0]),
                                B.i64(FirstSlot + SlotCount - 1), B.i64(0)},
                               "value"));
        B.emit(std::move(Host.Body));
      });
  }

private:
  const Expr *slot(const Function &Kernel, int64_t Number, const Type *Ty) {
    Variable *Arena = Kernel.Parameters[0];
    const Expr *Address =
        B.intrinsic(Intrinsic::SpareSlot, Arena->Ty,
                    {B.use(Arena), B.i64(FirstSlot + Number)});
    return B.deref(B.cast(Address, B.Types.pointer(Ty, Space::Outer)));
  }

  /// A launch has its count where its kernel has the arena, so their other
  /// operands and parameters have the same indices.
  void spill(Stmt &Launch) {
    Function *Kernel = Launch.Callee;
    assert(Launch.Operands.size() == Kernel->Parameters.size() &&
           "the kernel has its arena");
    Block Loads;
    Stmt *Filling = nullptr;
    int64_t Slots = 0;
    for (size_t I = Kernel->Parameters.size() - 1;
         I > 0 && Kernel->Parameters.size() > Most; --I) {
      Variable *P = Kernel->Parameters[I];
      if (P->Ty->Size > sizeof(uint64_t))
        continue;
      if (!Filling || Filling->Operands.size() == Most)
        Filling = &emitFiller(*Kernel, Slots);
      Function &Filler = *Filling->Callee;
      Variable *Given =
          Filler.Parameters.emplace_back(B.variable(P->Name, P->Ty));
      Filling->Operands.push_back(Launch.operand(I));
      append_range(Filler.Body, B.collect([&] {
        B.assign(slot(Filler, Slots, P->Ty), B.use(Given));
      }));
      append_range(
          Loads, B.collect([&] { B.declare(P, slot(*Kernel, Slots, P->Ty)); }));
      Kernel->Parameters.erase(Kernel->Parameters.begin() + I);
      Launch.Operands.erase(Launch.Operands.begin() + I);
      ++Slots;
    }
    Kernel->Body.insert(Kernel->Body.begin(), Loads.begin(), Loads.end());
    SlotCount = std::max(SlotCount, Slots);
  }

  Stmt &emitFiller(const Function &Kernel, int64_t FromSlot) {
    Function *Filler = B.function(Kernel.Name, B.Types.voidType(),
                                  {B.M.addVariable(*Kernel.Parameters[0])});
    Filler->Role = Function::Kernel;
    Filler->Symbol = Kernel.Symbol + "_arguments" + std::to_string(FromSlot);
    Stmt &Launch = B.emit(Stmt::Launch, B.i64(1));
    Launch.Callee = Filler;
    return Launch;
  }

  Builder &B;
  Function &Host;
  size_t Most;
  int64_t FirstSlot = 0, SlotCount = 0;
};

} // namespace

void spillArguments(Module &M, size_t Most) {
  Builder B(M);
  for (Function *Host : M.Roots)
    if (Host->Role == Function::Host)
      ArgumentSpiller(B, *Host, Most).run();
}

static bool holdsBool(const Type *T) {
  return T->isBool() || (T->isArray() && holdsBool(T->Element)) ||
         any_of(T->Fields, [](const Field &F) { return holdsBool(F.Ty); });
}

void disguiseBoolFields(Module &M) {
  Builder B(M);
  for (Function *Kernel : M.Roots) {
    if (Kernel->Role != Function::Kernel)
      continue;
    Kernel->Body = B.collect([&] {
      for (Variable *&P : Kernel->Parameters) {
        const Type *Ty = P->Ty;
        if (!holdsBool(Ty))
          continue;
        Type *Bytes = M.Types.declareRecord(Ty->Name + "_bytes");
        TypeTable::defineRecord(
            Bytes, {{"bytes", M.Types.array(M.Types.byte(), Ty->Size), 0}},
            Ty->Size, Ty->Align);
        Variable *Own = std::exchange(P, B.variable(P->Name + "_bytes", Bytes));
        B.declare(Own, B.make(Op::Bitcast, Ty, B.use(P)));
      }
      B.emit(std::move(Kernel->Body));
    });
  }
}

} // namespace offloadcc
