#include "../Maps/Groups.h"
#include "Kernels.h"
#include "offloadcc/Transforms/Passes.h"
#include <map>

using namespace llvm;

namespace offloadcc {
namespace {

/// A tag fills the top two bits. An outer pointer has none: it is the host's
/// address, so that its bytes mean the same in any memory.
constexpr unsigned TagShift = 62;
uint64_t tagOf(Space S) {
  return uint64_t{S == Space::Private ? 1U : 2U} << TagShift;
}

/// The function whose address a pointer is, however it was cast.
Global *functionAt(const Expr *Pointer) {
  while (Pointer->K == Op::Cast)
    Pointer = Pointer->operand(0);
  Global *G =
      Pointer->K == Op::AddressOf ? Pointer->operand(0)->Object : nullptr;
  return G && G->isFunction() ? G : nullptr;
}

class AddressLowering {
public:
  AddressLowering(Module &M, bool UsesShared, bool UsesPool)
      : B(M), Types(M.Types), Word(Types.u64()), UsesShared(UsesShared),
        UsesPool(UsesPool) {}

  void function(Function &F) {
    expand(B, F.Body, [&](Stmt S) {
      if (S.K == Stmt::Assign && isTagged(S.operand(0))) {
        const Expr *Place = S.operand(0);
        const Expr *Value = expr(S.operand(1));
        if (const Type *Carrier = carrierOf(Place))
          Value = B.aggregate(Carrier, Value);
        B.evaluate(access("store", Value->Ty, address(Place), Value));
        return;
      }
      for (const Expr *&Operand : S.Operands)
        Operand = expr(Operand);
      B.emit(std::move(S));
    });
  }

  Slots Globals;

private:
  const Expr *word(uint64_t Value) { return B.integer(Word, APInt(64, Value)); }

  static const Type *rootPointer(const Expr *Place) {
    const Expr *Root = Place->root();
    return Root->K == Op::Deref ? Root->operand(0)->Ty : nullptr;
  }

  static bool isTagged(const Expr *Place) {
    return rootPointer(Place) && rootPointer(Place)->In == Space::Tagged;
  }

  /// A GPU faults on a misaligned access, so a member of a packed struct is
  /// reached as the only member of another. Null for an aligned place.
  const Type *carrierOf(const Expr *Place) {
    const Type *Ty = Place->Ty;
    for (const Expr *E = Place; E->K != Op::Deref; E = E->operand(0)) {
      const Type *Whole = E->operand(0)->Ty;
      if (E->K != Op::Field ||
          (Whole->Align >= Ty->Align &&
           Whole->Fields[E->Member].Offset % Ty->Align == 0))
        continue;
      Type *&Carrier = Carriers[Ty->Plain];
      if (!Carrier) {
        Carrier = Types.declareRecord("unaligned");
        TypeTable::defineRecord(Carrier, {{"value", Ty->Plain, 0}}, Ty->Size,
                                1);
      }
      return Types.variant(Carrier, Ty);
    }
    return nullptr;
  }

  const Expr *slot(Global *G) {
    unsigned Slot = Globals.try_emplace(G, Globals.size()).first->second;
    return arenaCall(B, Intrinsic::Slot, Word, B.integer(Types.i32(), Slot));
  }

  const Expr *bytes(const Expr *Count, const Type *Element) {
    return B.binary(Op::Mul, B.cast(expr(Count), Word), word(Element->Size));
  }

  /// Of a place behind a Host or Tagged pointer.
  const Expr *address(const Expr *Place) {
    const Expr *Whole = Place->operand(0);
    if (Place->K == Op::Deref)
      return B.cast(expr(Whole), Word);
    return B.binary(Op::Add, address(Whole),
                    Place->K == Op::Field
                        ? word(Whole->Ty->Fields[Place->Member].Offset)
                        : bytes(Place->operand(1), Place->Ty));
  }

  /// The real pointer for an address that is known to lie in one space.
  const Expr *pointerTo(const Type *Element, Space In, const Expr *Address) {
    const Type *Ty = Types.pointer(Element, In);
    return In == Space::Outer
               ? B.cast(
                     arenaCall(B, Intrinsic::ToDevice, arena(B)->Ty, Address),
                     Ty)
               : B.cast(B.binary(Op::Xor, Address, word(tagOf(In))), Ty);
  }

  /// Calls a function of ours, which is made when it is first needed. One that
  /// can fail names the place, so it is made for each.
  const Expr *helper(StringRef Name, const Type *Result,
                     Builder::Exprs Arguments, bool CanFail,
                     function_ref<void(Builder::Exprs)> Body) {
    Function *&F = Helpers[{Name, Result, Arguments.back()->Ty,
                            CanFail ? B.Loc.str() : ""}];
    if (!F) {
      F = B.function(Name, Result);
      SmallVector<const Expr *> Uses;
      for (const Expr *Argument : Arguments) {
        F->Parameters.push_back(B.variable(
            Uses.empty() && Argument->Ty == Word ? "address" : "value",
            Argument->Ty));
        Uses.push_back(B.use(F->Parameters.back()));
      }
      F->Body = B.collect([&] { Body(Uses); });
    }
    return B.call(F, Arguments);
  }

  /// The host never sees the pool, so a pointer there may keep its tag.
  void storeIfInPool(const Expr *Address, const Expr *Value) {
    B.emitIf(
        B.intrinsic(Intrinsic::PoolHolds, Types.boolType(), Address),
        B.collect([&] {
          const Expr *Pointer = pointerTo(Value->Ty, Space::Outer, Address);
          const Type *Stored = Types.pointee(Pointer->Ty);
          B.assign(B.deref(Pointer), Stored->isPointer()
                                         ? B.cast(Value, Stored)
                                         : B.make(Op::Bitcast, Stored, Value));
          B.emit(Stmt::Return);
        }));
  }

  /// A load, store or atomic update of type Ty at a tagged address.
  const Expr *access(StringRef Name, const Type *Ty, const Expr *Address,
                     Builder::Exprs Values = {},
                     const Combining *How = nullptr) {
    SmallVector<const Expr *> Arguments = withFirst(Address, Values);
    bool Stores = !Values.empty() && !How;
    return helper(
        Name, Stores ? Types.voidType() : Ty, Arguments,
        Stores && Ty->HasPointers, [&](Builder::Exprs Given) {
          auto In = [&](Space S) {
            const Expr *Pointer = pointerTo(Ty, S, Given[0]);
            if (Stores)
              B.assign(B.deref(Pointer),
                       convert(Given[1], Types.pointee(Pointer->Ty)));
            B.emit(Stmt::Return, Stores ? Builder::Exprs()
                                 : How
                                     ? atomic(*How, Pointer, Given.drop_front())
                                     : convert(B.deref(Pointer), Ty));
          };
          const Expr *Tag = B.binary(Op::Shr, Given[0], word(TagShift));
          for (Space S : {Space::Private, Space::Shared})
            if (S == Space::Private || UsesShared)
              B.emitIf(B.binary(Op::Eq, Tag, word(tagOf(S) >> TagShift)),
                       B.collect([&] { In(S); }));
          if (UsesPool && Stores && Ty->HasPointers)
            storeIfInPool(Given[0], Given[1]);
          In(Space::Outer);
        });
  }

  const Expr *atomic(Combining How, const Expr *Pointer,
                     Builder::Exprs Values) {
    const Type *Ty = Values[0]->Ty;
    Space In = Pointer->Ty->In;
    bool Compares = How.By == Combiner::CompareExchange;
    StringRef Name =
        B.M.save(((Compares ? "swap" : wordOf(How.By)) +
                  Twine(Values.size() > 1 ? "_ordered" : "") +
                  (How.KeepsNaN ? "_keeping_nan" : "") +
                  (How.TakesNaN ? "_taking_nan" : "") +
                  (In == Space::Tagged ? "_atomically" : "_privately"))
                     .str());
    How.Deferred &= In != Space::Tagged;
    if (In == Space::Tagged)
      return access(Name, Ty, B.cast(Pointer, Word), Values, &How);
    if (In == Space::Constant && How.By == Combiner::Load)
      return B.deref(Pointer);
    if (In == Space::Private)
      return helper(Name, Ty, withFirst(Pointer, Values), false,
                    [&](Builder::Exprs Given) {
                      const Expr *Old = B.hold("old", B.deref(Given[0]));
                      auto Bits = [&](const Expr *Value) {
                        return Ty->isInt()
                                   ? Value
                                   : B.make(Op::Bitcast,
                                            Types.intType(Ty->Bits, false),
                                            Value);
                      };
                      if (How.By != Combiner::Load)
                        B.assign(B.deref(Given[0]),
                                 Compares ? B.select(B.binary(Op::Eq, Bits(Old),
                                                              Bits(Given[3])),
                                                     Given[1], Old)
                                 : How.By == Combiner::Exchange
                                     ? Given[1]
                                     : combined(B, How, Old, Given[1]));
                      B.emit(Stmt::Return, Old);
                    });
    const Type *Real =
        Types.pointer(Ty, In == Space::Shared ? In : Space::Outer);
    return B.atomic(How, B.cast(real(Pointer), Real), Values);
  }

  const Expr *real(const Expr *Value) {
    return Value->Ty->isPointerTo(Space::Host)
               ? pointerTo(Value->Ty->Element, Space::Outer,
                           B.cast(Value, Word))
               : Value;
  }

  const Expr *tagged(const Expr *Pointer) {
    auto Tag = [&](const Expr *P) {
      return B.binary(Op::Or, B.cast(P, Word), word(tagOf(P->Ty->In)));
    };
    // On some devices a private object can lie at address zero.
    if (Pointer->K == Op::AddressOf)
      return Tag(Pointer);
    return helper("tag", Word, Pointer, false, [&](Builder::Exprs Given) {
      B.emit(Stmt::Return, B.select(B.cast(Given[0], Types.boolType()),
                                    Tag(Given[0]), word(0)));
    });
  }

  /// What the host holds for the same pointer: its offset into the arena.
  const Expr *position(const Expr *Pointer) {
    if (Pointer->Ty->isPointerTo(Space::Outer))
      return B.binary(Op::Sub, B.cast(Pointer, Word), B.cast(arena(B), Word));
    // Nothing is written through the others, so they need not be told apart.
    if (!Pointer->Ty->isAddress() && !Pointer->Ty->isLocalPointer())
      return word(uint64_t{1} << 61);
    return arenaCall(B, Intrinsic::ToPosition, Word,
                     Pointer->Ty->isAddress() ? B.cast(Pointer, Word)
                                              : tagged(Pointer));
  }

  const Expr *convertPointer(const Expr *Value, const Type *To) {
    Space From = Value->Ty->In;
    if (From == To->In)
      return B.cast(Value, To);
    // One side is only ever null, or this is never run.
    if (From == Space::Unknown || !To->isAddress())
      return hasEffects(Value) ? B.cast(B.cast(Value, Word), To) : B.zero(To);
    if (Value->Ty->isLocalPointer())
      return B.cast(tagged(Value), To);
    if (From == Space::Outer)
      return B.cast(
          arenaCall(B, Intrinsic::ToHost, Word, B.cast(Value, arena(B)->Ty)),
          To);
    if (From != Space::Tagged)
      return B.cast(Value, To);
    return B.cast(
        helper("check_outer", Word, B.cast(Value, Word), true,
               [&](Builder::Exprs Given) {
                 const Expr *Tag = B.binary(Op::Shr, Given[0], word(TagShift));
                 B.emitIf(
                     B.binary(Op::Lt, B.binary(Op::Sub, Tag, word(1)), word(2)),
                     B.collect([&] {
                       B.emitText(
                           Stmt::Fail,
                           B.Loc.str() +
                               ": a local address is stored in outer memory");
                     }));
                 B.emit(Stmt::Return, Given[0]);
               }),
        To);
  }

  void copyMembers(const Expr *To, const Expr *From) {
    const Type *Ty = To->Ty;
    if (Ty == From->Ty || !Ty->isAggregate() || Ty->Union)
      B.assign(To, convert(From, Ty));
    else if (Ty->isArray())
      B.emitCountedLoop(0, Ty->Count, [&](const Expr *I) {
        copyMembers(B.index(To, I), B.index(From, I));
      });
    else
      copyFields(To, From);
  }

  /// The padding too, since programs compare and hash the bytes of a struct.
  void copyFields(const Expr *To, const Expr *From) {
    auto Byte = [&](const Expr *Record, uint64_t Offset) {
      const Expr *Bytes = B.cast(B.addressOf(Record),
                                 Types.pointer(Types.byte(), Space::Private));
      return B.deref(B.offset(Bytes, word(Offset)));
    };
    uint64_t Copied = 0;
    auto CopyPadding = [&](uint64_t End) {
      for (; Copied < End; ++Copied)
        B.assign(Byte(To, Copied), Byte(From, Copied));
    };
    for (auto [I, F] : enumerate(To->Ty->Fields)) {
      CopyPadding(F.Offset);
      copyMembers(B.field(To, I), B.field(From, I));
      Copied += F.Ty->Size;
    }
    CopyPadding(To->Ty->Size);
  }

  const Expr *convert(const Expr *Value, const Type *To) {
    if (Value->Ty == To)
      return Value;
    if (To->isPointer())
      return convertPointer(Value, To);
    // The pointers in a union are addresses wherever it lies.
    if (To->Union)
      return B.make(Op::Bitcast, To, Value);
    return helper("convert", To, Value, true, [&](Builder::Exprs Given) {
      Variable *Result = B.variable("result", To);
      B.declare(Result);
      copyMembers(B.use(Result), Given[0]);
      B.emit(Stmt::Return, B.use(Result));
    });
  }

  const Expr *expr(const Expr *E) {
    const Expr *First = E->Operands.empty() ? nullptr : E->operand(0);
    if (E->isPlace() && isTagged(E)) {
      if (const Type *Carrier = carrierOf(E))
        return B.field(access("load", Carrier, address(E)), 0);
      return access("load", E->Ty, address(E));
    }
    if (E->K == Op::AddressOf && E->Ty->isAddress())
      return B.cast(address(First), E->Ty);
    if (E->K == Op::Offset && E->Ty->isAddress())
      return B.cast(B.binary(Op::Add, B.cast(expr(First), Word),
                             bytes(E->operand(1), E->Ty->Element)),
                    E->Ty);
    if (E->Is == Intrinsic::Position)
      return B.cast(position(expr(First)), E->Ty);
    if (Global *Code = E->K == Op::Convert ? functionAt(First) : nullptr)
      return B.cast(slot(Code), E->Ty);
    if (E->Object && !E->Object->Constant)
      return B.deref(
          B.cast(arenaCall(B, Intrinsic::At, arena(B)->Ty, slot(E->Object)),
                 Types.pointer(E->Ty, Space::Outer)));

    SmallVector<const Expr *> Operands;
    for (const Expr *Operand : E->Operands)
      Operands.push_back(E->K == Op::Deref || E->K == Op::Native
                             ? real(expr(Operand))
                             : expr(Operand));
    // Compilers turn such a list into a constant with a relocation, which
    // neither NVRTC nor Oclgrind can take.
    if (E->K == Op::Aggregate)
      for (const Expr *&Member : Operands)
        if (Member->Ty->isPointerTo(Space::Constant) &&
            anyExpr(Member, [](const Expr *Node) { return Node->Object; }))
          Member = helper(
              "table_address", Member->Ty, Member, false,
              [&](Builder::Exprs Given) { B.emit(Stmt::Return, Given); });
    if (E->K == Op::Convert)
      return convert(Operands[0], E->Ty);
    if (E->K == Op::AtomicAdd)
      return atomic(E->Combines, Operands[0], ArrayRef(Operands).drop_front());
    if (E->K == Op::AddressOf && Operands[0]->K == Op::Deref)
      return Operands[0]->operand(0);
    if (E->K == Op::Cast && First->Ty->isLocalPointer() && E->Ty->isInt())
      return B.cast(tagged(Operands[0]), E->Ty);
    if (E->K == Op::Difference && First->Ty->isAddress())
      return B.binary(
          Op::Div,
          B.cast(B.binary(Op::Sub, B.cast(Operands[0], Word),
                          B.cast(Operands[1], Word)),
                 E->Ty),
          B.integer(E->Ty, static_cast<int64_t>(First->Ty->Element->Size)));
    return B.remake(E, E->Ty, Operands);
  }

  Builder B;
  TypeTable &Types;
  const Type *Word;
  bool UsesShared, UsesPool;
  DenseMap<const Type *, Type *> Carriers;
  std::map<std::tuple<StringRef, const Type *, const Type *, std::string>,
           Function *>
      Helpers;
};

} // namespace

static bool isLookUp(const Expr *E) { return E->Is == Intrinsic::ToDevice; }

/// A loop that has missed a pointer goes on with the sink for its data, and
/// might never end. The host can report the pointer only once it does.
static void leaveLoopsAfterMiss(Module &M) {
  Builder B(M);
  FunctionSet LookingUp = functionsReaching(
      M.Roots, [](const Function &F) { return anyExpr(F.Body, isLookUp); });
  FunctionSet Waiting = functionsThatWait(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!LookingUp.contains(F) || F->Role == Function::Host ||
        Waiting.contains(F))
      continue;
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K != Stmt::Loop || !anyExpr(S, [&](const Expr *E) {
            return isLookUp(E) || LookingUp.contains(E->Callee);
          }))
        return;
      B.Loc = S.Loc;
      S.Bodies[0] = B.collect([&] {
        B.emitIf(arenaCall(B, Intrinsic::HasMissed, M.Types.boolType()),
                 B.collect([&] {
                   B.emit(Stmt::Return, F->Result->isVoid()
                                            ? Builder::Exprs()
                                            : B.zero(F->Result));
                 }));
        B.emit(std::move(S.Bodies[0]));
      });
    });
  }
}

void lowerAddresses(Module &M, ArenaNeeds &Needs) {
  Needs.Addresses = functionsReaching(M.Roots, [](const Function &F) {
    return anyExpr(F.Body, [](const Expr *E) { return E->Ty->isAddress(); });
  });
  DenseMap<const Function *, Slots> &Used = Needs.Globals;
  for (Function *Root : M.Roots)
    for (const Function *F : reachableFunctions(Root))
      forEachExpr(F->Body, [&](const Expr *E) {
        if (E->Object && !E->Object->Constant && F->Role != Function::Host)
          Used[Root][E->Object] = 0;
      });
  // Without an arena a kernel cannot reach the host's globals.
  erase_if(M.Roots, [&](const Function *F) {
    return F->Role == Function::Kernel && Used.contains(F);
  });
  std::vector<Function *> Functions = reachableFunctions(M.Roots);
  AddressLowering Lowering(M,
                           any_of(Functions,
                                  [](const Function *F) {
                                    return anyExpr(F->Body, [](const Expr *E) {
                                      return E->Ty->isPointerTo(Space::Shared);
                                    });
                                  }),
                           any_of(Functions, [](const Function *F) {
                             return effectsOf(F->Body).any(Effects::UsesHeap);
                           }));
  for (Function *F : Functions)
    if (F->Role != Function::Host)
      Lowering.function(*F);
  leaveLoopsAfterMiss(M);
  for (auto &Each : Used)
    for (auto &[G, Slot] : Each.second)
      Slot = Lowering.Globals.lookup(G);
}

} // namespace offloadcc
