// A GPU's stack cannot grow. So an array of variable length is allocated, and
// is freed as its scope ends. So is what `alloca` gives, as its function or its
// iteration ends.

#include "Flatten.h"
#include "offloadcc/IR/Reachable.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

static const Expr *newBlock(Builder &B, const Expr *Size, uint64_t Alignment) {
  const Type *Word = B.Types.u64();
  return B.intrinsic(Intrinsic::Allocation, B.Types.pointer(B.Types.voidType()),
                     {Size, B.integer(Word, APInt(64, Alignment))}, "block");
}

static void deleteBlock(Builder &B, const Expr *Pointer) {
  B.evaluate(B.intrinsic(Intrinsic::Deallocation, B.Types.voidType(),
                         {B.cast(Pointer, B.Types.pointer(B.Types.voidType())),
                          B.zero(B.Types.u64())},
                         "block"));
}

/// Emits Body, with what `Leave` emits on every way out of it.
static void emitAndLeave(Builder &B, Block Body, function_ref<void()> Leave) {
  bool Ends = Body.empty() || !Body.back().isJump();
  expandExits(B, Body, [&](Stmt Exit) {
    B.emitScope(B.collect([&] {
      for (const Expr *&Result : Exit.Operands)
        Result = B.hold("result", Result);
      Leave();
      B.emit(std::move(Exit));
    }));
  });
  B.emit(std::move(Body));
  if (Ends)
    Leave();
}

static void allocateArrays(Builder &B, Block &Body) {
  for (Stmt &S : Body)
    for (Block &Inner : S.Bodies)
      allocateArrays(B, Inner);
  for (auto At = static_cast<ptrdiff_t>(Body.size()); At-- > 0;) {
    if (Body[At].K != Stmt::DeclareArray)
      continue;
    Stmt Array = Body[At];
    Block Rest(Body.begin() + At + 1, Body.end());
    Body.resize(At);
    append_range(Body, B.collect([&] {
      B.Loc = Array.Loc;
      const Type *Element = Array.Var->Ty->Element, *Word = B.Types.u64();
      const Expr *Size = B.binary(Op::Mul, B.cast(Array.operand(0), Word),
                                  B.integer(Word, APInt(64, Element->Size)));
      const Expr *First = B.hold(
          Array.Var->Name,
          B.cast(newBlock(B, Size, std::max(Element->Align, Array.Var->Align)),
                 B.Types.pointer(Element)));
      rewrite(B, Rest, [&](const Expr *E) {
        return E->K == Op::Index && E->operand(0)->Var == Array.Var
                   ? B.deref(B.offset(First, E->operand(1)))
                   : E;
      });
      emitAndLeave(B, std::move(Rest), [&] { deleteBlock(B, First); });
    }));
  }
}

/// Each block starts with the address of the one before it.
static void allocateAllocas(Builder &B, Block &Body) {
  auto IsAlloca = [](const Expr *E) { return E->Is == Intrinsic::Alloca; };
  if (!anyExpr(Body, IsAlloca))
    return;
  constexpr int64_t LinkBytes = 16;
  const Type *Untyped = B.Types.pointer(B.Types.voidType());
  auto LinkIn = [&](const Expr *Room) {
    return B.deref(B.cast(Room, B.Types.pointer(Untyped)));
  };
  flatten(B, Body, IsAlloca);
  Body = B.collect([&] {
    const Expr *Newest = B.hold("newest_block", B.zero(Untyped));
    expand(B, Body, [&](Stmt S) {
      if (!S.Operands.empty() && IsAlloca(S.operand(0))) {
        const Expr *Call = S.operand(0), *Size = Call->operand(0);
        const Expr *Room = B.hold(
            "block",
            newBlock(B, B.binary(Op::Add, Size, B.integer(Size->Ty, LinkBytes)),
                     0));
        B.assign(LinkIn(Room), Newest);
        B.assign(Newest, Room);
        S.Operands[0] =
            B.offsetBytes(Room, B.i64(LinkBytes), Call->Ty->Element);
      }
      B.emit(std::move(S));
    });
    emitAndLeave(B, std::move(Body), [&] {
      B.emitLoop(B.cast(Newest, B.Types.boolType()), B.collect([&] {
        const Expr *Room = B.hold("block", Newest);
        B.assign(Newest, LinkIn(Room));
        deleteBlock(B, Room);
      }));
    });
  });
}

void allocateVariableArrays(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    B.Loc = F->Loc;
    allocateArrays(B, F->Body);
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K == Stmt::Map)
        allocateAllocas(B, S.Bodies[0]);
    });
    allocateAllocas(B, F->Body);
  }
}

} // namespace offloadcc
