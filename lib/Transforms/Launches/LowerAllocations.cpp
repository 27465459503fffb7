// Allocation on a device goes to the pool; see device/pool.h. What goes
// wrong is reported at the author's own line, which a library's functions are
// given as a further argument.

#include "Kernels.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// The functions that stand for the three intrinsics. Their last parameter is
/// the site.
class PoolFunctions {
public:
  /// Without a pool, all that can be freed is the host's.
  PoolFunctions(Builder &B, bool HasPool)
      : B(B), Word(B.Types.u64()), Truth(B.Types.boolType()),
        Untyped(B.Types.pointer(B.Types.voidType())) {
    Take = define("allocate", Untyped, {"size", "alignment"},
                  [&](auto In) { returnBlock(Intrinsic::PoolTake, In, 0); });
    Give = define("deallocate", B.Types.voidType(), {"address"}, [&](auto In) {
      B.emitIf(B.cast(In[0], Truth), B.collect([&] {
        if (!HasPool) {
          B.evaluate(arenaCall(B, Intrinsic::Fail, B.Types.voidType(), In[1]));
          return stop();
        }
        stopUnless(
            B.hold("freed", arenaCall(B, Intrinsic::PoolGive, Truth, In)));
      }));
    });
    Resize = define("reallocate", Untyped, {"address", "size"}, [&](auto In) {
      B.emitIf(B.negation(B.cast(In[0], Truth)), B.collect([&] {
        B.emit(Stmt::Return, B.call(Take, {In[1], B.zero(Word), In[2]}));
      }));
      // As in glibc.
      B.emitIf(B.negation(B.cast(In[1], Truth)), B.collect([&] {
        B.evaluate(B.call(Give, {In[0], In[2]}));
        B.emit(Stmt::Return, B.zero(Untyped));
      }));
      returnBlock(Intrinsic::PoolResize, In, 1);
    });
  }

  const Expr *call(const Expr *E, const Expr *Site) {
    const Expr *First = B.cast(E->operand(0), Word);
    if (E->Is == Intrinsic::Deallocation)
      return B.call(Give, {First, Site});
    return B.cast(B.call(E->Is == Intrinsic::Allocation ? Take : Resize,
                         {First, E->operand(1), Site}),
                  E->Ty);
  }

private:
  Function *define(StringRef Name, const Type *Result,
                   ArrayRef<StringRef> Words,
                   function_ref<void(Builder::Exprs)> Body) {
    Function *F = B.function(Name, Result);
    for (StringRef Each : Words)
      F->Parameters.push_back(B.variable(Each, Word));
    F->Parameters.push_back(B.variable("site", B.Types.intType(32, false)));
    SmallVector<const Expr *> Uses;
    for (Variable *P : F->Parameters)
      Uses.push_back(B.use(P));
    F->Body = B.collect([&] { Body(Uses); });
    return F;
  }

  /// The reason has been recorded, and this only leaves the kernel.
  void stop() { B.emitText(Stmt::Fail, "the pool has failed"); }
  void stopUnless(const Expr *Done) {
    B.emitIf(B.negation(B.cast(Done, Truth)), B.collect([&] { stop(); }));
  }

  void returnBlock(Intrinsic From, Builder::Exprs Given, unsigned Size) {
    // The host, too, would refuse more than there are addresses.
    B.emitIf(B.binary(Op::Gt, Given[Size], B.integer(Word, int64_t{1} << 56)),
             B.collect([&] { B.emit(Stmt::Return, B.zero(Untyped)); }));
    const Expr *Room = B.hold(
        "block", arenaCall(B, From, B.Types.pointer(B.Types.byte()), Given));
    stopUnless(Room);
    B.emit(Stmt::Return, B.cast(Room, Untyped));
  }

  Builder &B;
  const Type *Word, *Truth, *Untyped;
  Function *Take, *Give, *Resize;
};

} // namespace

/// A launch that follows one which ran out would work on what is not there.
static void skipAfterFailure(Builder &B, const Function &Host) {
  forEachStmt(Host.Body, [&](const Stmt &S) {
    if (S.K != Stmt::Launch || S.IndexesThreads)
      return;
    S.Callee->Body = B.collect([&] {
      B.emitIf(arenaCall(B, Intrinsic::HasFailed, B.Types.boolType()),
               B.collect([&] { B.emit(Stmt::Return); }));
      B.emit(std::move(S.Callee->Body));
    });
  });
}

void lowerAllocations(Module &M, std::vector<std::string> &Messages) {
  FunctionSet Users = functionsReaching(M.Roots, [](const Function &F) {
    return effectsOf(F.Body).any(Effects::UsesHeap);
  });
  if (Users.empty())
    return;
  Builder B(M);
  // Code that copies a `shared_ptr` could free, but never allocates.
  bool HasPool = any_of(Users, [](const Function *F) {
    return anyExpr(F->Body, [](const Expr *E) {
      return E->Is == Intrinsic::Allocation || E->Is == Intrinsic::Reallocation;
    });
  });
  PoolFunctions Pool(B, HasPool);
  const char *Reason =
      HasPool ? ""
              : ": the device frees memory that it has not allocated in this "
                "call; only a CPU target can free the host's memory";
  const Type *Number = M.Types.intType(32, false);
  auto TakesSite = [&](const Function *F) {
    return Users.contains(F) && F->InLibrary && F->Role == Function::Helper;
  };
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!Users.contains(F))
      continue;
    if (F->Role == Function::Host) {
      if (HasPool)
        skipAfterFailure(B, *F);
      continue;
    }
    const Expr *Given = nullptr;
    if (TakesSite(F))
      Given = B.use(F->Parameters.emplace_back(B.variable("site", Number)));
    rewrite(B, F->Body, [&](const Expr *E) {
      if (!E->has(IntrinsicInfo::OfHeap) && !TakesSite(E->Callee))
        return E;
      B.Loc = E->Loc ? E->Loc : F->Loc;
      const Expr *Site =
          Given ? Given : numberOf(B, B.Loc.str() + Reason, Messages);
      if (!E->Callee)
        return Pool.call(E, Site);
      auto Arguments = to_vector(E->Operands);
      Arguments.push_back(Site);
      return B.remake(E, E->Ty, Arguments);
    });
  }
}

} // namespace offloadcc
