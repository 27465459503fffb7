// Threads that update a few addresses, as in a histogram, wait for each other's
// atomics. So a group collects its updates in a cache in its own memory, and
// makes each once when it ends. A line of the cache belongs to the first update
// that claims it. One that finds its line taken goes to outer memory at once.

#include "../Maps/Groups.h"
#include "../Maps/Iterations.h"
#include "Kernels.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Groups.cpp counts on these.
constexpr size_t MaxCaches = 2;
constexpr int64_t CacheBytes = 8 << 10, Lines = 4;

/// For the updates that have one type and one operator.
class Cache {
public:
  Cache(Builder &B, const Expr *Update)
      : B(B), Ty(Update->Ty), Tag(B.Types.intType(32, false)),
        By(Update->Combines), Size(static_cast<int64_t>(Ty->Size)),
        PerLine(CacheBytes / Size / Lines),
        Record(B.Types.naturalRecord(
            "update_cache", {{"values", B.Types.array(Ty, Lines * PerLine), 0},
                             {"tags", B.Types.array(Tag, Lines), 0}})) {
    By.Deferred = false;
  }

  bool takes(const Expr *Update) const {
    Combining Other = Update->Combines;
    Other.Deferred = false;
    return Update->Ty == Ty && Other == By;
  }

  /// Makes `void update(cache, pointer, value)`.
  Function *updater() const {
    Variable *Own = B.variable("cache", B.Types.pointer(Record, Space::Shared)),
             *Pointer = B.variable("to", B.Types.pointer(Ty, Space::Outer)),
             *Value = B.variable("value", Ty);
    Function *F = B.function("update_in_group", B.Types.voidType(),
                             {Own, Pointer, Value});
    F->AlwaysInline = true;
    F->Body = B.collect([&] {
      const Type *Word = B.Types.u64();
      const Expr *Whole = B.deref(B.use(Own)), *Zero = B.zero(Tag);
      const Expr *At =
          B.hold("at", divided(Op::Div,
                               B.binary(Op::Sub, B.cast(B.use(Pointer), Word),
                                        B.cast(arena(B), Word)),
                               Size));
      const Expr *Line =
                     B.hold("line", B.cast(divided(Op::Div, At, PerLine), Tag)),
                 *Mine = B.binary(Op::Add, Line, B.integer(Tag, 1));
      const Expr *Owner = addressIn(Whole, 1, divided(Op::Rem, Line, Lines));
      const Expr *Found =
          B.hold("tag", B.atomic({Combiner::Load}, Owner, {Zero, relaxed()}));
      B.emitIf(B.binary(Op::Eq, Found, Zero), B.collect([&] {
        B.assign(Found, B.atomic({Combiner::CompareExchange}, Owner,
                                 {Mine, relaxed(), Zero}));
        B.emitIf(B.binary(Op::Eq, Found, Zero),
                 B.collect([&] { B.assign(Found, Mine); }));
      }));
      auto Update = [&](const Expr *To) {
        return B.collect([&] { B.evaluate(B.atomic(By, To, B.use(Value))); });
      };
      B.emitIf(
          B.binary(Op::Eq, Found, Mine),
          Update(addressIn(Whole, 0,
                           divided(Op::Rem, B.cast(At, Tag), Lines * PerLine))),
          Update(B.use(Pointer)));
    });
    return F;
  }

  void clear(const Expr *Whole, const Group &Threads) const {
    auto Fill = [&](uint64_t Member, int64_t Count, const Expr *Value) {
      share(Threads, Count, [&](const Expr *K) {
        B.assign(B.index(B.field(Whole, Member), K), Value);
      });
    };
    Fill(0, Lines * PerLine, identityOf(B, By, Ty));
    Fill(1, Lines, B.zero(Tag));
  }

  void flush(const Expr *Whole, const Group &Threads) const {
    share(Threads, Lines * PerLine, [&](const Expr *K) {
      const Expr *Value = B.hold("value", B.index(B.field(Whole, 0), K));
      // Nothing says that there are elements where none was updated.
      B.emitIf(differsFromIdentity(B, By, Value), B.collect([&] {
        const Expr *Line = B.binary(
            Op::Sub,
            B.cast(B.index(B.field(Whole, 1), divided(Op::Div, K, PerLine)),
                   K->Ty),
            B.i64(1));
        const Expr *At =
            B.binary(Op::Add, B.binary(Op::Mul, Line, B.i64(PerLine)),
                     divided(Op::Rem, K, PerLine));
        B.evaluate(B.atomic(
            By,
            B.offset(B.cast(arena(B), B.Types.pointer(Ty, Space::Outer)), At),
            Value));
      }));
    });
  }

  const Type *type() const { return Record; }

private:
  const Expr *relaxed() const { return B.zero(B.Types.i32()); }
  const Expr *divided(Op K, const Expr *E, int64_t Divisor) const {
    return B.binary(K, E, B.integer(E->Ty, Divisor));
  }
  const Expr *addressIn(const Expr *Whole, uint64_t Member,
                        const Expr *I) const {
    const Expr *Place = B.index(B.field(Whole, Member), I);
    return B.make(Op::AddressOf, B.Types.pointer(Place->Ty, Space::Shared),
                  Place);
  }
  void share(const Group &Threads, int64_t Count,
             function_ref<void(const Expr *)> Body) const {
    Variable *K = B.variable("k", B.Types.i64());
    B.emitCountedLoop(K, Threads.member(), B.i64(Count), Threads.members(),
                      B.collect([&] { Body(B.use(K)); }));
  }

  Builder &B;
  const Type *Ty, *Tag;
  Combining By;
  int64_t Size, PerLine;
  const Type *Record;
};

bool isCachedInOuter(const Stmt &S) {
  return S.K == Stmt::Evaluate && isCachedUpdate(S.operand(0)) &&
         S.operand(0)->operand(0)->Ty->isPointerTo(Space::Outer);
}

/// Has a kernel keep a cache, through which its `Own` functions update.
void addCache(Builder &B, Function &Kernel, int64_t GroupSize,
              ArrayRef<Function *> Own, const Cache &C) {
  Function *Updater = C.updater();
  const Expr *Given =
      B.intrinsicValue(Intrinsic::UpdateCache, Updater->Parameters[0]->Ty);
  for (Function *F : Own)
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (isCachedInOuter(S) && C.takes(S.operand(0)))
        S.Operands = {
            B.call(Updater, withFirst(Given, S.operand(0)->Operands))};
    });
  Variable *Shared = B.variable("cache", C.type());
  Shared->Shared = true;
  passValue(B, Given, "cache", /*ToAllKernels=*/false,
            B.make(Op::AddressOf, Given->Ty, B.use(Shared)));
  Group Threads(B, {.Largest = GroupSize}, GroupSize, nullptr);
  Kernel.Body = B.collect([&] {
    B.declare(Shared);
    C.clear(B.use(Shared), Threads);
    emitBarrier(B);
    B.emit(std::move(Kernel.Body));
    emitBarrier(B);
    C.flush(B.use(Shared), Threads);
  });
}

} // namespace

void cacheUpdates(Module &M) {
  Builder B(M);
  std::vector<Function *> Kernels = reachableFunctions(M.Roots);
  erase_if(Kernels,
           [](const Function *F) { return F->Role != Function::Kernel; });
  DenseMap<const Function *, unsigned> Users;
  for (Function *Kernel : Kernels)
    for (const Function *F : reachableFunctions(Kernel))
      ++Users[F];
  for (Function *Kernel : Kernels) {
    int64_t Size = 1;
    forEachExpr(Kernel->Body, [&](const Expr *E) {
      if (E->Is == Intrinsic::GroupIndex)
        Size = E->operand(0)->asInt().value_or(1);
    });
    if (Size == 1)
      continue;
    std::vector<Function *> Own = reachableFunctions(Kernel);
    // A function that another kernel calls would lack the cache there.
    erase_if(Own, [&](const Function *F) { return Users.lookup(F) > 1; });
    std::vector<Cache> Caches;
    for (const Function *F : Own)
      forEachStmt(F->Body, [&](const Stmt &S) {
        if (isCachedInOuter(S) && Caches.size() < MaxCaches &&
            none_of(Caches, [&](Cache &C) { return C.takes(S.operand(0)); }))
          Caches.emplace_back(B, S.operand(0));
      });
    B.Loc = Kernel->Loc;
    for (const Cache &C : Caches)
      addCache(B, *Kernel, Size, Own, C);
  }
  for (Function *F : reachableFunctions(M.Roots))
    rewrite(B, F->Body, [&](const Expr *E) {
      if (E->K != Op::AtomicAdd || !E->Combines.Deferred)
        return E;
      Expr AtOnce = *E;
      AtOnce.Combines.Deferred = false;
      return M.addExpr(std::move(AtOnce));
    });
}

} // namespace offloadcc
