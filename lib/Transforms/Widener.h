// The vectoriser's second step: from shapes to vectors and masks. What C has no
// operator for is a macro of vector.h.

#ifndef OFFLOADCC_LIB_TRANSFORMS_WIDENER_H
#define OFFLOADCC_LIB_TRANSFORMS_WIDENER_H

#include "Shapes.h"
#include <map>

namespace offloadcc {

/// A varying scalar becomes a vector, and a varying bool a mask, whose lanes
/// are all ones or all zeros. A linear value stays a scalar: that of lane zero.
/// Code runs only while at least one lane is active, so what is uniform needs
/// no mask.
class Widener {
public:
  Widener(Module &M, const ShapeFacts &Facts, unsigned Lanes, unsigned MaskBits,
          bool Exact);

  /// A masked function takes the mask of its active lanes last.
  Function *function(const Function *Shaped, bool Masked);

private:
  // WidenValues.cpp
  const Type *type(const Type *Shaped);
  const Type *vectorOf(const Type *Scalar);
  const Expr *macro(llvm::StringRef Name, const Type *Result,
                    Builder::Exprs Operands);
  /// A macro whose first argument is its result's type.
  const Expr *typedMacro(llvm::StringRef Name, const Type *Result,
                         Builder::Exprs Operands);
  const Expr *splat(const Expr *Scalar, const Type *Vector);
  const Expr *constant(const Type *Vector, int64_t Value);
  const Expr *blend(const Expr *Where, const Expr *New, const Expr *Old);
  const Expr *compare(Op K, const Expr *Left, const Expr *Right);
  /// The lanes of `First + Stride * lane`.
  const Expr *ramp(const Expr *First, int64_t Stride);
  /// E in the form that its shape calls for.
  const Expr *value(const Expr *E);
  /// A scalar E as a vector, whatever its shape.
  const Expr *lanes(const Expr *E);
  /// A bool as a mask that is to be kept or combined.
  const Expr *condition(const Expr *E);
  const Expr *varying(const Expr *E);
  const Expr *division(const Expr *E);
  const Expr *math(const Expr *E);
  const Expr *call(const Expr *E);
  /// A shaped expression for one member of a shaped aggregate.
  const Expr *part(const Expr *E, uint64_t I);
  const Expr *byMembers(const Expr *E);
  /// A new shaped variable that holds E.
  const Expr *held(const Expr *E);
  void forEachLane(bool ActiveOnly,
                   llvm::function_ref<void(const Expr *)> Body);

  // WidenMemory.cpp
  /// A place by field, or else the place of lane zero.
  const Expr *place(const Expr *E);
  const Expr *addresses(const Expr *Place);
  const Expr *load(const Expr *Place);
  void store(const Expr *Place, const Expr *Value, bool Masked);
  void storeScalar(const Expr *Place, const Expr *Value);
  void storeMembers(const Expr *Place, const Expr *Value, bool Masked);
  const Expr *atomicAdd(const Expr *E);

  // WidenControl.cpp
  Block block(Statements Body);
  void stmt(const Stmt &S);
  void declare(const Stmt &S);
  Variable *spill(Variable *V);
  void jump(const Stmt &S);
  void branch(const Stmt &S);
  void loop(const Stmt &S);
  void selection(const Stmt &S);
  /// The mask of the active lanes, or null if all are.
  const Expr *mask();
  const Expr *any(const Expr *Mask);
  const Expr *newMask(llvm::StringRef Name, const Expr *Value);
  const Expr *restrictTo(const Expr *Condition);

  /// A masked jump takes its lanes out of every mask from here to its target.
  struct Frame {
    enum Kind : uint8_t { Function, Loop, Pass, Switch, Branch };
    Kind K;
    const Expr *Mask;
  };
  Block within(Frame F, Statements Body);

  struct State {
    std::vector<Frame> Frames;
    llvm::DenseMap<const Variable *, Variable *> Variables;
    /// What lanes that have returned early gave.
    const Expr *Result = nullptr;
  };

  Builder B;
  TypeTable &Types;
  const ShapeFacts &Facts;
  unsigned Lanes;
  const Type *MaskType;
  bool Exact;
  State *Now = nullptr;
  llvm::DenseMap<const Type *, const Type *> Widened;
  std::map<std::pair<const Function *, bool>, Function *> Functions;
};

inline bool varies(const Type *T) { return T->Lanes.K == Shape::Varying; }
inline uint64_t memberCount(const Type *T) {
  return T->isRecord() ? T->Fields.size() : T->Count;
}

} // namespace offloadcc

#endif
