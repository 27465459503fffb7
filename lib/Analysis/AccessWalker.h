// Runs an entry on abstract values, to find what it does to outer memory.
//
// A value is the set of objects that it may point into, and perhaps a symbolic
// number: an integer, or a pointer's distance from its root. The sets ignore
// the order of statements, and the walk is repeated until none grows. Numbers
// flow only through loop indices, and variables that no branch or loop assigns.
// A callee is walked anew for each call, up to a limit past which its calls
// share one walk.

#ifndef OFFLOADCC_LIB_ANALYSIS_ACCESSWALKER_H
#define OFFLOADCC_LIB_ANALYSIS_ACCESSWALKER_H

#include "Covers.h"
#include "offloadcc/IR/Walk.h"

namespace offloadcc {

class AccessWalker {
public:
  AccessWalker(Builder &B, Symbols &Terms) : B(B), Terms(Terms) {}
  Accesses run(const Function &Entry);

private:
  /// Sorted numbers of objects.
  using Origins = llvm::SmallVector<unsigned, 2>;
  struct Value {
    Origins From;
    Symbolic Number;
  };
  struct Object {
    enum Kind : uint8_t {
      Local,   ///< A variable in device code, a frame, scratch or the pool.
      Root,    ///< What a root points to.
      Beyond,  ///< All that pointers in a root lead to. It follows its Root.
      Anywhere ///< Of unknown origin.
    };
    Kind K;
    OuterRoot Of = nullptr;
    /// The pointers that a local one holds, or a constant starts with.
    Origins Held = {};
  };
  /// What holds for a function however it is called.
  struct Facts {
    /// Those whose numbers cannot be followed.
    VariableSet Assigned, Addressed;
    bool HasLabels = false;
    unsigned CallsLeft = 0;
    bool IsActive = false;
  };
  /// A function as reached by one chain of calls, or by all the rest.
  struct Context {
    llvm::DenseMap<const Variable *, unsigned> Objects;
    std::map<const void *, Context *> Callees;
    Origins Result;
    bool IsShared = false;
    unsigned Round = 0;
  };
  /// One walk of a function.
  struct Activation {
    Activation(Context &In, const Facts &Known, Covers AtStart)
        : In(In), Known(Known), AtStart(std::move(AtStart)) {}

    Context &In;
    const Facts &Known;
    llvm::DenseMap<const Variable *, Symbolic> Numbers;
    Covers AtStart, AtReturn = Covers::unreachable();
    Covers *AtBreak = nullptr, *AtContinue = nullptr;
    /// Of all the returns, if there is just one.
    std::optional<Symbolic> Result;
  };
  /// A loop that counts from one bound to the other.
  struct Counter {
    const Variable *Index = nullptr;
    Symbolic Low, High;
    /// It takes every value, and nothing else ends the loop.
    bool IsDense = false;
  };

  // AccessWalker.cpp: objects, statements and calls.
  unsigned rootObject(OuterRoot Root);
  unsigned localObject(const Variable *V);
  void grow(Origins &Set, const Origins &More) { Changed |= unite(Set, More); }
  Facts &factsOf(const Function &F);
  Context &contextFor(const void *Site, const Function &Callee);
  void define(Variable *V, const Value &Given);
  Value call(const void *Site, const Function &Callee,
             llvm::ArrayRef<Value> Arguments);
  void block(const Block &Body);
  void stmt(const Stmt &S, Statements Before);
  void leave(Covers *To);
  Counter counterOf(const Stmt &Loop, Statements Before);
  void loop(const Stmt &S, const Counter &Count);
  void selection(const Stmt &S);

  // AccessValues.cpp: expressions and accesses.
  /// Returns whether the set has grown.
  static bool unite(Origins &Set, const Origins &More);
  Value expr(const Expr *E);
  Value address(const Expr *Place);
  Value cast(const Expr *E, Value Operand);
  Symbolic arithmetic(const Expr *E, const Symbolic &Left,
                      const Symbolic &Right);
  Symbolic choice(const Expr *Select, const Symbolic &Then,
                  const Symbolic &Else);
  Value native(const Expr *E);
  void observe(const Origins &Pointers);
  void pass(const Value &Pointer);
  Origins load(const Value &At, const Type *Ty);
  void store(const Value &At, const Expr *Place, const Type *Ty,
             const Origins &Stored);

  Builder &B;
  Symbols &Terms;
  Accesses Found;

  static constexpr unsigned AnywhereObject = 0, FrameObject = 1,
                            ScratchObject = 2;
  std::deque<Object> Objects = {
      {Object::Anywhere}, {Object::Local}, {Object::Local}};
  llvm::DenseMap<OuterRoot, unsigned> Roots;
  /// The pointers that device code stores in outer memory.
  Origins Escaped;
  std::map<const Function *, Facts> Functions;
  std::deque<Context> Contexts;
  llvm::DenseMap<const Function *, Context *> SharedContexts;

  unsigned Round = 0;
  bool Changed = false;
  /// Numbers are worked out only in a last round, when the sets are complete.
  bool IsLastRound = false;
  Activation *Current = nullptr;
  Covers Written;
};

} // namespace offloadcc

#endif
