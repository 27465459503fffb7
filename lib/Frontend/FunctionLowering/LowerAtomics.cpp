// C11's atomic types, `omp atomic`, and the `__atomic` and `__sync` builtins.
// The C++ library is written with these.

#include "FunctionLowering.h"
#include "clang/AST/StmtOpenMP.h"

using namespace llvm;

namespace offloadcc {

/// An atomic object. The IR's atomics take numbers, so any other type is
/// carried as an unsigned integer of its size.
class AtomicObject {
public:
  AtomicObject(Builder &B, const Expr *Address, const Expr *Order)
      : Ty(Address->Ty->Element), B(B), Order(B.cast(Order, B.Types.i32())),
        Carrier(Ty->isInt() || (Ty->isFloat() && Ty->Bits > 16) ? Ty : word()),
        Pointer(B.cast(Address, B.Types.pointer(Carrier))) {}

  static bool fits(const Type *T) {
    return is_contained({1U, 2U, 4U, 8U}, T->Size) &&
           !(T->isAggregate() && T->HasPointers);
  }

  const Expr *load() { return read(step(Combiner::Load, B.zero(Carrier))); }
  void store(const Expr *Value) {
    B.evaluate(step(Combiner::Exchange, carried(Value)));
  }
  const Expr *exchange(const Expr *Value) {
    return read(step(Combiner::Exchange, carried(Value)));
  }

  /// Gives the old value, and whether it had the expected bits.
  std::pair<const Expr *, const Expr *> compareExchange(const Expr *Expected,
                                                        const Expr *Value) {
    Expected = B.hold("expected", carried(Expected));
    const Expr *Old = B.hold(
        "old", step(Combiner::CompareExchange, carried(Value), Expected));
    return {read(Old), B.binary(Op::Eq, as(word(), Old), as(word(), Expected))};
  }

  /// Replaces the value by what `Next` gives for it. Gives the old and the new.
  std::pair<const Expr *, const Expr *>
  retry(function_ref<const Expr *(const Expr *)> Next) {
    Pointer = B.share("place", Pointer);
    Order = B.share("order", Order);
    const Expr *Seen = B.hold("seen", load()),
               *New = B.hold("assigned", B.zero(Ty));
    B.emitLoop(B.boolean(true), B.collect([&] {
      B.assign(New, Next(Seen));
      auto [Old, Swapped] = compareExchange(Seen, New);
      B.breakUnless(B.negation(Swapped));
      B.assign(Seen, Old);
    }));
    return {Seen, New};
  }

  enum class Gives : uint8_t { Nothing, Old, New };
  /// `Name` is an operator as the builtins spell it. A pointer moves by bytes.
  const Expr *update(StringRef Name, const Expr *Amount, Gives Wanted) {
    Amount = B.cast(Amount, Ty->isFloat() ? Ty : Carrier);
    if (Name == "sub")
      Amount = Ty->isFloat() ? B.make(Op::Negate, Ty, Amount)
                             : wrapping(Op::Sub, B.zero(Carrier), Amount);
    Combiner By = StringSwitch<Combiner>(Name)
                      .Cases({"add", "sub"}, Combiner::Add)
                      .Case("and", Combiner::And)
                      .Case("or", Combiner::Or)
                      .Case("xor", Combiner::Xor)
                      .Cases({"min", "umin"}, Combiner::Min)
                      .Cases({"max", "umax"}, Combiner::Max)
                      .Default(Combiner::None);
    bool IsOneStep = By != Combiner::None && Amount->Ty == Carrier;
    if (!Amount->isLiteral() && (Wanted == Gives::New || !IsOneStep))
      Amount = B.hold("amount", Amount);
    auto Next = [&](const Expr *Old) {
      return B.cast(applied(By, B.cast(Old, Amount->Ty), Amount), Ty);
    };
    if (!IsOneStep) {
      auto [Old, New] = retry(Next);
      return Wanted == Gives::Old ? Old : New;
    }
    const Expr *Old = step(By, Amount);
    return Wanted == Gives::Nothing ? Old
           : Wanted == Gives::Old   ? read(Old)
                                    : Next(B.hold("old", Old));
  }

  const Type *Ty;

private:
  const Type *word() const { return B.Types.intType(8 * Ty->Size, false); }

  const Expr *as(const Type *To, const Expr *Value) {
    auto IsCast = [](const Type *T) { return !T->isFloat() && !T->isRecord(); };
    return Value->Ty == To || (IsCast(To) && IsCast(Value->Ty))
               ? B.cast(Value, To)
               : B.make(Op::Bitcast, To, Value);
  }
  const Expr *read(const Expr *Value) { return as(Ty, Value); }
  /// A pointer that is made from an integer is outer.
  const Expr *carried(const Expr *Value) {
    Value = B.cast(Value, Ty);
    return as(Carrier,
              Ty->isPointer() ? B.make(Op::Convert, Ty, Value) : Value);
  }

  const Expr *step(Combiner By, const Expr *Value,
                   const Expr *Expected = nullptr) {
    return Expected ? B.atomic({By}, Pointer, {Value, Order, Expected})
                    : B.atomic({By}, Pointer, {Value, Order});
  }

  const Expr *wrapping(Op K, const Expr *Left, const Expr *Right) {
    const Type *In =
        Left->Ty->isFloat()
            ? Left->Ty
            : B.Types.intType(std::max(Left->Ty->Bits, 32U), false);
    if (K == Op::Sub && Right->K == Op::Int)
      return B.integer(Right->Ty, -Right->Bits);
    return B.cast(B.binary(K, B.cast(Left, In), B.cast(Right, In)), Left->Ty);
  }

  /// With no operator, it is `nand`.
  const Expr *applied(Combiner By, const Expr *Old, const Expr *Amount) {
    bool Larger = By == Combiner::Max;
    switch (By) {
    case Combiner::Add:
      return wrapping(Op::Add, Old, Amount);
    case Combiner::And:
      return wrapping(Op::And, Old, Amount);
    case Combiner::Or:
      return wrapping(Op::Or, Old, Amount);
    case Combiner::Xor:
      return wrapping(Op::Xor, Old, Amount);
    case Combiner::None:
      return wrapping(Op::Xor, wrapping(Op::And, Old, Amount),
                      B.integer(Old->Ty, -1));
    default:
      return Ty->isFloat()
                 ? B.named(Op::Math, Larger ? "fmax" : "fmin", Ty,
                           {Old, Amount})
                 : B.select(B.binary(Larger ? Op::Gt : Op::Lt, Amount, Old),
                            Amount, Old);
    }
  }

  Builder &B;
  const Expr *Order;
  const Type *Carrier;
  const Expr *Pointer;
};

static const Expr *strictestOrder(Builder &B) {
  return B.integer(B.Types.i32(), to_underlying(AtomicOrderingCABI::seq_cst));
}

static bool isAtomicOperator(StringRef Name) {
  return is_contained(
      {"add", "sub", "and", "or", "xor", "nand", "min", "max", "umin", "umax"},
      Name);
}

/// Empty if there is none for it.
static StringRef atomicOperator(clang::BinaryOperatorKind Kind) {
  return Kind == clang::BO_Add   ? "add"
         : Kind == clang::BO_Sub ? "sub"
         : Kind == clang::BO_And ? "and"
         : Kind == clang::BO_Or  ? "or"
         : Kind == clang::BO_Xor ? "xor"
                                 : "";
}

bool FunctionLowering::checkAtomic(const clang::Expr *E, const Type *Ty) {
  if (!AtomicObject::fits(Ty))
    unsupported(E, "an atomic object that has not 1, 2, 4 or 8 bytes, or is a "
                   "struct with a pointer,");
  return AtomicObject::fits(Ty);
}

const Expr *FunctionLowering::atomicValue(const clang::Expr *Object) {
  const Expr *Address = address(Object);
  return checkAtomic(Object, type(Object))
             ? AtomicObject(B, Address, strictestOrder(B)).load()
             : B.zero(type(Object));
}

const Expr *FunctionLowering::modifyAtomic(const clang::Expr *E,
                                           const clang::Expr *Object) {
  using Gives = AtomicObject::Gives;
  const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
  const auto *Unary = dyn_cast<clang::UnaryOperator>(E);
  const auto *Compound = dyn_cast<clang::CompoundAssignOperator>(E);
  clang::QualType T = Object->getType().getAtomicUnqualifiedType();
  const Type *Ty = type(T);
  const Expr *Right =
      Binary ? value(Binary->getRHS()) : B.integer(Types.i32(), 1);
  if (!Right->isLiteral())
    Right = B.hold("operand", Right);
  const Expr *Address = address(Object);
  if (!checkAtomic(E, Ty))
    return B.zero(Ty);
  AtomicObject Atomic(B, Address, strictestOrder(B));
  if (Binary && !Compound) {
    Atomic.store(Right);
    return Right;
  }
  clang::BinaryOperatorKind Kind =
      Compound ? clang::BinaryOperator::getOpForCompoundAssignment(
                     Compound->getOpcode())
      : Unary->isIncrementOp() ? clang::BO_Add
                               : clang::BO_Sub;
  Gives Wanted = Discarded == E                ? Gives::Nothing
                 : Unary && Unary->isPostfix() ? Gives::Old
                                               : Gives::New;
  const Type *Computed = Compound ? type(Compound->getComputationLHSType())
                         : Ty->isBool() ? Types.i32()
                                        : Ty;
  StringRef Name = atomicOperator(Kind);
  if (Ty->isPointer())
    Right = bytesOf(Right, T);
  if (Name.empty() || (Computed != Ty && !(Ty->isInt() && Computed->isInt()))) {
    auto [Old, New] = Atomic.retry([&](const Expr *Seen) {
      return convert(arithmetic(Kind, convert(Seen, Computed), Right, T), Ty);
    });
    return Wanted == Gives::Old ? Old : New;
  }
  const Expr *Value = Atomic.update(Name, Right, Wanted);
  if (Wanted != Gives::Nothing)
    return B.hold("assigned", Value);
  B.evaluate(Value);
  return B.zero(Ty);
}

bool FunctionLowering::isInstruction(const clang::OMPAtomicDirective *D) {
  return !D->hasClausesOfKind<clang::OMPCompareClause>() &&
         !D->getX()->refersToBitField() && AtomicObject::fits(type(D->getX()));
}

void FunctionLowering::atomicDirective(const clang::OMPAtomicDirective *D) {
  using Gives = AtomicObject::Gives;
  B.fullExpression([&] {
    const Type *Ty = type(D->getX());
    const Expr *Operand = D->getExpr() ? value(D->getExpr()) : nullptr;
    if (Operand && !Operand->isLiteral())
      Operand = B.hold("operand", Operand);
    const Expr *Address = address(D->getX());
    bool Orders =
        any_of(D->clauses(),
               IsaPred<clang::OMPSeqCstClause, clang::OMPAcqRelClause,
                       clang::OMPAcquireClause, clang::OMPReleaseClause>);
    AtomicObject Atomic(B, Address,
                        Orders ? strictestOrder(B) : B.zero(Types.i32()));
    Gives Wanted = !D->getV()             ? Gives::Nothing
                   : D->isPostfixUpdate() ? Gives::Old
                                          : Gives::New;
    // Clang has written the update as an operator on two stand-ins.
    const auto *Update = D->getUpdateExpr()
                             ? llvm::cast<clang::BinaryOperator>(
                                   D->getUpdateExpr()->IgnoreImpCasts())
                             : nullptr;
    StringRef Name = Update ? atomicOperator(Update->getOpcode()) : "";
    const Expr *Result = nullptr;
    if (!Operand) {
      Result = Atomic.load();
    } else if (!Update) {
      Result = Atomic.exchange(convert(Operand, Ty));
    } else if (!Name.empty() && (D->isXLHSInRHSPart() || Name != "sub") &&
               !Ty->isPointer() && !Ty->isBool() && !Ty->isAggregate() &&
               (type(Update) == Ty || (Ty->isInt() && type(Update)->isInt()))) {
      Result = Atomic.update(Name, Operand, Wanted);
    } else {
      auto [Old, New] = Atomic.retry([&](const Expr *Seen) {
        for (const clang::Expr *Side : {Update->getLHS(), Update->getRHS()})
          OpaqueValues[llvm::cast<clang::OpaqueValueExpr>(
              Side->IgnoreImpCasts())] =
              (Side == Update->getLHS()) == D->isXLHSInRHSPart() ? Seen
                                                                 : Operand;
        return convert(value(D->getUpdateExpr()), Ty);
      });
      Result = Wanted == Gives::Old ? Old : New;
    }
    if (!D->getV())
      return B.evaluate(Result);
    Result = B.hold("captured", convert(Result, type(D->getV())));
    store(lvalue(D->getV()), Result);
  });
}

const Expr *FunctionLowering::bytesOf(const Expr *Count,
                                      clang::QualType Pointer) {
  const Type *Element = type(Pointer->getPointeeType());
  return B.binary(Op::Mul, B.cast(Count, Types.i64()),
                  B.i64(std::max<int64_t>(Element->Size, 1)));
}

const Expr *FunctionLowering::atomicBuiltin(const clang::AtomicExpr *E) {
  using Gives = AtomicObject::Gives;
  auto [Family, Name] = E->getOpAsString().split("atomic_");
  bool IsGnu = Family == "__" || Family == "__scoped_";
  // These take and give their values through pointers.
  bool IsIndirect =
      IsGnu &&
      is_contained({"load", "store", "exchange", "compare_exchange"}, Name);
  ArrayRef<const clang::Expr *> Parts(E->getSubExprs(), E->getNumSubExprs());
  Values Given = inOrder(Parts);
  for (const Expr *&Each : Given)
    if (hasEffects(Each))
      Each = B.hold("operand", Each);
  auto Of = [&](const clang::Expr *Part) {
    return Given[find(Parts, Part) - Parts.begin()];
  };
  const Expr *Address = Given[0], *None = B.zero(type(E));
  if (Name == "test_and_set" || Name == "clear")
    Address = B.cast(Address, Types.pointer(Types.byte()));
  const Type *Ty = Address->Ty->Element;
  auto At = [&](const clang::Expr *Part) {
    return B.deref(B.cast(Of(Part), Address->Ty));
  };
  auto ValueOf = [&](const clang::Expr *Part) {
    return IsIndirect ? At(Part) : Of(Part);
  };
  if (!checkAtomic(E, Ty))
    return None;
  if (Name == "init") {
    B.assign(B.deref(Address), B.cast(Of(E->getVal1()), Ty));
    return None;
  }

  const Expr *Order = Of(E->getOrder());
  if (E->isCmpXChg() && Order->asInt() == 0)
    Order = Of(E->getOrderFail());
  AtomicObject Atomic(B, Address, Order);
  Name.consume_back("_n");
  if (E->isCmpXChg()) {
    const Expr *Expected = stable({At(E->getVal1())}, /*Always=*/true).Place;
    auto [Old, Swapped] =
        Atomic.compareExchange(Expected, ValueOf(E->getVal2()));
    B.emitIf(B.negation(Swapped), B.collect([&] { B.assign(Expected, Old); }));
    return B.cast(Swapped, type(E));
  }
  if (Name == "test_and_set")
    return B.cast(Atomic.exchange(B.integer(Ty, 1)), type(E));
  if (Name == "store" || Name == "clear") {
    Atomic.store(Name == "clear" ? B.zero(Ty) : ValueOf(E->getVal1()));
    return None;
  }
  if (Name == "load" || Name == "exchange") {
    const Expr *Old =
        Name == "load" ? Atomic.load() : Atomic.exchange(ValueOf(E->getVal1()));
    if (!IsIndirect)
      return Old;
    B.assign(At(Name == "load" ? E->getVal1() : E->getVal2()),
             B.hold("old", Old));
    return None;
  }
  Gives Wanted = Name.consume_back("_fetch") ? Gives::New : Gives::Old;
  Name.consume_front("fetch_");
  if (!isAtomicOperator(Name))
    return unsupported(E, "this atomic operation");
  const Expr *Amount = Of(E->getVal1());
  if (Ty->isPointer() && !IsGnu)
    Amount = bytesOf(Amount, E->getValueType());
  return Atomic.update(Name, Amount, Discarded == E ? Gives::Nothing : Wanted);
}

const Expr *FunctionLowering::syncBuiltin(const clang::CallExpr *E,
                                          StringRef Name) {
  using Gives = AtomicObject::Gives;
  Values Given = inOrder(ArrayRef(E->getArgs(), E->getNumArgs()));
  const Type *Ty = Given[0]->Ty->Element;
  if (!checkAtomic(E, Ty))
    return B.zero(type(E));
  if (Name.ends_with("umin") || Name.ends_with("umax"))
    Given[0] = B.cast(Given[0], Types.pointer(Types.intType(Ty->Bits, false)));
  AtomicObject Atomic(B, Given[0], strictestOrder(B));
  if (Name == "lock_release") {
    Atomic.store(B.zero(Ty));
    return B.zero(type(E));
  }
  if (Name == "lock_test_and_set" || Name == "swap")
    return Atomic.exchange(Given[1]);
  if (Name.consume_back("_compare_and_swap")) {
    auto [Old, Swapped] = Atomic.compareExchange(Given[1], Given[2]);
    return Name == "bool" ? B.cast(Swapped, type(E)) : Old;
  }
  Gives Wanted = Name.consume_back("_and_fetch") ? Gives::New : Gives::Old;
  Name.consume_front("fetch_and_");
  return Discarded == E
             ? Atomic.update(Name, Given[1], Gives::Nothing)
             : B.cast(Atomic.update(Name, Given[1], Wanted), type(E));
}

/// The name of a function in this namespace of libstdc++, or else nothing.
static StringRef nameWithin(const clang::FunctionDecl *F, StringRef Space) {
  const auto *Around = dyn_cast<clang::NamespaceDecl>(F->getDeclContext());
  return Around && Around->getName() == Space && F->getIdentifier()
             ? F->getName()
             : "";
}

const Expr *FunctionLowering::atomicCall(const clang::CallExpr *E,
                                         StringRef Name) {
  using Gives = AtomicObject::Gives;
  const clang::FunctionDecl *Callee = E->getDirectCallee();
  // The host may have one thread, but device code has many.
  if (nameWithin(Callee, "__gnu_cxx") == "__is_single_threaded")
    return B.boolean(false);
  // The library would add reals in a loop, where devices have an instruction.
  if (StringRef Own = nameWithin(Callee, "__atomic_impl");
      Own.consume_back("_flt") && AtomicObject::fits(type(E))) {
    Values Given = inOrder(ArrayRef(E->getArgs(), E->getNumArgs()));
    return AtomicObject(B, Given[0],
                        Given.size() > 2 ? Given[2] : strictestOrder(B))
        .update(Own.contains("add") ? "add" : "sub", Given[1],
                Own.ends_with("_fetch") ? Gives::New : Gives::Old);
  }
  if (!Callee->getBuiltinID())
    return nullptr;
  bool IsFence = Name.ends_with("atomic_thread_fence");
  if (IsFence || Name == "__sync_synchronize") {
    B.evaluate(B.intrinsic(Intrinsic::Fence, Types.voidType(),
                           IsFence ? value(E->getArg(0)) : strictestOrder(B)));
    return B.zero(type(E));
  }
  if (Name.ends_with("atomic_signal_fence") || Name == "ia32_pause") {
    for (const clang::Expr *Argument : E->arguments())
      discard(Argument);
    return B.zero(type(E));
  }
  if (Name.ends_with("atomic_is_lock_free"))
    return B.cast(
        B.binary(Op::Le, value(E->getArg(0)), B.integer(Types.u64(), 8)),
        type(E));
  return Name.consume_front("__sync_")
             ? syncBuiltin(E, Name.rtrim("0123456789").rtrim('_'))
             : nullptr;
}

} // namespace offloadcc
