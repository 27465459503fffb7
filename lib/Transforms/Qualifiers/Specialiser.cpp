#include "Specialiser.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

constexpr unsigned MaxDuplicates = 256;
/// Few functions need more passes than this.
constexpr unsigned UsualPasses = 6;
/// A record of up to this many fields is widened one field at a time.
constexpr size_t FewFields = 64;

const Type *Specialiser::join(const Type *A, const Type *Other) {
  if (!A->isAggregate())
    return joinScalars(A, Other);
  if (const Type *Known = Joins.lookup({A, Other}))
    return Known;
  const Type *Result = nullptr;
  if (A->isArray()) {
    Result = Types.array(join(A->Element, Other->Element), A->Count);
  } else {
    SmallVector<const Type *> Fields;
    for (auto [InA, InOther] : zip(A->Fields, Other->Fields))
      Fields.push_back(join(InA.Ty, InOther.Ty));
    Result = settle(Types.variant(A, Fields));
  }
  return Joins[{A, Other}] = Result;
}

void Specialiser::widen(const Type *&Slot, const Type *T) {
  const Type *Wider = join(Slot, T);
  Current->Changed |= Wider != Slot;
  Slot = Wider;
}

void Specialiser::raiseAddress(const Expr *Place, const Type *Pointer) {
  raise(Place, Pointer->Element);
}

/// Each wider field makes a new type of the whole record, which would be
/// quadratic for a large one. A pass that is repeated anyway collects them.
Specialiser::PutOff *Specialiser::putOff(const Expr *Record, bool Create) {
  if (Record->Ty->Fields.size() <= FewFields || !Current->Changed)
    return nullptr;
  const Expr *Root = Record->root();
  while ((Root->K == Op::Deref || Root->K == Op::Offset) &&
         Root->operand(0)->Ty->In == Space::Private)
    Root = Root->operand(0)->root();
  if (!Root->Var)
    return nullptr;
  std::vector<PutOff> &All = Current->Later[Root->Var];
  for (PutOff &Each : reverse(All))
    if (sameExpr(Each.Record, Record))
      return &Each;
  if (!Create)
    return nullptr;
  PutOff &New = All.emplace_back(Record);
  for (const Field &F : Record->Ty->Fields)
    New.Fields.push_back(F.Ty);
  return &New;
}

void Specialiser::catchUp(const Variable *Root) {
  if (!Current->Later.contains(Root))
    return;
  while (!Current->Later[Root].empty())
    for (const PutOff &Each : std::exchange(Current->Later[Root], {}))
      raise(Each.Record, Types.variant(Each.Record->Ty, Each.Fields));
}

void Specialiser::catchUp() {
  for (const Variable *Root : to_vector(Current->Later.keys()))
    catchUp(Root);
  Current->Later.clear();
}

void Specialiser::raise(const Expr *E, const Type *T) {
  if (E->Ty == T)
    return;
  const Expr *First = E->Operands.empty() ? nullptr : E->operand(0);
  switch (E->K) {
  case Op::Variable:
    widen(E->Var->Ty, T);
    break;
  case Op::Field:
  case Op::Index:
    if (PutOff *Later = putOff(First, /*Create=*/true))
      Later->Fields[E->Member] = join(Later->Fields[E->Member], T);
    else
      raise(First, Types.withMember(First->Ty, E->Member, T));
    break;
  case Op::Deref:
    if (First->Ty->In == Space::Private)
      raise(First, Types.pointer(T, Space::Private, First->Ty->Lanes));
    break;
  case Op::AddressOf:
    raiseAddress(First, T);
    break;
  case Op::Offset:
    raise(First, T);
    break;
  case Op::Convert:
    flow(First, join(E->Ty, T));
    break;
  case Op::Select:
    flow(E->operand(1), join(E->Ty, T));
    flow(E->operand(2), join(E->Ty, T));
    break;
  case Op::Aggregate:
    for (auto [I, Member] : enumerate(E->Operands))
      flow(Member, join(Member->Ty, T->member(E->Member + I)));
    break;
  case Op::Call:
    if (const Expr *Source = Current->SourceCalls.lookup(E)) {
      const Type *&Wanted = Current->Wanted[Source];
      if (!Wanted)
        Wanted = T->Plain;
      widen(Wanted, T);
    }
    break;
  default:
    break;
  }
}

const Expr *Specialiser::flow(const Expr *Value, const Type *To) {
  if (Value->Ty == To)
    return Value;
  if (Value->Ty->HasPointers)
    raise(Value, Types.zipScalars(
                     Value->Ty, To, [&](const Type *From, const Type *Into) {
                       return From->isPointer() ? required(From, Into) : From;
                     }));
  if (Value->K == Op::Zero)
    return B.zero(To);
  if (Value->K == Op::Aggregate) {
    SmallVector<const Expr *> Members;
    for (auto [I, Member] : enumerate(Value->Operands))
      Members.push_back(
          flow(Member->K == Op::Convert ? Member->operand(0) : Member,
               To->member(Value->Member + I)));
    return B.remake(Value, To, Members);
  }
  converting(Value, To);
  return B.make(Op::Convert, To, Value);
}

Variable *Specialiser::variable(const Variable *Source) {
  Variable *&Copy = Current->Variables[Source];
  if (!Copy) {
    Copy = B.M.addVariable(*Source);
    Copy->Ty = join(Source->Ty, Source->Ty);
  }
  return Copy;
}

const Expr *Specialiser::aggregate(const Expr *E, Builder::Exprs Members) {
  const Type *Ty = E->Ty;
  SmallVector<const Type *> Parts;
  if (Ty->isArray()) {
    const Type *Element =
        Members.size() < Ty->Count ? zeroOf(Ty->Element) : Ty->Element;
    for (const Expr *Member : Members)
      Element = join(Element, Member->Ty);
    Ty = Types.array(Element, Ty->Count);
  } else {
    for (const Field &F : Ty->Fields)
      Parts.push_back(zeroOf(F.Ty));
    for (auto [I, Member] : enumerate(Members))
      Parts[E->Member + I] = Member->Ty;
    Ty = join(Ty, Types.variant(Ty, Parts));
  }
  SmallVector<const Expr *> Converted;
  for (auto [I, Member] : enumerate(Members))
    Converted.push_back(flow(Member, Ty->member(E->Member + I)));
  return B.remake(E, Ty, Converted);
}

const Expr *Specialiser::call(const Expr *E, Builder::Exprs Arguments,
                              unsigned Context) {
  std::vector<const Type *> Signature;
  for (const Expr *Argument : Arguments)
    Signature.push_back(Argument->Ty);
  Function *Callee = specialise(E->Callee, std::move(Signature),
                                Current->Wanted.lookup_or(E, E->Ty), Context);
  SaveAndRestore At(B.Loc, E->Loc);
  SmallVector<const Expr *> Converted;
  for (auto [Argument, P] : zip(Arguments, Callee->Parameters))
    Converted.push_back(flow(Argument, P->Ty));
  Expr Typed = *B.call(Callee, Converted);
  Typed.Member = E->Member;
  const Expr *Call = B.M.addExpr(std::move(Typed));
  Current->SourceCalls[Call] = E;
  return Call;
}

const Expr *Specialiser::expr(const Expr *E) {
  if (E->K == Op::Variable) {
    if (!ForSmallField)
      catchUp(variable(E->Var));
    return B.use(variable(E->Var));
  }
  SaveAndRestore Small(
      ForSmallField,
      !E->isCall() &&
          (ForSmallField || (E->K == Op::Field && E->Ty->Size <= FewFields)));
  auto Operands = mapOperands(E, [&](auto *X) { return expr(X); });
  switch (E->K) {
  case Op::Field:
    if (const PutOff *Later = putOff(Operands[0], /*Create=*/false))
      return B.remake(E, Later->Fields[E->Member], Operands);
    return B.field(Operands[0], E->Member);
  case Op::Aggregate:
    return aggregate(E, Operands);
  case Op::Select: {
    const Type *Ty =
        chosen(Operands[0], join(Operands[1]->Ty, Operands[2]->Ty));
    return B.remake(
        E, Ty, {Operands[0], flow(Operands[1], Ty), flow(Operands[2], Ty)});
  }
  case Op::Call:
    return call(E, Operands, 0);
  default:
    return other(E, Operands);
  }
}

void Specialiser::stmt(const Stmt &S) {
  Stmt New{.K = S.K,
           .Simd = S.Simd,
           .Vouched = S.Vouched,
           .Runs = S.Runs,
           .Loc = S.Loc,
           .Callee = S.Callee,
           .Text = S.Text,
           .Why = S.Why};
  if (S.Var)
    New.Var = variable(S.Var);
  for (const Expr *Operand : S.Operands)
    New.Operands.push_back(expr(Operand));
  if (!S.Operands.empty() && (S.K == Stmt::Declare || S.K == Stmt::Return)) {
    const Type *&Slot = S.Var ? New.Var->Ty : Current->Copy->Result;
    widen(Slot, New.operand(0)->Ty);
    New.Operands[0] = flow(New.operand(0), Slot);
  } else if (S.K == Stmt::Assign) {
    const Expr *Place = New.operand(0);
    raise(Place, join(Place->Ty, New.operand(1)->Ty));
    // A place that has just been widened still shows its old type.
    if (!Current->Changed)
      New.Operands[1] = flow(New.operand(1), Place->Ty);
  }
  for (const Block &Inner : S.Bodies)
    New.Bodies.push_back(block(Inner));
  B.emit(std::move(New));
}

Block Specialiser::block(const Block &Body) {
  return B.collect([&] {
    for (const Stmt &S : Body) {
      B.Loc = S.Loc;
      stmt(S);
    }
  });
}

void Specialiser::invalidate() {
  ++Epoch;
  for (Instance *I : Stack)
    I->Changed = true;
}

/// A pass takes a type one step along a chain of assignments that runs against
/// the order of statements. This takes it all the way. It leaves out calls and
/// conditions, so it widens no more than passes would.
void Specialiser::followAssignments() {
  DenseMap<const Variable *, SmallVector<const Stmt *, 2>> Users;
  DenseMap<const Stmt *, VariableSet> Used;
  SetVector<const Stmt *> Work;
  forEachStmt(Current->Source->Body, [&](const Stmt &S) {
    if ((S.K != Stmt::Assign && S.K != Stmt::Declare) ||
        any_of(S.Operands, hasEffects))
      return;
    VariableSet &Own = Used[&S] = usedVariables(S);
    if (S.Var)
      Own.insert(S.Var);
    for (const Variable *V : Own)
      Users[V].push_back(&S);
    Work.insert(&S);
  });
  while (!Work.empty()) {
    const Stmt *S = Work.pop_back_val();
    SmallVector<const Type *> Before;
    for (const Variable *V : Used.at(S))
      Before.push_back(variable(V)->Ty);
    Current->Changed = false;
    B.collect([&] { Specialiser::stmt(*S); });
    catchUp();
    for (auto [V, Old] : zip(Used.at(S), Before))
      if (variable(V)->Ty != Old)
        Work.insert_range(Users.at(V));
  }
  Current->Changed = true;
}

void Specialiser::solve(Instance &I) {
  SaveAndRestore Inside(Current, &I);
  SaveAndRestore Solving(I.Solving, true);
  Stack.push_back(&I);
  unsigned Passes = 0;
  do {
    if (++Passes > UsualPasses)
      followAssignments();
    I.Changed = I.SeenWhileSolving = false;
    I.SourceCalls.clear();
    Found.erase(I.Copy);
    Block Body = pass();
    I.Copy->Body = std::move(Body);
    catchUp();
    // What was solved meanwhile may rest on this function's old types.
    if (I.Changed && I.SeenWhileSolving)
      ++Epoch;
  } while (I.Changed);
  Stack.pop_back();
  I.Epoch = Epoch;
}

bool Specialiser::isPastLimit(const Function *Source) const {
  return Counts.lookup(Source) >= MaxDuplicates;
}

Function *Specialiser::specialise(Function *Source,
                                  std::vector<const Type *> Arguments,
                                  const Type *Result, unsigned Context) {
  Key Id{Source, Arguments, Result, Context};
  bool IsNew = !Instances.contains(Id);
  if ((IsNew && Current && isPastLimit(Source)) ||
      (IsNew && generalisesRecursion() &&
       any_of(Stack, [&](const Instance *I) { return I->Source == Source; }))) {
    for (const Type *&Argument : Arguments)
      Argument = generalised(Argument);
    Id = {Source, Arguments, Result, Context};
  }
  auto [It, New] = Instances.try_emplace(Id);
  Instance &I = It->second;
  if (New) {
    ++Counts[Source];
    I.Source = Source;
    I.Copy = B.M.addFunction(*Source);
    I.Context = Context;
    I.Copy->Result = join(Result, Result);
    SaveAndRestore Inside(Current, &I);
    for (auto [P, Argument] : zip(I.Copy->Parameters, Arguments)) {
      P = variable(P);
      widen(P->Ty, Argument);
    }
  }
  if (I.Solving)
    I.SeenWhileSolving = true;
  else if (I.Epoch != Epoch)
    solve(I);
  return I.Copy;
}

} // namespace offloadcc
