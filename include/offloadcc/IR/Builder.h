#ifndef OFFLOADCC_IR_BUILDER_H
#define OFFLOADCC_IR_BUILDER_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// Makes well-typed expressions, with the simplifications that keep generated
/// source readable, and appends statements to the current block.
class Builder {
public:
  using Exprs = llvm::ArrayRef<const Expr *>;

  explicit Builder(Module &M) : M(M), Types(M.Types) {}

  const Expr *make(Op K, const Type *Ty, Exprs Operands = {});
  /// A copy of E with another type and other operands.
  const Expr *remake(const Expr *E, const Type *Ty, Exprs Operands);
  const Expr *integer(const Type *Ty, const llvm::APInt &Value);
  const Expr *integer(const Type *Ty, int64_t Value);
  const Expr *i64(int64_t Value) { return integer(Types.i64(), Value); }
  const Expr *boolean(bool Value) { return integer(Types.boolType(), Value); }
  const Expr *real(const Type *Ty, llvm::APFloat Value);
  const Expr *zero(const Type *Ty);
  const Expr *aggregate(const Type *Ty, Exprs Members, uint64_t InUnion = 0);

  const Expr *use(Variable *V);
  const Expr *use(Global *G);
  const Expr *deref(const Expr *Pointer);
  const Expr *field(const Expr *Record, uint64_t I);
  const Expr *index(const Expr *Array, const Expr *I);
  /// A field, or the element at a constant index.
  const Expr *member(const Expr *Aggregate, uint64_t I);
  const Expr *addressOf(const Expr *Place);
  const Expr *offset(const Expr *Pointer, const Expr *Elements);
  /// A pointer to `Element`, that many bytes further on and in the same space.
  const Expr *offsetBytes(const Expr *Pointer, const Expr *Bytes,
                          const Type *Element);
  const Expr *cast(const Expr *Value, const Type *To);
  const Expr *binary(Op K, const Expr *Left, const Expr *Right);
  const Expr *negation(const Expr *Condition);
  const Expr *select(const Expr *Condition, const Expr *Then, const Expr *Else);
  const Expr *call(Function *Callee, Exprs Arguments);
  const Expr *callIndirect(const llvm::Twine &Name, CallFamily Family,
                           const Type *Ty, Exprs Arguments);
  /// `*Pointer = *Pointer op Value` in one step, which gives the old value. An
  /// order and an expected value may follow the value; see docs/ir.md.
  const Expr *atomic(Combining How, const Expr *Pointer, Exprs Values);
  /// One of the kinds that have a name.
  const Expr *named(Op K, const llvm::Twine &Name, const Type *Ty,
                    Exprs Arguments = {});
  /// A call of an intrinsic. `Member` says which one of a family.
  const Expr *intrinsic(Intrinsic Id, const Type *Ty, Exprs Arguments = {},
                        const llvm::Twine &Member = "");
  const Expr *intrinsicValue(Intrinsic Id, const Type *Ty);

  Variable *variable(const llvm::Twine &Name, const Type *Ty);
  Function *function(const llvm::Twine &Name, const Type *Result,
                     std::vector<Variable *> Parameters = {});

  /// The statements that F appends, as a block of their own.
  Block collect(llvm::function_ref<void()> F);
  /// The reference lasts until the current block grows again.
  Stmt &emit(Stmt::Kind K, Exprs Operands = {});
  Stmt &emit(Stmt S) { return Current->emplace_back(std::move(S)); }
  void emit(Block Statements);
  void emitText(Stmt::Kind K, const llvm::Twine &Text, Exprs Operands = {});
  void declare(Variable *V, const Expr *Init = nullptr);
  /// Declares a new variable that holds Value, and returns its use.
  const Expr *hold(const llvm::Twine &Name, const Expr *Value);
  /// Value itself if reading it twice costs nothing, or else a new variable.
  const Expr *share(const llvm::Twine &Name, const Expr *Value);
  /// Assigns arrays too, element by element.
  void assign(const Expr *Place, const Expr *Value);
  /// Keeps the effects of Value, if it has any.
  void evaluate(const Expr *Value);
  void emitScope(Block Body);
  void emitIf(const Expr *Condition, Block Then, Block Else = {});
  void emitLoop(const Expr *Condition, Block Body, Block Step = {});
  void breakUnless(const Expr *Condition);
  /// `for (Index = From; Index < To; Index += Step) Body`
  void emitCountedLoop(Variable *Index, const Expr *From, const Expr *To,
                       const Expr *Step, Block Body);
  void emitCountedLoop(uint64_t From, uint64_t To,
                       llvm::function_ref<void(const Expr *)> Body);

  Module &M;
  TypeTable &Types;
  /// What new statements, calls and variables are attributed to.
  Location Loc;

private:
  Block *Current = nullptr;
};

} // namespace offloadcc

#endif
