// Recursion without recursive calls. The functions that call each other become
// one, in which a call is a jump. Their frames lie in an array of the kernel,
// which fills from its end: `top` is where the newest frame starts.
//
// Every jump back goes through one `switch`, so control flow stays reducible,
// as OpenCL asks. Threads at different depths also meet there again.

#include "../Flatten.h"
#include "offloadcc/Transforms/Passes.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// What one call of a function keeps on the stack.
struct StackFrame {
  /// The number at which its caller goes on, and its result if it has one.
  Variable *Back = nullptr, *Result = nullptr;
  VariableSet Kept;
  const Type *Ty = nullptr;
  DenseMap<const Variable *, size_t> Fields;
  /// The number at which the function starts.
  int64_t Start = 0;
};

/// Functions that call each other.
using CallCycle = MapVector<Function *, StackFrame>;

bool callsInto(const CallCycle &Cycle, const Stmt &S) {
  return !S.Operands.empty() && Cycle.contains(S.operand(0)->Callee);
}

/// Adds the variables of F that may be needed after a jump through the switch.
void findKept(const CallCycle &Cycle, const Function &F, VariableSet &Kept) {
  VariableSet Addressed = addressedVariables(F.Body);
  bool HasLabels = contains(F.Body, Stmt::Label);
  unsigned Jumps = 0;
  DenseMap<const Variable *, unsigned> JumpsBefore;
  auto Need = [&](Variable *V) {
    if (V && !V->Shared && JumpsBefore.lookup_or(V, Jumps) != Jumps)
      Kept.insert(V);
  };
  auto Walk = [&](auto &Self, const Block &Body) -> void {
    for (const Stmt &S : Body) {
      Jumps += S.K == Stmt::Loop &&
               anyStmt(S, [&](const Stmt &In) { return callsInto(Cycle, In); });
      for (const Expr *Operand : S.Operands)
        forEachExpr(Operand, [&](const Expr *E) { Need(E->Var); });
      Jumps += callsInto(Cycle, S);
      if (S.Var)
        JumpsBefore[S.Var] = Jumps;
      for (const Block &Inner : S.Bodies)
        Self(Self, Inner);
    }
    for (const Stmt &S : Body)
      if (HasLabels || Addressed.contains(S.Var))
        Need(S.Var);
  };
  Walk(Walk, F.Body);
}

uint64_t alignmentInFrame(const Variable *V) {
  return std::max(V->Align, V->Ty->Align);
}

class RecursionLowering {
public:
  explicit RecursionLowering(Module &M)
      : B(M), Types(M.Types), Int(Types.i32()),
        Bytes(Types.pointer(Types.byte(), Space::Private)) {}

  void run(ArrayRef<Function *> Heads) {
    FunctionSet Recursive(from_range, Heads);
    Users = functionsReaching(
        B.M.Roots, [&](const Function &F) { return Recursive.contains(&F); });
    std::vector<CallCycle> Cycles;
    FunctionSet Seen;
    for (Function *Head : Heads)
      if (!Seen.contains(Head))
        Seen.insert_range(make_first_range(Cycles.emplace_back(cycleOf(Head))));
    std::vector<Function *> Functions = reachableFunctions(B.M.Roots);
    for (CallCycle &Cycle : Cycles)
      merge(Cycle);
    for (Function *F : Functions)
      if (Users.contains(F) && !Seen.contains(F) && F->Role != Function::Host)
        provideStack(*F);
  }

private:
  CallCycle cycleOf(Function *Head) {
    FunctionSet Members =
        functionsReaching(Head, [&](const Function &F) { return &F == Head; });
    CallCycle Cycle;
    std::vector<Function *> CalleesFirst = reachableFunctions(Head);
    for (Function *F : reverse(CalleesFirst))
      if (Members.contains(F))
        Cycle[F];
    for (auto &[F, Frame] : Cycle) {
      // No argument may use the stack while a frame is being filled.
      flatten(B, F->Body,
              [&](const Expr *E) { return Users.contains(E->Callee); });
      Frame.Kept.insert(Frame.Back = B.variable("back", Int));
      if (!F->Result->isVoid())
        Frame.Kept.insert(Frame.Result = B.variable("result", F->Result));
      Frame.Kept.insert_range(F->Parameters);
      findKept(Cycle, *F, Frame.Kept);
      for (const Variable *V : Frame.Kept)
        Align = std::max(Align, alignmentInFrame(V));
    }
    return Cycle;
  }

  void layOut(const Function &F, StackFrame &Frame) {
    std::multimap<uint64_t, const Variable *, std::greater<>> Sorted;
    for (const Variable *V : Frame.Kept)
      Sorted.emplace(alignmentInFrame(V), V);
    std::vector<Field> Fields;
    SmallVector<const Type *> Qualified;
    uint64_t Size = 0;
    for (auto [Wanted, V] : Sorted) {
      Size = alignTo(Size, Wanted);
      Frame.Fields[V] = Fields.size();
      Fields.push_back({V->Name, V->Ty->Plain, Size});
      Qualified.push_back(V->Ty);
      Size += V->Ty->Size;
    }
    Type *Record = Types.declareRecord(F.Name + "_frame");
    TypeTable::defineRecord(Record, std::move(Fields), alignTo(Size, Align),
                            Align);
    Frame.Ty = Types.variant(Record, Qualified);
  }

  void takeStack(Function &F) {
    Stack = B.use(B.variable("stack", Bytes));
    Top = B.use(B.variable("top", Int));
    F.Parameters.insert(F.Parameters.begin(), {Stack->Var, Top->Var});
  }

  void passStack(Block &Body) {
    rewrite(B, Body, [&](const Expr *E) {
      return Users.contains(E->Callee)
                 ? B.remake(E, E->Ty,
                            withFirst(Stack, withFirst(Top, E->Operands)))
                 : E;
    });
  }

  void provideStack(Function &F) {
    if (F.Role == Function::Helper) {
      takeStack(F);
      return passStack(F.Body);
    }
    B.Loc = F.Loc;
    F.Body = B.collect([&] {
      const Expr *Size = B.intrinsicValue(Intrinsic::StackSize, Int);
      Variable *Array = B.variable("stack", Types.array(Types.byte(), 0));
      Array->Align = Align;
      B.emit(Stmt::DeclareArray, Size).Var = Array;
      Stack = B.make(Op::AddressOf, Bytes, B.member(B.use(Array), 0));
      Top =
          B.hold("top", B.binary(Op::And, Size,
                                 B.integer(Int, -static_cast<int64_t>(Align))));
      passStack(F.Body);
      B.emit(std::move(F.Body));
    });
  }

  const Expr *size(const StackFrame &Frame) {
    return B.integer(Int, std::min<int64_t>(Frame.Ty->Size, INT32_MAX));
  }
  const Expr *below(const StackFrame &Frame) {
    return B.binary(Op::Sub, Top, size(Frame));
  }
  const Expr *frameAt(const Expr *Offset, const StackFrame &Frame) {
    return B.cast(B.offset(Stack, Offset),
                  Types.pointer(Frame.Ty, Space::Private));
  }
  const Expr *slot(const Expr *Pointer, const StackFrame &Frame,
                   const Variable *V) {
    return B.field(B.deref(Pointer), Frame.Fields.at(V));
  }

  void push(const Function &Callee, const StackFrame &Frame,
            Builder::Exprs Arguments, int64_t Back) {
    B.emitIf(B.binary(Op::Lt, Top, size(Frame)), B.collect([&] {
      B.emitText(Stmt::Fail, B.Loc.str() +
                                 ": recursion has overflowed the stack; set "
                                 "OFFLOADCC_OPENCL_STACK to more bytes");
    }));
    B.emitScope(B.collect([&] {
      const Expr *New = B.hold("called", frameAt(below(Frame), Frame));
      for (auto [P, Argument] : zip(Callee.Parameters, Arguments))
        B.assign(slot(New, Frame, P), Argument);
      B.assign(slot(New, Frame, Frame.Back), B.integer(Int, Back));
    }));
    B.assign(Top, below(Frame));
  }

  int64_t addLabel(const Twine &Name) {
    Labels.push_back((Name + "_" + Twine(Labels.size() + 1)).str());
    return static_cast<int64_t>(Labels.size());
  }

  void jump(const Expr *Number) {
    B.assign(Next, Number);
    B.emitText(Stmt::Goto, "dispatch");
  }

  /// F's code as a part of the merged function.
  void emitPart(CallCycle &Cycle, Function &F) {
    const StackFrame &Frame = Cycle[&F];
    B.Loc = F.Loc;
    const Expr *Own =
        B.use(B.variable("own", Types.pointer(Frame.Ty, Space::Private)));
    auto Arrive = [&](int64_t Number, const StackFrame *Ended = nullptr) {
      B.emitText(Stmt::Label, Labels[Number - 1]);
      if (Ended)
        B.assign(Top, B.binary(Op::Add, Top, size(*Ended)));
      B.assign(Own, frameAt(Top, Frame));
    };
    auto Declare = [&](Variable *V, const Expr *Value) {
      if (!Frame.Kept.contains(V))
        B.declare(V, Value);
      else if (Value)
        B.assign(slot(Own, Frame, V), Value);
    };
    Substitution With;
    for (const Variable *V : Frame.Kept)
      With[V] = slot(Own, Frame, V);
    Block Body = std::move(F.Body);
    substitute(B, Body, With);
    renameLabels(Body, "_in_" + Twine(Frame.Start));
    expand(B, Body, [&](Stmt S) {
      if (callsInto(Cycle, S)) {
        const Expr *Call = S.operand(0);
        const StackFrame &Called = Cycle[Call->Callee];
        B.Loc = Call->Loc ? Call->Loc : B.Loc;
        int64_t Back = addLabel("after_" + Call->Callee->Name);
        push(*Call->Callee, Called, Call->Operands, Back);
        jump(B.integer(Int, Called.Start));
        Arrive(Back, &Called);
        if (S.Var)
          Declare(S.Var,
                  slot(frameAt(below(Called), Called), Called, Called.Result));
      } else if (S.K == Stmt::Return) {
        if (Frame.Result)
          B.assign(With[Frame.Result], S.operand(0));
        jump(With[Frame.Back]);
      } else if (S.K == Stmt::Declare) {
        Declare(S.Var, S.Operands.empty() ? nullptr : S.operand(0));
      } else {
        if (S.K == Stmt::Loop && anyStmt(S, [&](const Stmt &In) {
              return In.K == Stmt::Label && is_contained(Labels, In.Text);
            })) {
          int64_t Again = addLabel("again");
          Arrive(Again);
          append_range(S.Bodies[1],
                       B.collect([&] { jump(B.integer(Int, Again)); }));
        }
        B.emit(std::move(S));
      }
    });
    B.Loc = F.Loc;
    B.declare(Own->Var);
    Arrive(Frame.Start);
    bool Jumps = !Body.empty() && Body.back().isJump();
    B.emit(std::move(Body));
    if (!Jumps)
      jump(With[Frame.Back]);
  }

  void merge(CallCycle &Cycle) {
    Function &Head = *Cycle.front().first;
    B.Loc = Head.Loc;
    Next = B.use(B.variable("next", Int));
    Function *Merged =
        B.function("run_" + Head.Name, Types.voidType(), {Next->Var});
    takeStack(*Merged);
    Labels.clear();
    for (auto &[F, Frame] : Cycle) {
      layOut(*F, Frame);
      Frame.Start = addLabel(F->Name);
    }
    Merged->Description = "the recursive calls of " + Head.Name;
    Block Parts = B.collect([&] {
      for (Function *F : make_first_range(Cycle))
        B.emitScope(B.collect([&] { emitPart(Cycle, *F); }));
    });
    passStack(Parts);
    B.Loc = Head.Loc;
    Merged->Body = B.collect([&] {
      B.emitText(Stmt::Label, "dispatch");
      Block Cases = B.collect([&] {
        for (auto [I, Label] : enumerate(Labels)) {
          Block Jump = B.collect([&] { B.emitText(Stmt::Goto, Label); });
          B.emit(Stmt::Case, B.integer(Int, static_cast<int64_t>(I) + 1))
              .Bodies = {std::move(Jump)};
        }
      });
      B.emit(Stmt::Switch, Next).Bodies = {std::move(Cases)};
      B.emit(Stmt::Return);
      B.emit(std::move(Parts));
    });
    for (auto &[F, Frame] : Cycle)
      enterFromOutside(*F, Frame, Merged);
  }

  void enterFromOutside(Function &F, const StackFrame &Frame,
                        Function *Merged) {
    Function Written = F;
    takeStack(F);
    B.Loc = F.Loc;
    F.Body = B.collect([&] {
      push(Written, Frame,
           map_to_vector(Written.Parameters,
                         [&](Variable *P) { return B.use(P); }),
           /*Back=*/0);
      B.evaluate(B.call(Merged, {Stack, Top, B.integer(Int, Frame.Start)}));
      if (Frame.Result)
        B.emit(Stmt::Return, slot(frameAt(Top, Frame), Frame, Frame.Result));
    });
  }

  Builder B;
  TypeTable &Types;
  const Type *Int, *Bytes;
  /// The functions that are recursive, or reach one that is.
  FunctionSet Users;
  /// Of all frames.
  uint64_t Align = 1;
  /// Of the function in hand. The first label has the number one.
  const Expr *Stack = nullptr, *Top = nullptr, *Next = nullptr;
  std::vector<std::string> Labels;
};

} // namespace

void lowerRecursion(Module &M) {
  if (std::vector<Function *> Heads = recursiveFunctions(M.Roots);
      !Heads.empty())
    RecursionLowering(M).run(Heads);
}

} // namespace offloadcc
