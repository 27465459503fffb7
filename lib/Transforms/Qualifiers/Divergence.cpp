#include "Divergence.h"

using namespace llvm;

namespace offloadcc {

Divergence::Divergence(const Function &F)
    : Live(F), Addressed(addressedVariables(F.Body)),
      Unstructured(contains(F.Body, Stmt::Goto)) {}

void Divergence::restart() { Learnt = Returned = false; }

void Divergence::enter(const Stmt &S, unsigned I, bool Diverges) {
  Open.push_back({&S, I, Diverges});
}

bool Divergence::waitsAtExit(const Construct &C) const {
  return C.Diverges || Broken.contains(C.S);
}

bool Divergence::waitsAtStep(const Construct &C) const {
  return C.S->K == Stmt::Loop && C.Body == 0 && Continued.contains(C.S);
}

bool Divergence::jump(const Stmt &S) {
  auto IsTarget = [&](const Construct &C) {
    return S.K != Stmt::Return &&
           (C.S->K == Stmt::Loop || C.S->K == Stmt::Map ||
            (C.S->K == Stmt::Switch && S.K == Stmt::Break));
  };
  auto Target = find_if(reverse(Open), IsTarget);
  bool Skips = std::any_of(Open.rbegin(), Target, [&](const Construct &C) {
    return waitsAtExit(C) || waitsAtStep(C);
  });
  // The lanes of a switch's later cases have yet to start.
  if (S.K == Stmt::Break)
    Skips |= waitsAtStep(*Target) ||
             (Target->S->K == Stmt::Switch && Target->Diverges);
  if (!Skips)
    return false;

  for (const Construct &C : make_range(Open.rbegin(), Target))
    if (C.S->K == Stmt::Loop)
      Learnt |= Thinned.insert(C.S).second;
  if (S.K == Stmt::Return) {
    Learnt |= !std::exchange(ReturnsEarly, true);
    Returned = true;
  } else {
    Learnt |=
        (S.K == Stmt::Break ? Broken : Continued).insert(Target->S).second;
  }
  return true;
}

bool Divergence::mustSpare(const Variable *V) const {
  if (Unstructured)
    return true;
  // A pointer may read a variable wherever it is in scope.
  bool ByPointer = Addressed.contains(const_cast<Variable *>(V));
  auto Read = [&](const Liveness::Set &At) {
    return ByPointer || Live.holds(At, V);
  };
  return any_of(drop_begin(Open, Depths.lookup(V)), [&](const Construct &C) {
    const Stmt &S = *C.S;
    if ((waitsAtExit(C) && Read(Live.after(S))) ||
        (waitsAtStep(C) && Read(Live.before(S.Bodies[1]))))
      return true;
    if (C.Diverges && S.K == Stmt::If)
      return C.Body == 0 && Read(Live.before(S.Bodies[1]));
    // Lanes that fall through from one case meet those that start at the next.
    return C.Diverges && S.K == Stmt::Switch &&
           any_of(S.Bodies[0], [&](const Stmt &Case) {
             return Read(Live.before(Case.Bodies[0]));
           });
  });
}

bool Divergence::anyInactive() const {
  return Unstructured || Returned || any_of(Open, [&](const Construct &C) {
           return waitsAtExit(C) || waitsAtStep(C) || Thinned.contains(C.S);
         });
}

} // namespace offloadcc
