#include "Assumptions.h"
#include "Reads.h"

using namespace llvm;

namespace offloadcc {

/// Whether a condition cannot have this outcome.
static bool rulesOut(const Conditions &Assumed, const Term *Condition,
                     bool Outcome) {
  bool Found = false;
  forEachConjunct(Condition, Outcome, [&](const Term *Part, bool Holds) {
    Found |= is_contained(Assumed, std::pair(Part, !Holds));
  });
  return Found;
}

static bool rulesOut(const Conditions &Assumed, const Visit &V) {
  return any_of(V.Guards, [&](const Term *Guard) {
    return rulesOut(Assumed, Guard, true);
  });
}

/// Adds the parts of branches' conditions that a test can compute.
static void collectSettings(const Activation &A,
                            DenseSet<const Term *> &Settings) {
  auto Add = [&](const Term *Part, bool) {
    if (Part->Outside && !Part->Number && !contains(Part->Outside, Op::Call))
      Settings.insert(Part);
  };
  for (Terms::List Seen : make_second_range(A.Branches))
    for (const Term *Condition : Seen)
      for (bool Outcome : {false, true})
        if (Condition)
          forEachConjunct(Condition, Outcome, Add);
  for (const auto &Each : A.Callees)
    collectSettings(*Each.second, Settings);
}

Conditions assumptionsAgainst(const Trace &Run,
                              ArrayRef<const Visit *> Unwanted) {
  DenseSet<const Term *> Settings;
  collectSettings(Run.Root, Settings);
  Conditions Assumed;
  for (const Visit *V : Unwanted) {
    if (rulesOut(Assumed, *V))
      continue;
    // The innermost condition takes the least with it.
    std::pair<const Term *, bool> Innermost;
    for (const Term *Guard : V->Guards)
      forEachConjunct(Guard, true, [&](const Term *Part, bool Holds) {
        if (Settings.contains(Part) &&
            !is_contained(Assumed, std::pair(Part, Holds)))
          Innermost = {Part, !Holds};
      });
    if (!Innermost.first)
      return {};
    Assumed.push_back(Innermost);
  }
  // A later one may have made an earlier one needless.
  for (size_t I = Assumed.size(); I-- > 0;) {
    Conditions Others = Assumed;
    Others.erase(Others.begin() + I);
    if (all_of(Unwanted, [&](const Visit *V) { return rulesOut(Others, *V); }))
      Assumed = std::move(Others);
  }
  if (all_of(Run.Visits, [&](const Visit &V) {
        return V.Does == Visit::Read || rulesOut(Assumed, V);
      }))
    return {};
  return Assumed;
}

const Expr *testOf(Builder &B, const Conditions &Assumed) {
  const Expr *All = nullptr;
  for (auto [Setting, Holds] : Assumed)
    All = both(B, whenReadable(B, Setting->Outside, All),
               Holds ? Setting->Outside : B.negation(Setting->Outside));
  return All;
}

namespace {

class BranchRemover {
public:
  BranchRemover(Builder &B, const Conditions &Assumed,
                ArrayRef<const Visit *> Unwanted)
      : B(B), Assumed(Assumed) {
    for (const Visit *V : Unwanted)
      for (const Activation *A = V->In; A; A = A->Caller)
        OnTheWay.insert(A);
  }

  /// Returns the function to call in place of the activation's source, or null
  /// if nothing in it is ruled out.
  Function *prune(Activation &A) {
    Changes Made;
    size_t Position = 0;
    DenseMap<const Expr *, Function *> Callees;
    for (auto &[Call, Inner] : A.Callees)
      if (OnTheWay.contains(Inner.get()))
        Callees[Call] = prune(*Inner);
    forEachStmt(A.Code->Body, [&](const Stmt &S) {
      if (!S.Operands.empty())
        if (Function *Callee = Callees.lookup(S.operand(0)))
          Made.emplace_back(Position, Callee, false);
      if (std::optional<bool> Outcome = outcomeOf(A, S))
        Made.emplace_back(Position, nullptr, *Outcome);
      ++Position;
    });
    if (Made.empty())
      return nullptr;
    auto [Known, IsNew] = Copies.try_emplace({A.Source, Made}, A.Code);
    if (IsNew)
      apply(A, Callees);
    return Known->second;
  }

private:
  void apply(Activation &A, const DenseMap<const Expr *, Function *> &Callees) {
    prune(A, A.Code->Body);
    rewrite(B, A.Code->Body, [&](const Expr *E) {
      Function *Callee = Callees.lookup(E);
      return Callee ? B.call(Callee, E->Operands) : E;
    });
  }

  /// Of an `if` whose other outcome is ruled out.
  std::optional<bool> outcomeOf(const Activation &A, const Stmt &S) const {
    auto Seen = A.Branches.find(&S);
    for (bool Outcome : {false, true})
      if (Seen != A.Branches.end() &&
          all_of(Seen->second, [&](const Term *Condition) {
            return Condition && rulesOut(Assumed, Condition, !Outcome);
          }))
        return Outcome;
    return std::nullopt;
  }

  void prune(const Activation &A, Block &Body) {
    bool HasLabels = contains(Body, Stmt::Label);
    Body = B.collect([&] {
      for (Stmt &S : Body) {
        for (Block &Inner : S.Bodies)
          prune(A, Inner);
        std::optional<bool> Outcome = outcomeOf(A, S);
        if (!Outcome) {
          B.emit(std::move(S));
          continue;
        }
        Block &Taken = S.Bodies[*Outcome ? 0 : 1];
        bool Leaves = !Taken.empty() && Taken.back().isJump();
        B.Loc = S.Loc;
        B.hold("assumed", S.operand(0));
        B.emitScope(std::move(Taken));
        if (Leaves && !HasLabels)
          return;
      }
    });
  }

  /// By the position of a statement: its new callee, or its outcome.
  using Changes = std::vector<std::tuple<size_t, Function *, bool>>;

  Builder &B;
  const Conditions &Assumed;
  DenseSet<const Activation *> OnTheWay;
  /// Calls that change a function alike share one copy of it.
  std::map<std::pair<const Function *, Changes>, Function *> Copies;
};

} // namespace

Block iterationAssuming(Builder &B, Trace &Run, const Conditions &Assumed,
                        ArrayRef<const Visit *> Unwanted) {
  BranchRemover(B, Assumed, Unwanted).prune(Run.Root);
  return std::move(Run.Root.Code->Body);
}

} // namespace offloadcc
