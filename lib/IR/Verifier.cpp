#include "offloadcc/IR/Verifier.h"
#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/IR/Reachable.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Qualifiers must match only where a value is handed over.
bool alike(const Type *A, const Type *B) { return A->Plain == B->Plain; }

bool fitsCall(const Function *Callee, Builder::Exprs Arguments) {
  return Callee && llvm::equal(Callee->Parameters, Arguments,
                               [](const Variable *P, const Expr *A) {
                                 return P->Ty == A->Ty;
                               });
}

bool fitsAggregate(const Expr *E) {
  const Type *Ty = E->Ty;
  if (E->Member + E->Operands.size() > Ty->members() ||
      (Ty->Union ? E->Operands.size() != 1 : E->Member != 0))
    return false;
  return all_of(enumerate(E->Operands), [&](auto Each) {
    return Each.value()->Ty == Ty->member(E->Member + Each.index());
  });
}

bool fitsAtomic(const Expr *E) {
  using enum Combining::Operator;
  Combiner By = E->Combines.By;
  bool OnlyMoves = is_contained({Load, Exchange, CompareExchange}, By);
  size_t Count = E->Operands.size();
  if (Count != (By == CompareExchange ? 4 : 3) && (Count != 2 || OnlyMoves))
    return false;
  const Type *Pointer = E->operand(0)->Ty;
  return Pointer->isPointer() && alike(Pointer->Element, E->Ty) &&
         alike(E->operand(1)->Ty, E->Ty) &&
         (Count < 3 || (E->operand(2)->Ty->isInt() && !E->Ty->isBool())) &&
         (Count < 4 || alike(E->operand(3)->Ty, E->Ty)) &&
         isAtomicOn(OnlyMoves ? Max : By, E->Ty);
}

bool wellTyped(const Expr *E) {
  const Type *Ty = E->Ty;
  const Type *First = E->Operands.empty() ? nullptr : E->operand(0)->Ty;
  const Type *Last = E->Operands.empty() ? nullptr : E->Operands.back()->Ty;
  switch (E->K) {
  case Op::Int:
    return Ty->isInt() || Ty->isBool();
  case Op::Float:
    return Ty->isFloat();
  case Op::Aggregate:
    return fitsAggregate(E);
  case Op::Variable:
    return E->Var && E->Var->Ty == Ty;
  case Op::Global:
    return E->Object && alike(E->Object->Ty, Ty);
  case Op::Deref:
    return First->isPointer() && alike(First->Element, Ty);
  case Op::Field:
    return E->Member < First->Fields.size() &&
           alike(First->member(E->Member), Ty);
  case Op::Index:
    return (First->isArray() || First->isVector()) && Last->isInt() &&
           alike(First->Element, Ty);
  case Op::AddressOf:
    return E->operand(0)->isPlace() && Ty->isPointer() &&
           alike(Ty->Element, First);
  case Op::Offset:
    return Ty->isPointer() && alike(First, Ty) && Last->isInt();
  case Op::Difference:
    return First->isPointer() && alike(First, Last) && Ty->isInt();
  case Op::Cast:
    return !First->isAggregate() && !Ty->isAggregate() && !First->isVoid();
  case Op::Bitcast:
    return First->Size == Ty->Size;
  case Op::Select:
    return First->isBool() && alike(E->operand(1)->Ty, Ty) && alike(Last, Ty);
  case Op::MulAdd:
    return (Ty->isVector() ? Ty->Element : Ty)->isFloat() &&
           all_of(E->Operands, [&](const Expr *X) { return alike(X->Ty, Ty); });
  case Op::Not:
  case Op::LogicalAnd:
  case Op::LogicalOr:
    return First->isBool() && Last->isBool() && Ty->isBool();
  case Op::Call:
    return fitsCall(E->Callee, E->Operands) && E->Callee->Result == Ty;
  case Op::CallIndirect:
    return First && First->isInt();
  case Op::Math:
    return First && E->Math != MathFunction::None;
  case Op::AtomicAdd:
    return fitsAtomic(E);
  case Op::Text:
  case Op::Zero:
  case Op::Native:
  case Op::NativeValue:
  case Op::TypeName:
    return true;
  default:
    return alike(First, Last) &&
           (E->isComparison() ? Ty->isBool() || Ty->isVector()
                              : alike(First, Ty));
  }
}

bool fitsFormat(const Stmt &Print) {
  std::vector<Conversion> Conversions = conversionsOf(Print.Text);
  return Conversions.size() <= Print.Operands.size() &&
         none_of(Print.Operands, [](const Expr *E) {
           return E->Ty->isAggregate() || E->Ty->isVoid();
         });
}

/// The operands of a clause after its object and its copy.
bool fitsSideValues(const Stmt &S) {
  ArrayRef<const Expr *> Sides = ArrayRef(S.Operands).drop_front(2);
  if (S.Reduces.startsSelection()
          ? Sides.empty()
          : Sides.size() > !S.Reduces.selects() + S.Reduces.TakesNaN)
    return false;
  bool Scales = S.Reduces.By == Combiner::Mul && S.operand(0)->Ty->isFloat();
  return all_of(Sides, [&](const Expr *E) {
    return Scales ? E->Ty->isInt() && E->Ty->Bits == 64 : E->Ty->isBool();
  });
}

bool isForClauses(Combiner By) {
  static constexpr bool All[] = {
      true,
#define COMBINER(Id, Word, Spelling, Part, InClause) InClause,
#include "offloadcc/IR/Combiners.def"
  };
  return All[By];
}

bool fitsClause(const Stmt &S) {
  const Type *Ty = S.operand(0)->Ty;
  Combiner By = S.Reduces.By;
  bool IsProduct =
      By == Combiner::RealOfProduct || By == Combiner::ImaginaryOfProduct;
  bool IsBitwise =
      is_contained({Combiner::And, Combiner::Or, Combiner::Xor}, By);
  return (S.operand(0)->isPlace() || S.Reduces.startsSelection()) &&
         Ty == S.operand(1)->Ty && !Ty->isAggregate() && fitsSideValues(S) &&
         isForClauses(By) &&
         (By == Combiner::None) == (S.K == Stmt::LastValue) &&
         (By == Combiner::None || S.Reduces.selects() || !Ty->isPointer()) &&
         (Ty->isFloat() ? !IsBitwise : !IsProduct) &&
         (!S.Callee || S.Callee->MultipliesComplex);
}

/// Clauses are the last statements of a parallel map. The parts of a complex
/// product follow each other, and so do the members of a selection.
bool endsIteration(const Stmt &Clause, const Stmt *Map) {
  if (!Map || Map->Runs != Verdict::Parallel)
    return false;
  Statements Body = Map->Bodies[0];
  auto Count = [&](Combiner By) {
    return count_if(make_range(Body.begin(), &Clause + 1),
                    [&](const Stmt &S) { return S.Reduces.By == By; });
  };
  if (Clause.Reduces.continuesSelection() &&
      (&Clause == Body.data() || !(&Clause - 1)->Reduces.selects()))
    return false;
  bool IsLast = &Clause == &Body.back();
  if (IsLast || Clause.Reduces.By == Combiner::ImaginaryOfProduct)
    if (Count(Combiner::RealOfProduct) != Count(Combiner::ImaginaryOfProduct))
      return false;
  return IsLast || (&Clause + 1)->has(NodeInfo::Clause);
}

uint32_t constructsIn(const Type *T) {
  bool HasSpace =
      T->isPointer() && T->In != Space::Unknown && T->In != Space::Outer;
  return HasSpace || T->isVector() || T->Lanes.K != Shape::Unknown
             ? Constructs::Lowered
             : 0;
}

uint32_t constructsIn(const Expr *E) {
  if (E->Is == Intrinsic::Setting || E->Is == Intrinsic::Independent)
    return Constructs::Setting;
  if (E->Is == Intrinsic::Arena)
    return Constructs::Arena | Constructs::SupportCode;
  if (E->K == Op::TypeName ||
      (E->Is != Intrinsic::None && !E->has(IntrinsicInfo::InSource)))
    return Constructs::SupportCode;
  return constructsIn(E->Ty) |
         (E->K == Op::CallIndirect ? Constructs::IndirectCall
          : E->K == Op::MulAdd     ? Constructs::MulAdd
                                   : 0);
}

uint32_t constructsIn(const Stmt &S) {
  if (S.K == Stmt::Map)
    return Constructs::Map |
           (S.Runs == Verdict::None ? Constructs::UnjudgedMap : 0) |
           (S.Runs == Verdict::InOrder ? Constructs::InOrderMap : 0) |
           (S.Why.empty() ? 0 : Constructs::SerialMap);
  if (S.Simd && S.K == Stmt::Loop && S.Runs == Verdict::None)
    return Constructs::SimdLoop | Constructs::UnjudgedLoop;
  return S.has(NodeInfo::Clause)      ? Constructs::Clause
         : S.has(NodeInfo::Transfers) ? Constructs::Transfer
         : S.K == Stmt::Refuse        ? Constructs::Refusal
         : S.K == Stmt::Print         ? Constructs::Print
         : S.K == Stmt::Fail          ? Constructs::Fail
         : S.Simd                     ? Constructs::SimdLoop
         : S.Masked                   ? Constructs::Lowered
                                      : 0;
}

uint32_t constructsIn(const Function &F) {
  if (F.Role == Function::Entry || F.Role == Function::Helper)
    return F.Role == Function::Entry ? Constructs::Entry : 0;
  return Constructs::Launch |
         (F.Parameters.empty() && !F.Exported ? Constructs::BareLaunch : 0);
}

class Verifier {
public:
  void function(const Function &F) {
    Current = &F;
    At = F.Loc;
    Found |= constructsIn(F.Result) | constructsIn(F);
    InScope.clear();
    for (const Variable *P : F.Parameters)
      declare(P);
    Labels.clear();
    findLabels(F.Body, nullptr);
    block(F.Body, nullptr);
  }

  void expr(const Expr *E) {
    StringRef Name = infoOf(E->K).Name;
    int Count = infoOf(E->K).MaxOperands;
    Found |= constructsIn(E);
    for (const Expr *Operand : E->Operands)
      expr(Operand);
    if (require(Count < 0 || std::cmp_equal(Count, E->Operands.size()),
                "'" + Name + "' has the wrong number of operands"))
      require(wellTyped(E), "'" + Name + "' has the wrong types");
    require((!E->Object || E->K == Op::Global) &&
                (!E->Callee || (E->K == Op::Call && Current)),
            "'" + Name + "' cannot name that here");
    if (E->Var)
      require(InScope.contains(E->Var),
              "'" + E->Var->Name + "' is used outside its scope");
  }

  bool require(bool Holds, const Twine &Message) {
    if (!Holds && Failure.empty())
      Failure =
          (Twine(At ? At.str() + ": " : "") + "invalid IR" +
           (Current ? " in '" + Current->Name + "'" : "") + ": " + Message)
              .str();
    return Failure.empty();
  }

  std::string Failure;
  uint32_t Found = 0;

private:
  void findLabels(const Block &Body, const Stmt *Map) {
    for (const Stmt &S : Body) {
      if (S.K == Stmt::Label)
        require(Labels.try_emplace(S.Text, Map).second, "a label stands twice");
      for (const Block &Inner : S.Bodies)
        findLabels(Inner, S.K == Stmt::Map ? &S : Map);
    }
  }

  void declare(const Variable *V) {
    Found |= constructsIn(V->Ty);
    require(InScope.insert(V).second, "'" + V->Name + "' is declared twice");
  }

  bool wellFormed(const Stmt &S, const Stmt *Parent) {
    const Type *First = S.Operands.empty() ? nullptr : S.operand(0)->Ty;
    if ((S.K == Stmt::Case) != (Parent && Parent->K == Stmt::Switch))
      return false;
    switch (S.K) {
    case Stmt::Declare:
    case Stmt::Fetch:
      return First ? First == S.Var->Ty : !S.Var->Ty->isVoid();
    case Stmt::DeclareArray:
      return S.Var->Ty->isArray() && First->isInt();
    case Stmt::Assign:
      return S.operand(0)->isPlace() && First == S.operand(1)->Ty &&
             !First->isArray();
    case Stmt::Scope:
      return !S.Simd ||
             (!S.Bodies[0].empty() && S.Bodies[0].back().K == Stmt::Loop);
    case Stmt::If:
    case Stmt::Loop:
      return First->isBool();
    case Stmt::Switch:
      return First->isInt();
    case Stmt::Case:
      return all_of(S.Operands, [](const Expr *E) { return E->K == Op::Int; });
    case Stmt::Break:
      return CanBreak;
    case Stmt::Continue:
      return CanContinue;
    case Stmt::Return:
      return !InMap &&
             (First ? First == Current->Result : Current->Result->isVoid());
    case Stmt::Goto:
      return Labels.contains(S.Text) && Labels.lookup(S.Text) == InMap;
    case Stmt::Map:
      return S.Var->Ty->isInt() && First->isInt() &&
             (S.Operands.size() == 1 ||
              isPowerOf2_64(S.operand(1)->asInt().value_or(0))) &&
             (S.Why.empty() || S.Runs == Verdict::InOrder);
    case Stmt::Reduce:
    case Stmt::LastValue:
      return fitsClause(S) && endsIteration(S, Parent);
    case Stmt::Directive:
      return StringRef(S.Text).count('%') == S.Operands.size();
    case Stmt::Print:
      return fitsFormat(S);
    case Stmt::HostLoad:
      return First == S.Var->Ty && S.operand(0)->isPlace();
    case Stmt::CopyIn:
    case Stmt::CopyOut:
      if (!S.Text.empty() || (S.K == Stmt::CopyIn ? S.Overwritten : S.Follows))
        return false;
      [[fallthrough]];
    case Stmt::Allocate:
    case Stmt::Free:
      return First->isPointer() &&
             all_of(drop_begin(S.Operands), [](const Expr *Bound) {
               return Bound->Ty->isInt() && Bound->Ty->Bits == 64;
             });
    default:
      return true;
    }
  }

  void stmt(const Stmt &S, const Stmt *Parent) {
    const NodeInfo &F = infoOf(S.K);
    Found |= constructsIn(S);
    At = S.Loc;
    int Count = static_cast<int>(S.Operands.size());
    if (!require(
            Count >= F.MinOperands &&
                (F.MaxOperands < 0 || Count <= F.MaxOperands) &&
                S.Bodies.size() == F.Bodies &&
                S.has(NodeInfo::Declares) == (S.Var != nullptr) &&
                (S.K == Stmt::Launch ||
                 S.Reduces.By == Combiner::RealOfProduct) ==
                    (S.Callee != nullptr) &&
                (S.K == Stmt::Map || S.Runs == Verdict::None ||
                 (S.Simd && S.Runs == Verdict::Parallel &&
                  S.K == Stmt::Loop)) &&
                (Current->Role == Function::Host || !S.has(NodeInfo::OnHost)),
            "'" + F.Name + "' is malformed"))
      return;
    // Only an initialiser may name the variable that its statement declares.
    if (S.K == Stmt::Declare)
      declare(S.Var);
    for (const Expr *Operand : S.Operands)
      expr(Operand);
    if (S.Var && S.K != Stmt::Declare)
      declare(S.Var);
    if (!Failure.empty() ||
        !require(wellFormed(S, Parent), "'" + F.Name + "' is malformed"))
      return;
    SaveAndRestore Breaks(CanBreak, S.K == Stmt::Loop || S.K == Stmt::Switch ||
                                        (CanBreak && S.K != Stmt::Map));
    SaveAndRestore Continues(CanContinue, CanContinue || S.K == Stmt::Loop ||
                                              S.K == Stmt::Map);
    SaveAndRestore Iterating(InMap, S.K == Stmt::Map ? &S : InMap);
    for (const Block &Inner : S.Bodies)
      block(Inner, &S);
    if (S.K == Stmt::Map)
      InScope.erase(S.Var);
  }

  void block(const Block &Body, const Stmt *Parent) {
    for (const Stmt &S : Body)
      stmt(S, Parent);
    for (const Stmt &S : Body)
      InScope.erase(S.Var);
  }

  const Function *Current = nullptr;
  Location At;
  SmallPtrSet<const Variable *, 32> InScope;
  /// The innermost map around each label, and around the present statement.
  StringMap<const Stmt *> Labels;
  const Stmt *InMap = nullptr;
  bool CanBreak = false, CanContinue = false;
};

} // namespace

bool isAtomicOn(Combiner By, const Type *Ty) {
  using enum Combining::Operator;
  if (Ty->isFloat() ? Ty->Bits != 32 && Ty->Bits != 64
                    : (!Ty->isInt() && !Ty->isBool()) || Ty->Bits > 64)
    return false;
  return is_contained({Mul, Min, Max, All, Any}, By) ||
         (By == Add && !Ty->isBool()) ||
         (is_contained({And, Or, Xor}, By) && !Ty->isFloat());
}

StringRef Constructs::describeAny(uint32_t Wanted) const {
#define CONSTRUCT(Id, Description)                                             \
  if (Bits & Wanted & Id)                                                      \
    return Description;
#include "offloadcc/IR/Constructs.def"
  return "";
}

Error verify(const Module &M, Constructs *Found) {
  Verifier V;
  std::vector<Function *> Functions = allFunctions(M);
  for (const IndirectCallee &Callee : M.Callees) {
    V.expr(Callee.Key);
    V.require(Callee.Key->Ty->isInt(), "a callee's key is no integer");
    V.require(Callee.Adjustment == 0 ||
                  (!Callee.Code->Parameters.empty() &&
                   Callee.Code->Parameters[0]->Ty->isPointer()),
              "a callee has an adjustment, but no 'this'");
  }

  for (const Global *G : reachableGlobals(Functions)) {
    if (V.require(G->Init ? G->Init->Ty == G->Ty : !G->Constant,
                  "'" + G->Name + "' has no initialiser of its type") &&
        G->Init)
      V.expr(G->Init);
  }
  // An indirect callee counts only once a call has been made direct to it.
  DenseSet<const Function *> Reached(
      from_range, M.Callees.empty() ? Functions : reachableFunctions(M.Roots));
  for (const Function *F : Functions) {
    V.Found = 0;
    V.function(*F);
    if (Found && Reached.contains(F))
      Found->Bits |= V.Found;
  }
  return V.Failure.empty() ? Error::success() : createStringError(V.Failure);
}

bool isAsLowered(const Module &M) {
  DenseSet<const Function *> Roots(from_range, M.Roots);
  Verifier V;
  for (const Function *F : allFunctions(M)) {
    V.function(*F);
    V.require(Roots.contains(F) == (F->Role == Function::Entry),
              "its role does not fit");
  }
  return V.Failure.empty() && Roots.size() == M.Roots.size() &&
         !(V.Found &
           (Constructs::SerialMap | Constructs::Clause | Constructs::Launch |
            Constructs::Lowered | Constructs::SupportCode));
}

} // namespace offloadcc
