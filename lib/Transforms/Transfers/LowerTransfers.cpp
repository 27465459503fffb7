// The runtime lays out one arena for all the data, so it is told of every
// transfer before the first launch, and frees everything at the region's end.

#include "offloadcc/IR/Walk.h"
#include "offloadcc/Transforms/Transfers.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

class TransferLowering {
public:
  TransferLowering(Builder &B, Function &F, const ArenaNeeds &Needs,
                   TransferEmitter Emit)
      : B(B), Types(B.Types), F(F), Needs(Needs), Emit(Emit),
        Globals(Needs.Globals.lookup(&F)),
        Region(B.variable("region", Types.pointer(Types.voidType()))) {}

  void run() {
    Block Transfers, Rest;
    for (Stmt &S : F.Body)
      (S.K == Stmt::HostLoad || S.has(NodeInfo::Transfers) ? Transfers : Rest)
          .push_back(std::move(S));
    forEachExpr(Rest, [&](const Expr *E) {
      if (E->Object)
        Located.insert(E->Object);
    });
    expand(B, Rest, [&](Stmt S) { step(std::move(S)); });
    F.Body = B.collect([&] {
      B.Loc = F.Loc;
      for (const Stmt &S : Transfers)
        transfer(S);
      Block Frees = lowerFrees(Transfers);
      upload(Rest);
      rewrite(B, Rest, [&](const Expr *E) {
        return E->Object ? B.deref(place(E->Object, Types.pointer(E->Ty))) : E;
      });
      B.emit(std::move(Rest));
      B.emit(std::move(Frees));
    });
    for (Variable *P : F.Parameters)
      P->Restrict = P->ReadOnly = false;
    erase_if(F.Parameters, [](const Variable *P) { return P->Frame; });
    F.Parameters.insert(F.Parameters.begin(), Region);
  }

private:
  const Expr *call(StringRef Name, const Type *Result,
                   Builder::Exprs Arguments) {
    return B.named(Op::Native, "offloadcc_" + Name, Result,
                   withFirst(B.use(Region), Arguments));
  }
  void tell(StringRef Name, Builder::Exprs Arguments) {
    B.evaluate(call(Name, Types.voidType(), Arguments));
  }
  void request(const Stmt &S, StringRef Name, Builder::Exprs Arguments) {
    Emit(B, S, call(Name, Types.voidType(), Arguments));
  }
  const Expr *number(uint64_t Value) {
    return B.i64(static_cast<int64_t>(Value));
  }
  const Expr *word(StringRef Text) {
    return B.named(Op::NativeValue, Text.empty() ? "0" : Text, Types.i32());
  }
  const Expr *text(StringRef Text) {
    return B.named(Op::Text, Text, Types.pointer(Types.byte()));
  }

  void allocate(const Stmt &S) {
    const Expr *Pointer = S.operand(0);
    Variable *V = Pointer->Var;
    // A constant may have stayed in the device's code.
    if (Global *G = V ? nullptr : Pointer->operand(0)->Object;
        G && !Globals.contains(G) && !Located.contains(G))
      return;
    size_t Number = Numbers.size();
    Numbers[transferredRoot(S)] = Number;
    if (V)
      Pointers.push_back(V);
    bool IsFrame = V && V->Frame;
    if (IsFrame)
      B.declare(V, B.zero(V->Ty));
    // To make a host address of a pointer, the device must find it in a range.
    auto Bound = [&](unsigned I) {
      return Needs.Addresses.contains(&F) ? word("OFFLOADCC_UNBOUNDED")
                                          : S.operand(I);
    };
    request(S, "allocate",
            {Pointer,
             number(V && !IsFrame ? V->Extent : Pointer->Ty->Element->Size),
             Bound(1), Bound(2),
             word(IsFrame ? "OFFLOADCC_ALLOCATE_FRAME"
                  : V && !is_contained(F.Parameters, V)
                      ? "OFFLOADCC_ALLOCATE_DOUBTFUL"
                      : ""),
             text(IsFrame ? "the block's variables" : S.Text)});
  }

  void transfer(const Stmt &S) {
    if (S.K == Stmt::HostLoad) {
      B.declare(S.Var);
      tell("peek", {B.addressOf(S.operand(0)), number(S.Var->Ty->Size),
                    B.addressOf(B.use(S.Var)), text(S.Text)});
    } else if (S.K == Stmt::Allocate) {
      allocate(S);
    } else if (S.K != Stmt::Free && Numbers.contains(transferredRoot(S))) {
      request(
          S, S.K == Stmt::CopyIn ? "copy_in" : "copy_out",
          {number(Numbers[transferredRoot(S)]), S.operand(1), S.operand(2),
           word(S.FollowsWritten
                    ? "OFFLOADCC_COPY_FOLLOW | OFFLOADCC_COPY_FOLLOW_WRITTEN"
                : S.Follows     ? "OFFLOADCC_COPY_FOLLOW"
                : S.Overwritten ? "OFFLOADCC_COPY_OVERWRITTEN"
                                : "")});
    }
  }

  /// What the target wants after the last launch. By then a pointer holds its
  /// place in the arena, so this declares a copy of the host's address.
  Block lowerFrees(const Block &Transfers) {
    Block All;
    for (Stmt Free : Transfers) {
      if (Free.K != Stmt::Free || !Numbers.contains(transferredRoot(Free)))
        continue;
      const Expr *Root = Free.operand(0);
      Variable *Copy =
          Root->Var ? B.variable(Root->Var->Name, Root->Ty) : nullptr;
      if (Copy)
        Free.Operands[0] = B.use(Copy);
      Block Emitted = B.collect([&] { Emit(B, Free, B.i64(0)); });
      if (Copy && !Emitted.empty())
        B.declare(Copy, Root);
      append_range(All, Emitted);
    }
    return All;
  }

  static bool usesHead(const Function &Device) {
    return anyExpr(Device.Body, [](const Expr *E) {
      return E->has(IntrinsicInfo::UsesHead);
    });
  }

  void upload(const Block &Launches) {
    for (auto [G, Slot] : Globals) {
      const Expr *Address = B.addressOf(B.use(G));
      if (G->isFunction())
        tell("bind_value", {number(Slot), B.cast(Address, Types.u64())});
      else
        tell("bind_data", {number(Slot), Address});
    }
    bool UsesHead = any_of(reachableFrom(Launches), [](const Function *Each) {
      return usesHead(*Each);
    });
    SmallVector<StringRef> Flags;
    if (Needs.Print.contains(&F))
      Flags.push_back("OFFLOADCC_UPLOAD_PRINTS");
    else if (!UsesHead)
      Flags.push_back("OFFLOADCC_UPLOAD_NO_HEAD");
    if (TakesScratch)
      Flags.push_back("OFFLOADCC_UPLOAD_SCRATCH");
    if (TakesPool)
      Flags.push_back("OFFLOADCC_UPLOAD_POOL");
    tell("upload", word(join(Flags, " | ")));
    for (Variable *P : Pointers)
      B.assign(B.use(P), place(P, P->Ty));
  }

  const Expr *place(OuterRoot Root, const Type *Ty) {
    return B.cast(call("place", Types.u64(), number(Numbers.lookup(Root))), Ty);
  }

  /// The region's form of an intrinsic, which has offsets for pointers.
  const Expr *inRegion(const Expr *E) {
    TakesScratch |= E->Is == Intrinsic::Scratch;
    auto Lowered = [&](const Type *Ty) {
      return Ty->isPointer() ? Types.u64() : Ty->isBool() ? Types.i32() : Ty;
    };
    auto Operands =
        mapOperands(E, [&](auto *X) { return B.cast(X, Lowered(X->Ty)); });
    return B.cast(call("region_" + E->Name.split('_').second.str(),
                       Lowered(E->Ty), Operands),
                  E->Ty);
  }

  void step(Stmt S) {
    for (const Expr *&E : S.Operands)
      if (E->has(IntrinsicInfo::OfRuntime))
        E = inRegion(E);
    if (S.K == Stmt::Fetch) {
      B.declare(S.Var);
      tell("fetch", {B.cast(B.addressOf(S.operand(0)), Types.u64()),
                     number(S.Var->Ty->Size), B.addressOf(B.use(S.Var))});
      return;
    }
    if (S.K == Stmt::Launch)
      tell("locate", text((S.Loc ? S.Loc : F.Loc).str()));
    if (S.K == Stmt::Launch && usesHeap(S.Callee->Body)) {
      TakesPool = true;
      tell("use_pool", {});
    }
    B.emit(std::move(S));
  }

  Builder &B;
  TypeTable &Types;
  Function &F;
  const ArenaNeeds &Needs;
  TransferEmitter Emit;
  Slots Globals;
  /// The globals whose places in the arena the host itself computes with.
  DenseSet<const Global *> Located;
  Variable *Region;
  bool TakesScratch = false, TakesPool = false;
  /// The runtime's number for each root.
  DenseMap<OuterRoot, size_t> Numbers;
  std::vector<Variable *> Pointers;
};

} // namespace

void lowerTransfers(Module &M, const ArenaNeeds &Needs, TransferEmitter Emit) {
  Builder B(M);
  for (Function *F : M.Roots)
    if (F->Role == Function::Host)
      TransferLowering(B, *F, Needs, Emit).run();
}

} // namespace offloadcc
