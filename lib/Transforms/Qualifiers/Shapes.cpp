#include "Shapes.h"
#include "../Abstractions/Abstractions.h"
#include "Divergence.h"
#include "ShapeRules.h"
#include "Specialiser.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// A thread's stack must hold one for each lane.
constexpr uint64_t MaxVariableBytes = 16 << 10;

/// A copy is spelled out member by member.
constexpr uint64_t MaxCopiedBytes = 4096;

class ShapeAnalysis::Inference : public Specialiser {
public:
  explicit Inference(Module &M) : Specialiser(M) {}

  Function *analyse(Function *Iteration, bool Aligned) {
    Impure.insert_range(functionsReaching(Iteration, [](const Function &F) {
      return effectsOf(F.Body).any(Effects::Writes | Effects::Volatile |
                                   Effects::Acts | Effects::OfThread |
                                   Effects::Prints);
    }));
    for (const Function *F : recursiveFunctions(Iteration))
      if (mayRunLanewise(F->Body))
        Facts.Lanewise.try_emplace(F, F->Loc, "it is recursive");
    std::vector<const Type *> Arguments;
    for (const Variable *P : Iteration->Parameters)
      Arguments.push_back(
          shaped(P->Ty, Arguments.empty() ? linear(1) : Invariant));
    Function *Source = prepared(Iteration);
    Index = Source->Parameters[0];
    IndexAligned = Aligned;
    return specialise(Source, Arguments, Source->Result, 0);
  }

  ShapeFacts Facts;

private:
  /// T as it is when loaded from ordinary memory.
  const Type *shaped(const Type *T, Shape S) {
    const Type *&Known = Shaped[{T->Plain, S}];
    if (!Known)
      Known = Types.mapScalars(T->Plain, [&](const Type *Scalar) {
        return Scalar->isPointer()
                   ? Types.pointer(Scalar->Element, Space::Outer, S)
                   : Types.withShape(Scalar, S);
      });
    return Known;
  }

  const Type *atLeast(const Type *T, Shape S) {
    return Types.mapScalars(T, [&](const Type *Scalar) {
      return joinScalars(Scalar,
                         Types.withShape(Scalar, std::max(S, Scalar->Lanes)));
    });
  }

  const Type *joinScalars(const Type *A, const Type *Other) override {
    Shape X = A->Lanes, Y = Other->Lanes;
    Shape S = X == Y || X.K == Shape::Unknown || Y.K == Shape::Unknown
                  ? std::max(X, Y)
                  : mix(X, Y);
    if (!A->isPointer())
      return Types.withShape(A, S);
    if (A->In != Space::Private && Other->In != Space::Private)
      return Types.pointer(A->Element,
                           A->In == Space::Unknown ? Other->In : A->In, S);
    if (A->In == Space::Outer || Other->In == Space::Outer || !S.isUniform())
      return shaped(A, Varying);
    return Types.pointer(join(A->Element, Other->Element), Space::Private, S);
  }

  const Type *settle(const Type *Record) override {
    // A type that spelled out each link of a list would never end.
    return Types.mapScalars(Record, [&](const Type *T) {
      return T->isPointerTo(Space::Private) && depth(T) > 3 ? shaped(T, Varying)
                                                            : T;
    });
  }

  static unsigned depth(const Type *T) {
    if (!T->HasPointers || (T->isPointer() && T->In != Space::Private))
      return 0;
    unsigned Deepest = T->Element ? depth(T->Element) + T->isPointer() : 0;
    for (const Field &F : T->Fields)
      Deepest = std::max(Deepest, depth(F.Ty));
    return Deepest;
  }

  const Type *required(const Type *From, const Type *To) override {
    if (From->In != Space::Private)
      return From;
    return To->In == Space::Private
               ? Types.pointer(To->Element, Space::Private, From->Lanes)
               : shaped(From, Varying);
  }

  const Type *zeroOf(const Type *T) override {
    return Types.mapScalars(T, [&](const Type *Scalar) {
      return Types.withShape(Scalar, Invariant);
    });
  }

  const Type *chosen(const Expr *Condition, const Type *T) override {
    return atLeast(T, mix(Condition->Ty->Lanes, Invariant));
  }

  const Type *generalised(const Type *T) override { return shaped(T, Varying); }
  bool generalisesRecursion() const override { return true; }

  void spill(const Expr *Place) {
    const Expr *Root = Place->root();
    if (Root->K == Op::Deref) {
      raise(Root->operand(0), generalised(Root->operand(0)->Ty));
    } else if (Root->Var) {
      Current->Changed |= Facts.Spilled.insert(Root->Var).second;
      widen(Root->Var->Ty, generalised(Root->Ty));
    }
  }

  void raiseAddress(const Expr *Place, const Type *Pointer) override {
    if (!Facts.isByField(Place))
      return;
    if (Pointer->In == Space::Private)
      raise(Place, Pointer->Element);
    else
      spill(Place);
  }

  /// A pointer about to be used in a way that the layout by field forbids.
  void needOrdinary(const Expr *Pointer) {
    if (Pointer->Ty->isPointerTo(Space::Private))
      raise(Pointer, generalised(Pointer->Ty));
  }

  void obstacle(const Twine &Text) {
    Facts.Obstacles[Current->Copy].push_back({B.Loc, Text.str()});
  }

  Shape castShape(const Expr *Value, const Type *To) {
    const Type *From = Value->Ty;
    Shape S = From->Lanes;
    if (S.K != Shape::Linear || To->isFloat() || To->isBool())
      return mix(S, Invariant);
    // A signed value of 32 bits is linear only if no lane of it has wrapped,
    // since widening it relies on that.
    if (From->Bits == To->Bits)
      return To->Bits == 64 || !To->Signed ? S : Varying;
    bool IsIndex = Value->Var && Value->Var == Current->Variables.lookup(Index);
    if (From->Bits == 32 && To->Bits == 64)
      return IsIndex || (From->Signed && !B.M.Wraps) ? S : Varying;
    return IsIndex && IndexAligned && To->Bits == 32 ? S : Varying;
  }

  Shape nativeShape(const Expr *E, Builder::Exprs Operands) {
    if (E->Is == Intrinsic::Position)
      return castShape(Operands[0], E->Ty);
    if (E->has(IntrinsicInfo::OfHeap)) {
      obstacle("it allocates memory");
      return Varying;
    }
    if (E->Is == Intrinsic::Fence && Operands[0]->Ty->Lanes.isUniform())
      return Invariant;
    if (E->isOpaque() ||
        any_of(Operands, [](const Expr *X) { return X->Ty->isPointer(); })) {
      obstacle("it calls '" + E->Name + "'");
      return Varying;
    }
    return Operands.empty() ? Invariant : operatorShape(E, Operands);
  }

  /// An index narrower than a pointer is widened first.
  const Expr *wideIndex(const Expr *I) {
    return I->Ty->Bits == 64 || I->Ty->Lanes.isUniform()
               ? I
               : B.make(Op::Cast,
                        Types.withShape(Types.i64(), castShape(I, Types.i64())),
                        I);
  }

  const Expr *loaded(const Expr *Place) {
    if (Place->Volatile)
      obstacle("it uses volatile memory");
    return B.remake(
        Place, shaped(Place->Ty, mix(Facts.addressShape(Place), Invariant)),
        Place->Operands);
  }

  const Expr *other(const Expr *E, Builder::Exprs Operands) override {
    const Expr *New = typed(E, Operands);
    if (New->Ty->Bits > 64 && !New->Ty->Lanes.isUniform())
      obstacle("it uses a type of more than 64 bits");
    if (New->Ty->isFloat() && New->Ty->Bits < 32 && !New->Ty->Lanes.isUniform())
      obstacle("it uses '_Float16'");
    return New;
  }

  const Expr *typed(const Expr *E, Builder::Exprs Operands) {
    const Expr *First = Operands.empty() ? nullptr : Operands[0];
    switch (E->K) {
    case Op::Int:
    case Op::Float:
    case Op::Zero:
      return B.remake(E, zeroOf(E->Ty), {});
    case Op::Global:
      return loaded(E);
    case Op::Deref:
      return First->Ty->In == Space::Private
                 ? B.remake(E, First->Ty->Element, First)
                 : loaded(B.remake(E, E->Ty, First));
    case Op::Index: {
      const Expr *Element =
          B.remake(E, First->Ty->Element, {First, wideIndex(Operands[1])});
      if (!Facts.isByField(First))
        return loaded(Element);
      if (!Operands[1]->Ty->Lanes.isUniform())
        spill(First);
      return Element;
    }
    case Op::AddressOf:
      // `(&v.x)[k]` steps from one field to the next.
      if (First->K == Op::Field && Stepped.contains(First->Ty->Plain) &&
          Facts.isByField(First))
        spill(First);
      return B.remake(E,
                      Facts.isByField(First)
                          ? Types.pointer(First->Ty, Space::Private, Invariant)
                          : shaped(E->Ty, Facts.addressShape(First)),
                      First);
    case Op::Offset: {
      const Expr *I = wideIndex(Operands[1]);
      Shape S = sum(First->Ty->Lanes, I->Ty->Lanes,
                    static_cast<int64_t>(E->Ty->Element->Size));
      if (!S.isUniform())
        needOrdinary(First);
      else if (First->Ty->In == Space::Private &&
               Stepped.insert(E->Ty->Element).second)
        invalidate();
      return B.remake(
          E, S.isUniform() ? Types.withShape(First->Ty, S) : shaped(E->Ty, S),
          {First, I});
    }
    case Op::Convert:
      return First;
    case Op::Cast:
      needOrdinary(First);
      return B.remake(E, shaped(E->Ty, castShape(First, E->Ty)), First);
    case Op::AtomicAdd:
    case Op::Native:
    case Op::NativeValue:
      for_each(Operands, [&](const Expr *Operand) { needOrdinary(Operand); });
      return B.remake(E,
                      shaped(E->Ty, E->K == Op::AtomicAdd
                                        ? Varying
                                        : nativeShape(E, Operands)),
                      Operands);
    default:
      break;
    }
    if (E->K == Op::Bitcast &&
        (E->Ty->isAggregate() || First->Ty->isAggregate()))
      obstacle("it reinterprets a whole struct");
    if (!First->Ty->isPointer())
      return B.remake(E, shaped(E->Ty, operatorShape(E, Operands)), Operands);
    const Type *Both = join(First->Ty, Operands[1]->Ty);
    if (Both->In != Space::Private)
      Both = shaped(Both, mix(First->Ty->Lanes, Operands[1]->Ty->Lanes));
    return B.remake(E, shaped(E->Ty, mix(Both->Lanes, Invariant)),
                    {flow(First, Both), flow(Operands[1], Both)});
  }

  Function *prepared(Function *F) {
    Function *&Copy = Prepared[F];
    if (!Copy)
      Copy = prepareForLanes(B, *F);
    if (Impure.contains(F))
      Impure.insert(Copy);
    return Copy;
  }

  bool anyInactive() const {
    return Current->Context != 0 || Control->anyInactive();
  }

  const Expr *call(const Expr *E, Builder::Exprs Arguments, unsigned) override {
    Shape All = Invariant;
    for (const Expr *Argument : Arguments)
      Types.mapScalars(Argument->Ty, [&](const Type *T) {
        All = T->isPointerTo(Space::Private) ? Varying : mix(All, T->Lanes);
        return T;
      });
    if (E->Callee->Lanewise)
      Facts.Lanewise.try_emplace(E->Callee, E->Loc,
                                 E->Callee->OnHost ? "the host compiles it"
                                 : contains(E->Callee->Body, Stmt::Print)
                                     ? "it prints"
                                     : "");
    else if (E->Callee->OnHost)
      obstacle("lanes would share the state of their thread");
    else if (All.isUniform() && !Impure.contains(E->Callee))
      return B.remake(E, shaped(E->Ty, All), Arguments);

    if (holdsUnion(E->Ty) ||
        any_of(Arguments, [](auto *A) { return holdsUnion(A->Ty); }))
      obstacle("it passes a union by value");
    if (!Facts.Lanewise.contains(E->Callee)) {
      const Expr *Call = callOfCopy(E, Arguments);
      auto Found = Facts.Obstacles.find(Call->Callee);
      if (Found == Facts.Obstacles.end() || !mayRunLanewise(E->Callee->Body))
        return Call;
      Facts.Lanewise[E->Callee] = Found->second.front();
    }
    SmallVector<const Expr *> Own;
    for (const Expr *Argument : Arguments) {
      checkCopy(Argument);
      Own.push_back(flow(Argument, generalised(Argument->Ty)));
    }
    Expr Call = *B.remake(E, generalised(E->Ty), Own);
    Call.Member = ShapeFacts::ForEachLane;
    return B.M.addExpr(std::move(Call));
  }

  const Expr *callOfCopy(const Expr *E, Builder::Exprs Arguments) {
    const Expr *&Source = PreparedCalls[E];
    if (!Source) {
      Expr Copy = *E;
      Copy.Callee = prepared(E->Callee);
      Source = B.M.addExpr(std::move(Copy));
    }
    return Specialiser::call(Source, Arguments, /*Context=*/anyInactive());
  }

  void store(const Stmt &S) {
    const Expr *Value = expr(S.operand(1)), *Place = expr(S.operand(0));
    bool Masked = true;
    if (Facts.isByField(Place)) {
      const Variable *Holder = holderOf(S.operand(0));
      Masked = Holder ? Control->mustSpare(Holder) : anyInactive();
      const Type *Ty = join(Place->Ty, Value->Ty);
      if (Masked || InLoop || (!Holder && !Ty->HasPointers))
        Ty = atLeast(Ty, Masked ? Varying : Uniform);
      raise(Place, Ty);
      Value = flow(Value, Ty);
    } else {
      checkCopy(Value);
      flow(Value, generalised(Value->Ty));
    }
    B.emit(Stmt::Assign, {Place, Value}).Masked = Masked;
  }

  void checkCopy(const Expr *Value) {
    if (Value->K == Op::Aggregate)
      for_each(Value->Operands, [&](const Expr *Member) { checkCopy(Member); });
    else if (Value->K != Op::Zero && holdsUnion(Value->Ty))
      obstacle("it copies a union");
    else if (Value->K != Op::Zero && Value->Ty->Size > MaxCopiedBytes)
      obstacle("it copies a large object");
  }

  void branch(const Stmt &S) {
    const Expr *Condition = expr(S.operand(0));
    Stmt New{.K = S.K,
             .Simd = S.Simd,
             .Mapped = S.Mapped,
             .Masked = !Condition->Ty->Lanes.isUniform(),
             .Loc = S.Loc};
    New.Operands = {Condition};
    if (New.Masked && hasManyCases(S))
      obstacle(
          "scalar code is faster, since lanes would part among many cases");
    SaveAndRestore Looping(InLoop, InLoop || S.K == Stmt::Loop);
    for (auto [I, Body] : enumerate(S.Bodies)) {
      Control->enter(S, I, New.Masked);
      New.Bodies.push_back(block(Body));
      Control->leave();
    }
    B.emit(std::move(New));
  }

  void stmt(const Stmt &S) override {
    switch (S.K) {
    case Stmt::Assign:
      return store(S);
    case Stmt::If:
    case Stmt::Loop:
    case Stmt::Switch:
      return branch(S);
    case Stmt::Break:
    case Stmt::Continue:
    case Stmt::Return: {
      bool Masked = Control->jump(S);
      if (S.K == Stmt::Return && Control->returnsEarly())
        widen(Current->Copy->Result, generalised(Current->Copy->Result));
      Block New = B.collect([&] { Specialiser::stmt(S); });
      New.back().Masked = Masked;
      return B.emit(std::move(New));
    }
    case Stmt::Declare:
      Control->declare(S.Var);
      if (S.Var->Ty->Size > MaxVariableBytes)
        obstacle("it has a large variable");
      if (S.Var->Volatile)
        obstacle("it uses a volatile variable");
      if (holdsUnion(S.Var->Ty))
        spill(B.use(variable(S.Var)));
      if (!S.Operands.empty())
        checkCopy(S.operand(0));
      break;
    case Stmt::Goto:
      obstacle("it uses 'goto', or a 'switch' that works like it");
      break;
    case Stmt::Print:
      obstacle("it prints");
      break;
    case Stmt::DeclareArray:
      obstacle("it has an array of variable length");
      break;
    case Stmt::Directive:
    case Stmt::Map: {
      obstacle("it holds other parallel code");
      Control->enter(S, 0, /*Diverges=*/false);
      Specialiser::stmt(S);
      return Control->leave();
    }
    default:
      break;
    }
    Specialiser::stmt(S);
  }

  Block pass() override {
    Facts.Copies.insert(Current->Copy);
    Facts.Obstacles.erase(Current->Copy);
    std::unique_ptr<Divergence> &Own = Controls[Current];
    if (!Own)
      Own = std::make_unique<Divergence>(*Current->Source);
    SaveAndRestore Controlling(Control, Own.get());
    SaveAndRestore Looping(InLoop, false);
    Control->restart();
    Block Body = Specialiser::pass();
    Current->Changed |= Control->learnt();
    return Body;
  }

  std::map<std::pair<const Type *, Shape>, const Type *> Shaped;
  DenseMap<Function *, Function *> Prepared;
  DenseMap<const Expr *, const Expr *> PreparedCalls;
  DenseMap<const Instance *, std::unique_ptr<Divergence>> Controls;
  FunctionSet Impure;
  /// The types that some pointer into the layout by field is moved over.
  DenseSet<const Type *> Stepped;
  const Variable *Index = nullptr;
  bool IndexAligned = false;
  Divergence *Control = nullptr;
  bool InLoop = false;
};

ShapeAnalysis::ShapeAnalysis(Module &M, bool ByTypes)
    : Impl(std::make_unique<Inference>(M)) {
  Impl->Facts.ByTypes = ByTypes;
}
ShapeAnalysis::~ShapeAnalysis() = default;

Function *ShapeAnalysis::analyse(Function *Iteration, bool Aligned) {
  return Impl->analyse(Iteration, Aligned);
}

const ShapeFacts &ShapeAnalysis::facts() const { return Impl->Facts; }

} // namespace offloadcc
