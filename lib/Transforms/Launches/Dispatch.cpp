#include "offloadcc/Transforms/Dispatch.h"
#include "../Maps/Groups.h"
#include "../Maps/Iterations.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

void dispatchGroups(Module &M,
                    function_ref<void(const Function &, int64_t)> Note) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    auto Map = find_if(F->Body, [](const Stmt &S) {
      return S.K == Stmt::Map && groupSizeOf(S) > 1;
    });
    if (Map == F->Body.end())
      continue;
    int64_t Size = groupSizeOf(*Map);
    Note(*F, Size);
    B.Loc = Map->Loc;
    Block Serial(std::next(Map), F->Body.end());
    Block Rest = B.collect([&] {
      emitIteration(
          B, *Map,
          B.intrinsic(Intrinsic::GroupIndex, B.Types.i64(), B.i64(Size)));
      if (Serial.empty())
        return;
      emitBarrier(B);
      B.emitIf(Group(B, {.Largest = Size}, Size, nullptr).isFirst(),
               B.collect([&] {
                 emitOutlined(B, F->Name + "_serial", Serial,
                              addressedVariables(F->Body));
               }));
    });
    F->Body.erase(Map, F->Body.end());
    append_range(F->Body, Rest);
  }
}

void replaceKernelMaps(
    Module &M,
    function_ref<void(Builder &, const Function &, const Stmt &)> Emit) {
  Builder B(M);
  // Outlining an inner map makes a function, which may hold the next one.
  for (bool Again = true; std::exchange(Again, false);)
    for (Function *F : reachableFunctions(M.Roots)) {
      if (!contains(F->Body, Stmt::Map))
        continue;
      if (F->Role != Function::Kernel) {
        outlineMaps(B, *F);
        Again = true;
      }
      replaceMaps(B, *F, [&](const Stmt &Map) { Emit(B, *F, Map); });
    }
}

void emitIteration(Builder &B, const Stmt &Map, const Expr *Index) {
  B.emit(copyBlock(B, Map.Bodies[0],
                   Substitution{{Map.Var, B.cast(Index, Map.Var->Ty)}}));
}

void emitStridedLoop(Builder &B, StringRef Index, const Expr *Count,
                     bool Shared, function_ref<void(const Expr *)> Body) {
  Variable *I = B.variable(Index, B.Types.i64());
  B.emitCountedLoop(
      I, Shared ? B.intrinsic(Intrinsic::Thread, B.Types.i64()) : B.i64(0),
      Count, Shared ? B.intrinsic(Intrinsic::Threads, B.Types.i64()) : B.i64(1),
      B.collect([&] { Body(B.use(I)); }));
}

} // namespace offloadcc
