#include "offloadcc/Analysis/Accesses.h"
#include "offloadcc/IR/Walk.h"
#include "offloadcc/Transforms/Transfers.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

bool isEmpty(const ByteRange &Bytes) {
  return (Bytes.End - Bytes.Begin).constant() == 0;
}

class Pruner {
public:
  Pruner(Builder &B, Function &F, Redundancy Rules)
      : B(B), F(F), Rules(Rules), Terms(B), Found(findAccesses(F, B, Terms)) {}

  Diagnostics run() {
    expand(B, F.Body, [&](Stmt S) {
      if (!S.has(NodeInfo::Transfers) || S.K == Stmt::Free ||
          (S.operand(0)->Var && S.operand(0)->Var->Frame)) {
        B.emit(std::move(S));
        return;
      }
      Footprint Use = footprint(transferredRoot(S));
      if (S.K == Stmt::Allocate) {
        remark(S, Use);
        emit(S, room(Use));
      } else if (S.K == Stmt::CopyIn) {
        S.Follows = Use.Followed || Use.WrittenBeyond;
        S.FollowsWritten = Use.WrittenBeyond;
        for (const ByteRange &Bytes : Use.Read)
          emit(S, Bytes);
      } else if (!isScratch(S.operand(0), Use)) {
        for (const ByteRange &Bytes : Use.Written)
          if (!isOverwritten(Use, Bytes, /*Surely=*/true))
            emit(S, Bytes);
        S.Overwritten = true;
        for (const ByteRange &Bytes : Use.Overwritten)
          emit(S, Bytes);
      }
    });
    return std::move(Remarks);
  }

private:
  Footprint footprint(OuterRoot Root) const {
    Footprint Use = Found.Footprints.lookup(Root);
    if (Found.ReadsAnywhere) {
      Use.Read = {ByteRange()};
      Use.Followed = true;
    }
    if (Found.WritesAnywhere) {
      Use.Written = {ByteRange()};
      Use.WrittenBeyond = true;
    }
    // Device code finds a global by its start.
    Use.Observed |= isa<const Global *>(Root) || !Rules.UnusedBytes;
    if (!Rules.UnwrittenCopyOut)
      append_range(Use.Written, Use.Read);
    if (!Rules.OverwrittenCopyIn || !Rules.UnusedBytes)
      Use.Overwritten.clear();
    for (std::vector<ByteRange> *List : {&Use.Read, &Use.Written})
      if (!Rules.UnusedBytes && !List->empty())
        *List = {ByteRange()};
    return Use;
  }

  /// The host never reads it, and no later run of the entry does.
  static bool isScratch(const Expr *Pointer, const Footprint &Use) {
    return Pointer->Var && Pointer->Var->Unobserved && !Use.Observed &&
           Use.Read.empty();
  }

  static bool isOverwritten(const Footprint &Use, const ByteRange &Bytes,
                            bool Surely) {
    return any_of(Use.Overwritten, [&](const ByteRange &Cover) {
      return Cover.contains(Bytes) &&
             (!Surely || (Cover.End - Cover.Begin + Bytes.End - Bytes.Begin)
                             .Guards.empty());
    });
  }

  ByteRange room(const Footprint &Use) {
    if (Use.Observed)
      return {};
    std::optional<ByteRange> Hull;
    for (const ByteRange &Bytes :
         concat<const ByteRange>(Use.Read, Use.Written, Use.Passed))
      if (!Hull)
        Hull = Bytes;
      else if (isEmpty(Bytes))
        Hull->End = Hull->End.provided(Bytes.End);
      else if (isEmpty(*Hull))
        Hull = {Bytes.Begin, Bytes.End.provided(Hull->End)};
      else
        Hull = {Terms.extreme(false, Hull->Begin, Bytes.Begin),
                Terms.extreme(true, Hull->End, Bytes.End)};
    return Hull.value_or(ByteRange{0, 0});
  }

  void emit(Stmt S, ByteRange Bytes) {
    // One end carries all the guards.
    Bytes.End = Bytes.End.provided(Bytes.Begin);
    Bytes.Begin.Guards.clear();
    S.Operands[1] = Terms.emit(Bytes.End ? Bytes.Begin : Bytes.End);
    S.Operands[2] = Terms.emit(Bytes.End);
    B.emit(std::move(S));
  }

  std::string describe(ArrayRef<ByteRange> List) const {
    SetVector<std::string, std::vector<std::string>, std::set<std::string>>
        Parts;
    for (const ByteRange &Bytes : List) {
      if (!Bytes.isKnown())
        return "all";
      if (!isEmpty(Bytes))
        Parts.insert("[" + Terms.describe(Bytes.Begin.Terms) + ", " +
                     Terms.describe(Bytes.End.Terms) + ")");
    }
    return Parts.empty() ? "nothing" : "bytes " + join(Parts, " and ");
  }

  void remark(const Stmt &Allocate, const Footprint &Use) {
    const Expr *Pointer = Allocate.operand(0);
    if (!Pointer->Var && Pointer->operand(0)->Object->Constant)
      return;
    std::vector<ByteRange> In = Use.Read, Out;
    if (!isScratch(Pointer, Use))
      Out = Use.Written;
    for (const ByteRange &Bytes : Out)
      if (!isOverwritten(Use, Bytes, /*Surely=*/false))
        In.push_back(Bytes);
    if (!Use.Read.empty() || !Use.Written.empty())
      Remarks.emplace_back(Diag::Transfer, F.Loc, Allocate.Text, describe(In),
                           describe(Out));
    if (Use.Followed)
      Remarks.emplace_back(Diag::FollowedTransfer, F.Loc, Allocate.Text,
                           Use.WrittenBeyond ? "in and out" : "in");
  }

  Builder &B;
  Function &F;
  Redundancy Rules;
  Symbols Terms;
  Accesses Found;
  Diagnostics Remarks;
};

} // namespace

void pruneTransfers(Module &M, Redundancy Rules, Report &Out) {
  Builder B(M);
  Findings Remarks;
  for (Function *F : M.Roots)
    if (F->Role == Function::Host)
      Remarks[F] = Pruner(B, *F, Rules).run();
  Out.file(M, Remarks);
}

} // namespace offloadcc
