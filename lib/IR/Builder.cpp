#include "offloadcc/IR/Builder.h"
#include "offloadcc/IR/Constants.h"
#include "offloadcc/IR/Diagnostics.h"
#include "offloadcc/IR/Walk.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace offloadcc {

static Expr node(Op K, const Type *Ty, Builder::Exprs Operands = {}) {
  Expr E;
  E.K = K;
  E.Ty = Ty;
  E.Operands.assign(Operands.begin(), Operands.end());
  return E;
}

/// The default is about 2 GiB. It stops whatever growth no other limit has
/// foreseen.
static size_t maxExprs() {
  size_t Limit = 16'000'000;
  StringRef(std::getenv("OFFLOADCC_MAX_EXPRESSIONS")).getAsInteger(10, Limit);
  return Limit;
}

static const Expr *add(Builder &B, Expr E) {
  static const size_t MaxExprs = maxExprs();
  if (B.M.exprCount() >= MaxExprs) {
    // No pass can stop half way. This ends the process, or only the lowering
    // of a library, which the host's object can do without.
    if (!CrashRecoveryContext::GetCurrent()) {
      DiagnosticPrinter().print({Diag::TooLarge, B.Loc, MaxExprs});
      sys::RunInterruptHandlers();
    }
    sys::Process::Exit(1);
  }
  return B.M.addExpr(std::move(E));
}

const Expr *Builder::make(Op K, const Type *Ty, Exprs Operands) {
  Expr E = node(K, Ty, Operands);
  if (hasTrait(K, NodeInfo::Invokes))
    E.Loc = Loc;
  return add(*this, std::move(E));
}

const Expr *Builder::remake(const Expr *E, const Type *Ty, Exprs Operands) {
  if (Ty == E->Ty && Operands == Exprs(E->Operands))
    return E;
  Expr Copy = *E;
  Copy.Ty = Ty;
  Copy.Operands.assign(Operands.begin(), Operands.end());
  return add(*this, std::move(Copy));
}

const Expr *Builder::integer(const Type *Ty, const APInt &Value) {
  Expr E = node(Op::Int, Ty);
  E.Bits = Value.sextOrTrunc(Ty->Bits);
  return add(*this, std::move(E));
}

const Expr *Builder::integer(const Type *Ty, int64_t Value) {
  return integer(Ty, APInt(64, Value, /*isSigned=*/true));
}

const Expr *Builder::real(const Type *Ty, APFloat Value) {
  bool Inexact = false;
  Value.convert(semanticsOf(Ty), APFloat::rmNearestTiesToEven, &Inexact);
  Expr E = node(Op::Float, Ty);
  E.Bits = Value.bitcastToAPInt();
  return add(*this, std::move(E));
}

const Expr *Builder::zero(const Type *Ty) {
  if (Ty->isInt() || Ty->isBool())
    return integer(Ty, 0);
  return Ty->isFloat() ? real(Ty, APFloat(0.0)) : make(Op::Zero, Ty);
}

const Expr *Builder::aggregate(const Type *Ty, Exprs Members,
                               uint64_t InUnion) {
  if (Members.empty())
    return zero(Ty);
  Expr E = node(Op::Aggregate, Ty, Members);
  E.Member = InUnion;
  return add(*this, std::move(E));
}

const Expr *Builder::use(Variable *V) {
  Expr E = node(Op::Variable, V->Ty);
  E.Var = V;
  return add(*this, std::move(E));
}

const Expr *Builder::use(Global *G) {
  Expr E = node(Op::Global, G->Ty);
  E.Object = G;
  return add(*this, std::move(E));
}

const Expr *Builder::deref(const Expr *Pointer) {
  if (Pointer->K == Op::AddressOf)
    return Pointer->operand(0);
  // `*(&a[0] + i)` is `a[i]`.
  if (Pointer->K == Op::Offset && Pointer->operand(0)->K == Op::AddressOf) {
    const Expr *First = Pointer->operand(0)->operand(0);
    if (First->K == Op::Index && First->operand(1)->asInt() == 0)
      return index(First->operand(0), Pointer->operand(1));
  }
  return make(Op::Deref, Types.pointee(Pointer->Ty), Pointer);
}

const Expr *Builder::field(const Expr *Record, uint64_t I) {
  Expr E = node(Op::Field, Record->Ty->member(I), Record);
  E.Member = I;
  return add(*this, std::move(E));
}

const Expr *Builder::index(const Expr *Array, const Expr *I) {
  return make(Op::Index, Array->Ty->Element, {Array, I});
}

const Expr *Builder::member(const Expr *Aggregate, uint64_t I) {
  const Type *Ty = Aggregate->Ty;
  if (Aggregate->K == Op::Zero)
    return zero(Ty->member(I));
  if (Aggregate->K == Op::Aggregate && !Ty->Union)
    return I < Aggregate->Operands.size() ? Aggregate->operand(I)
                                          : zero(Ty->member(I));
  return Ty->isRecord()
             ? field(Aggregate, I)
             : index(Aggregate, integer(Types.i32(), static_cast<int64_t>(I)));
}

const Expr *Builder::addressOf(const Expr *Place) {
  if (Place->K == Op::Deref)
    return Place->operand(0);
  const Expr *Root = Place->root();
  Space In = Root->K == Op::Deref ? Root->operand(0)->Ty->In : Space::Unknown;
  return make(Op::AddressOf, Types.pointer(Place->Ty, In), Place);
}

const Expr *Builder::offset(const Expr *Pointer, const Expr *Elements) {
  if (Elements->asInt() == 0)
    return Pointer;
  return make(Op::Offset, Pointer->Ty, {Pointer, Elements});
}

const Expr *Builder::offsetBytes(const Expr *Pointer, const Expr *Bytes,
                                 const Type *Element) {
  Space In = Pointer->Ty->In;
  if (Bytes->asInt() != 0)
    Pointer = offset(cast(Pointer, Types.pointer(Types.byte(), In)), Bytes);
  return cast(Pointer, Types.pointer(Element, In));
}

const Expr *Builder::cast(const Expr *Value, const Type *To) {
  const Type *From = Value->Ty;
  if (From == To)
    return Value;
  if (To->isBool())
    return Value->K == Op::Int ? boolean(!Value->Bits.isZero())
           : Value->K == Op::Cast && Value->operand(0)->Ty->isBool()
               ? Value->operand(0)
               : binary(Op::Ne, Value, zero(From));
  if ((Value->K == Op::Zero || Value->asInt() == 0) && To->isPointer())
    return zero(To);
  // A real that becomes an integer may raise an exception.
  if ((Value->K == Op::Int && To->isInt()) ||
      ((Value->K == Op::Int || Value->K == Op::Float) && To->isFloat()))
    return foldConstant(*this, make(Op::Cast, To, Value));
  if (Value->K == Op::Cast && From->isPointer() && To->isPointer() &&
      Value->operand(0)->Ty->isPointer())
    return cast(Value->operand(0), To);
  return make(Op::Cast, To, Value);
}

const Expr *Builder::binary(Op K, const Expr *Left, const Expr *Right) {
  if (Right->asInt() == 0 && is_contained({Op::Add, Op::Shl, Op::Shr}, K))
    return Left;
  if (Right->asInt() == 1 && K == Op::Mul)
    return Left;
  bool Compares = hasTrait(K, NodeInfo::Compares) && !Left->Ty->isVector();
  return make(K, Compares ? Types.boolType() : Left->Ty, {Left, Right});
}

const Expr *Builder::negation(const Expr *Condition) {
  if (Condition->K == Op::Int)
    return boolean(Condition->Bits.isZero());
  if (Condition->K == Op::Not)
    return Condition->operand(0);
  if (Condition->K == Op::Eq || Condition->K == Op::Ne)
    return make(Condition->K == Op::Eq ? Op::Ne : Op::Eq, Condition->Ty,
                Condition->Operands);
  return make(Op::Not, Condition->Ty, Condition);
}

const Expr *Builder::select(const Expr *Condition, const Expr *Then,
                            const Expr *Else) {
  if (Condition->K == Op::Int)
    return Condition->Bits.isZero() ? Else : Then;
  return make(Op::Select, Then->Ty, {Condition, Then, Else});
}

const Expr *Builder::call(Function *Callee, Exprs Arguments) {
  Expr E = node(Op::Call, Callee->Result, Arguments);
  E.Callee = Callee;
  E.Loc = Loc;
  return add(*this, std::move(E));
}

const Expr *Builder::atomic(Combining How, const Expr *Pointer, Exprs Values) {
  Expr E = node(Op::AtomicAdd, Values[0]->Ty, withFirst(Pointer, Values));
  E.Combines = How;
  E.Loc = Loc;
  return add(*this, std::move(E));
}

const Expr *Builder::named(Op K, const Twine &Name, const Type *Ty,
                           Exprs Arguments) {
  Expr E = node(K, Ty, Arguments);
  E.setName(M.save(Name.str()));
  E.Loc = Loc;
  return add(*this, std::move(E));
}

const Expr *Builder::callIndirect(const Twine &Name, CallFamily Family,
                                  const Type *Ty, Exprs Arguments) {
  Expr E = *named(Op::CallIndirect, Name, Ty, Arguments);
  E.Family = M.addFamily(std::move(Family));
  return add(*this, std::move(E));
}

const Expr *Builder::intrinsic(Intrinsic Id, const Type *Ty, Exprs Arguments,
                               const Twine &Member) {
  const Expr *Call =
      named(Op::Native, infoOf(Id).Spelling.rtrim('*') + Member, Ty, Arguments);
  assert(Call->Is == Id && "only a family has members");
  return Call;
}

const Expr *Builder::intrinsicValue(Intrinsic Id, const Type *Ty) {
  return named(Op::NativeValue, infoOf(Id).Spelling, Ty);
}

Variable *Builder::variable(const Twine &Name, const Type *Ty) {
  return M.addVariable({.Name = Name.str(), .Ty = Ty, .Loc = Loc});
}

Function *Builder::function(const Twine &Name, const Type *Result,
                            std::vector<Variable *> Parameters) {
  Function F;
  F.Name = Name.str();
  F.Loc = Loc;
  F.Result = Result;
  F.Parameters = std::move(Parameters);
  return M.addFunction(std::move(F));
}

Block Builder::collect(function_ref<void()> F) {
  Block Body;
  SaveAndRestore Into(Current, &Body);
  SaveAndRestore At(Loc);
  F();
  return Body;
}

Stmt &Builder::emit(Stmt::Kind K, Exprs Operands) {
  Stmt &S = Current->emplace_back();
  S.K = K;
  S.Loc = Loc;
  S.Operands.assign(Operands.begin(), Operands.end());
  return S;
}

void Builder::emit(Block Statements) {
  for (Stmt &S : Statements)
    emit(std::move(S));
}

void Builder::emitText(Stmt::Kind K, const Twine &Text, Exprs Operands) {
  emit(K, Operands).Text = Text.str();
}

void Builder::declare(Variable *V, const Expr *Init) {
  bool CopiesArray = Init && V->Ty->isArray() && Init->isPlace();
  emit(Stmt::Declare, Init && !CopiesArray ? Exprs(Init) : Exprs()).Var = V;
  if (CopiesArray)
    assign(use(V), Init);
}

const Expr *Builder::hold(const Twine &Name, const Expr *Value) {
  Variable *V = variable(Name, Value->Ty);
  declare(V, Value);
  return use(V);
}

const Expr *Builder::share(const Twine &Name, const Expr *Value) {
  return Value->isLiteral() || Value->K == Op::Variable ? Value
                                                        : hold(Name, Value);
}

void Builder::assign(const Expr *Place, const Expr *Value) {
  if (!Place->Ty->isArray()) {
    emit(Stmt::Assign, {Place, Value});
    return;
  }
  uint64_t Listed = Value->K == Op::Aggregate ? Value->Operands.size() : 0;
  for (uint64_t I = 0; I < Listed; ++I)
    assign(member(Place, I), Value->operand(I));
  if (Listed < Place->Ty->Count)
    emitCountedLoop(Listed, Place->Ty->Count, [&](const Expr *I) {
      bool Copies = Value->K != Op::Aggregate && Value->K != Op::Zero;
      assign(index(Place, I),
             Copies ? index(Value, I) : zero(Place->Ty->Element));
    });
}

void Builder::evaluate(const Expr *Value) {
  if (Value && hasEffects(Value))
    emit(Stmt::Evaluate, Value);
}

void Builder::emitScope(Block Body) {
  if (any_of(Body, [](const Stmt &S) {
        return S.K == Stmt::Declare || S.K == Stmt::DeclareArray;
      }))
    emit(Stmt::Scope).Bodies.push_back(std::move(Body));
  else
    emit(std::move(Body));
}

void Builder::emitIf(const Expr *Condition, Block Then, Block Else) {
  Stmt &S = emit(Stmt::If, Condition);
  S.Bodies.push_back(std::move(Then));
  S.Bodies.push_back(std::move(Else));
}

void Builder::emitLoop(const Expr *Condition, Block Body, Block Step) {
  Stmt &S = emit(Stmt::Loop, Condition);
  S.Bodies.push_back(std::move(Body));
  S.Bodies.push_back(std::move(Step));
}

void Builder::breakUnless(const Expr *Condition) {
  if (Condition->asInt() == 0)
    emit(Stmt::Break);
  else if (Condition->K != Op::Int)
    emitIf(negation(Condition), collect([&] { emit(Stmt::Break); }));
}

void Builder::emitCountedLoop(Variable *Index, const Expr *From, const Expr *To,
                              const Expr *Step, Block Body) {
  emitScope(collect([&] {
    declare(Index, From);
    const Expr *I = use(Index);
    emitLoop(binary(Op::Lt, I, To), std::move(Body),
             collect([&] { assign(I, binary(Op::Add, I, Step)); }));
  }));
}

void Builder::emitCountedLoop(uint64_t From, uint64_t To,
                              function_ref<void(const Expr *)> Body) {
  Variable *Index = variable("k", Types.i64());
  emitCountedLoop(Index, i64(static_cast<int64_t>(From)),
                  i64(static_cast<int64_t>(To)), i64(1),
                  collect([&] { Body(use(Index)); }));
}

} // namespace offloadcc
