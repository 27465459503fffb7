// Printing and failing on a GPU. The device only records which message is
// meant. The host formats it, so the text is the same as on a CPU.

#include "../Flatten.h"
#include "../Maps/Groups.h"
#include "Kernels.h"
#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

const Expr *numberOf(Builder &B, StringRef Text,
                     std::vector<std::string> &Messages) {
  if (!is_contained(Messages, Text))
    Messages.push_back(Text.str());
  return B.integer(B.Types.intType(32, false),
                   find(Messages, Text) - Messages.begin());
}

/// Emits `Recorded`, and for a kernel that its user launches, `Direct`.
static void emitEither(Builder &B, bool Standalone, Block Recorded,
                       Block Direct) {
  if (Standalone)
    B.emitIf(B.cast(arena(B), B.Types.boolType()), std::move(Recorded),
             std::move(Direct));
  else
    B.emitScope(std::move(Recorded));
}

/// Copies a string to the output, and returns where its record is.
static Function *textRecorder(Builder &B) {
  const Type *Bytes = B.Types.pointer(B.Types.intType(8, true)),
             *Word = B.Types.u64();
  Variable *Text = B.variable("text", Bytes),
           *Limit = B.variable("limit", Word);
  Function *F = B.function("record_text", Word, {Text, Limit});
  F->Body = B.collect([&] {
    const Expr *Length = B.hold("length", B.zero(Word));
    auto At = [&](const Expr *Pointer, const Expr *I) {
      return B.deref(B.offset(Pointer, I));
    };
    B.emitLoop(B.binary(Op::LogicalAnd, B.binary(Op::Lt, Length, B.use(Limit)),
                        B.cast(At(B.use(Text), Length), B.Types.boolType())),
               {}, B.collect([&] {
                 B.assign(Length,
                          B.binary(Op::Add, Length, B.integer(Word, 1)));
               }));
    const Expr *Record =
        B.hold("record", arenaCall(B, Intrinsic::ReserveText, Word, Length));
    Variable *K = B.variable("k", Word);
    B.emitCountedLoop(
        K, B.zero(Word), Length, B.integer(Word, 1), B.collect([&] {
          B.evaluate(arenaCall(B, Intrinsic::PutText, B.Types.voidType(),
                               {Record, B.use(K), At(B.use(Text), B.use(K))}));
        }));
    B.emit(Stmt::Return, Record);
  });
  return F;
}

/// All the functions of the roots that reach one that `Ends`.
static FunctionSet reachedWithEnd(const Module &M,
                                  function_ref<bool(const Function &)> Ends) {
  FunctionSet Ending = functionsReaching(M.Roots, Ends), All;
  for (Function *Root : M.Roots)
    if (Ending.contains(Root))
      All.insert_range(reachableFunctions(Root));
  return All;
}

/// The launch and the iteration, which order last words.
static SmallVector<const Expr *> speaker(Builder &B) {
  return {B.intrinsicValue(Intrinsic::LaunchNumber, B.Types.intType(32, false)),
          B.intrinsicValue(Intrinsic::IterationNumber, B.Types.i64())};
}

void lowerPrints(Module &M, bool Standalone,
                 std::vector<std::string> &Messages) {
  Builder B(M);
  Function *RecordText = textRecorder(B);
  const Type *Word = M.Types.u64();
  const Type *Count = M.Types.intType(32, false);
  // What runs after last words must not be heard.
  FunctionSet MayEnd = reachedWithEnd(M, [](const Function &F) {
    return anyStmt(F.Body, [](const Stmt &S) {
      return S.K == Stmt::Print && isLastWords(S.Text);
    });
  });
  for (Function *F : reachableFunctions(M.Roots))
    expand(B, F->Body, Stmt::Print, [&](Stmt S) {
      bool IsLast = isLastWords(S.Text);
      std::vector<Conversion> Conversions = conversionsOf(S.Text);
      for (const Expr *&Argument : S.Operands)
        Argument = B.share("printed", Argument);
      Block Recorded = B.collect([&] {
        SmallVector<const Expr *> Words;
        for (auto [I, C] : enumerate(Conversions)) {
          const Expr *Argument = S.operand(I);
          // With a precision, a string need not end.
          const Expr *Limit = C.Precision == "*"
                                  ? B.cast(S.operand(I - 1), Word)
                                  : B.integer(Word, C.limit());
          Words.push_back(
              C.Letter == 's'
                  ? B.hold(
                        "text",
                        B.call(RecordText,
                               {B.cast(Argument, RecordText->Parameters[0]->Ty),
                                Limit}))
              : Argument->Ty->isFloat() ? B.make(Op::Bitcast, Word, Argument)
                                        : B.cast(Argument, Word));
        }
        SmallVector<const Expr *> Header = {
            numberOf(B, S.Text, Messages),
            B.integer(Count, static_cast<int64_t>(Words.size()))};
        if (IsLast)
          Header.push_back(speaker(B).back());
        const Expr *Record = B.hold(
            "record",
            arenaCall(B, IsLast ? Intrinsic::ReserveLast : Intrinsic::Reserve,
                      M.Types.pointer(Word), Header));
        for (auto [I, Each] : enumerate(Words))
          B.assign(B.deref(B.offset(Record, B.i64(static_cast<int64_t>(I)))),
                   Each);
      });
      if (MayEnd.contains(F))
        Recorded = B.collect([&] {
          B.emitIf(arenaCall(B,
                             IsLast ? Intrinsic::ClaimEnd : Intrinsic::MayPrint,
                             M.Types.boolType(), speaker(B)),
                   std::move(Recorded));
        });
      // Without an arena, the `fail` after last words must do.
      emitEither(B, Standalone && (IsLast || printsPortably(S.Text)),
                 std::move(Recorded), IsLast ? Block() : Block{S});
    });
}

/// Collects the kernels that Body may launch after one that is `Failing`.
static void findLaterKernels(Statements Body, const FunctionSet &Failing,
                             bool IsLater, SetVector<Function *> &Found) {
  auto Fails = [&](const Stmt &S) { return Failing.contains(S.Callee); };
  if (contains(Body, Stmt::Label))
    IsLater |= anyStmt(Body, Fails);
  for (const Stmt &S : Body) {
    bool MayFail = anyStmt(S, Fails);
    if (S.K == Stmt::Launch && IsLater)
      Found.insert(S.Callee);
    for (const Block &Inner : S.Bodies)
      findLaterKernels(Inner, Failing,
                       IsLater || (S.K == Stmt::Loop && MayFail), Found);
    IsLater |= MayFail;
  }
}

/// The host does not wait for a launch, so those after a failure must find out
/// by themselves. All threads of one agree, and so may leave before a barrier.
/// Returns the functions whose failures they must hear of.
static FunctionSet skipAfterFailure(Builder &B, const FunctionSet &Failing) {
  FunctionSet Heard;
  for (Function *Host : B.M.Roots) {
    SetVector<Function *> Later;
    findLaterKernels(Host->Body, Failing, /*IsLater=*/false, Later);
    if (!Later.empty())
      Heard.insert_range(reachableFunctions(Host));
    for (Function *Kernel : Later)
      Kernel->Body = B.collect([&] {
        B.Loc = Kernel->Loc;
        B.emitIf(B.intrinsic(Intrinsic::Declared, B.Types.boolType(),
                             {arena(B), speaker(B)[0]}, "is_too_late"),
                 B.collect([&] { B.emit(Stmt::Return); }));
        B.emit(std::move(Kernel->Body));
      });
  }
  return Heard;
}

void lowerFailures(Module &M, bool Standalone,
                   std::vector<std::string> &Messages) {
  Builder B(M);
  FunctionSet Failing = functionsReaching(M.Roots, Stmt::Fail);
  FunctionSet Waiting = functionsThatWait(M);
  auto MayFail = [&](const Expr *E) { return Failing.contains(E->Callee); };
  // A thread before the one that has last words goes on, and may have its own.
  FunctionSet MayEnd = reachedWithEnd(M, [](const Function &F) {
    return anyExpr(F.Body,
                   [](const Expr *E) { return E->Is == Intrinsic::ClaimEnd; });
  });
  const Type *Bool = M.Types.boolType();
  FunctionSet Heard = skipAfterFailure(B, Failing);
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!Failing.contains(F) || F->Role == Function::Host)
      continue;
    auto Leave = [&] {
      B.emit(Stmt::Return,
             F->Result->isVoid() ? Builder::Exprs() : B.zero(F->Result));
    };
    flatten(B, F->Body, MayFail);
    expand(B, F->Body, [&](Stmt S) {
      if (S.K == Stmt::Fail) {
        emitEither(B, Standalone, B.collect([&] {
          const Expr *Number = numberOf(B, S.Text, Messages);
          if (Heard.contains(F))
            B.evaluate(B.intrinsic(Intrinsic::Declared, M.Types.voidType(),
                                   {arena(B), speaker(B)[0]},
                                   "end_with_launch"));
          B.evaluate(
              MayEnd.contains(F)
                  ? B.intrinsic(
                        Intrinsic::Declared, M.Types.voidType(),
                        {arena(B), speaker(B)[0], speaker(B)[1], Number},
                        "fail_in_turn")
                  : arenaCall(B, Intrinsic::Fail, M.Types.voidType(), Number));
        }),
                   B.collect([&] {
                     B.emitText(Stmt::Print,
                                "offloadcc: error: " + formatOf(S.Text) + "\n");
                   }));
        Leave();
        return;
      }
      bool Calls = !S.Operands.empty() && MayFail(S.operand(0));
      B.emit(std::move(S));
      if (!Calls || Waiting.contains(F))
        return;
      const Expr *Ends = arenaCall(B, Intrinsic::HasFailed, Bool);
      if (MayEnd.contains(F))
        Ends = B.binary(
            Op::LogicalAnd, Ends,
            B.negation(arenaCall(B, Intrinsic::MayPrint, Bool, speaker(B))));
      B.emitIf(Ends, B.collect(Leave));
    });
  }
}

} // namespace offloadcc
