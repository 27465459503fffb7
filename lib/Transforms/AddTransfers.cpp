#include "offloadcc/Transforms/Passes.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

static void addTransfers(Builder &B, Function &F, const Type *RegionType,
                         const DataNeeds &Needs) {
  TypeTable &Types = B.Types;
  Variable *Region = B.variable("region", RegionType);
  auto Call = [&](StringRef Name, const Type *Result,
                  Builder::Exprs Arguments) {
    SmallVector<const Expr *> All = {B.use(Region)};
    append_range(All, Arguments);
    return B.named(Op::Native, "offloadcc_" + Name, Result, All);
  };
  auto Do = [&](StringRef Name, Builder::Exprs Arguments) {
    B.evaluate(Call(Name, Types.voidType(), Arguments));
  };
  auto Number = [&](uint64_t Value) {
    return B.i64(static_cast<int64_t>(Value));
  };
  auto Word = [&](StringRef Text) {
    return B.named(Op::NativeValue, Text, Types.i32());
  };
  auto Share = [&](const Expr *Address, uint64_t Size, const Expr *Flags,
                   StringRef Name) {
    Do("share", {Address, Number(Size), Flags,
                 B.named(Op::Text, Name, Types.pointer(Types.byte()))});
  };
  const Expr *Flags = Word("OFFLOADCC_SHARE_WRITTEN");
  if (Needs.FollowPointers.contains(&F))
    Flags = B.binary(Op::Or, Flags, Word("OFFLOADCC_SHARE_FOLLOW"));

  expand(B, F.Body, [&](Stmt S) {
    if (S.K != Stmt::Fetch) {
      B.emit(std::move(S));
      return;
    }
    B.declare(S.Var);
    Do("fetch", {B.cast(B.addressOf(S.operand(0)), Types.u64()),
                 Number(S.Var->Ty->Size), B.addressOf(B.use(S.Var))});
  });

  VariableSet Used = usedVariables(F.Body);
  F.Body = B.collect([&] {
    B.Loc = F.Loc;
    SmallVector<Variable *> Pointers;
    for (Variable *P : F.Parameters) {
      P->Restrict = P->ReadOnly = false;
      if (!P->Ty->isPointer() || !Used.contains(P))
        continue;
      Pointers.push_back(P);
      if (!P->Frame) {
        Share(B.use(P), P->Extent, Flags, P->Name);
        continue;
      }
      // This only gives the frame addresses that no other data has.
      Variable *Room = B.variable("frame_room", P->Ty->Element);
      B.declare(Room);
      B.declare(P, B.addressOf(B.use(Room)));
      Share(B.use(P), Room->Ty->Size, Word("OFFLOADCC_SHARE_SCRATCH"),
            "the block's variables");
    }
    for (auto [G, Slot] : Needs.Globals.lookup(&F)) {
      const Expr *Address = B.addressOf(B.use(G));
      if (G->isFunction()) {
        Do("bind_value", {Number(Slot), B.cast(Address, Types.u64())});
      } else {
        Share(Address, G->Ty->Size, Flags, G->Name);
        Do("bind_data", {Number(Slot), Address});
      }
    }
    Do("upload",
       Needs.Print.contains(&F) ? Word("OFFLOADCC_UPLOAD_PRINTS") : Number(0));
    for (Variable *P : Pointers)
      B.assign(B.use(P), B.cast(Call("offset", Types.u64(), B.use(P)), P->Ty));
    B.emit(std::move(F.Body));
  });
  erase_if(F.Parameters, [](const Variable *P) { return P->Frame; });
  F.Parameters.insert(F.Parameters.begin(), Region);
}

void addTransfers(Module &M, const DataNeeds &Needs) {
  Builder B(M);
  for (Function *F : M.Roots)
    if (F->Role == Function::Host)
      addTransfers(B, *F, M.Types.pointer(M.Types.voidType()), Needs);
}

} // namespace offloadcc
