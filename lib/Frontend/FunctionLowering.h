// Lowering of one function or entry. An expression's side effects become
// statements, and what is returned must be used before the next one is emitted.

#ifndef OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_H
#define OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_H

#include "HostVariables.h"
#include "ModuleLowering.h"

namespace clang {
class OMPClause;
class OMPExecutableDirective;
} // namespace clang

namespace offloadcc {

class FunctionLowering {
public:
  FunctionLowering(ModuleLowering &Unit, Function &Target,
                   const clang::FunctionDecl *Source)
      : Unit(Unit), Context(Unit.Context), B(Unit.M), Types(Unit.M.Types),
        Target(Target), Source(Source) {}

  // LowerFunctions.cpp
  void lowerFunction();
  /// A function that an indirect call can reach in F's stead.
  static Function *lowerCallee(ModuleLowering &Unit,
                               const clang::FunctionDecl *F);
  static Variable *variableFor(ModuleLowering &Unit, const clang::VarDecl *D);

  // LowerEntries.cpp
  void lowerEntry(const Region &R, HostInterface::Entry &Interface);

private:
  using Values = llvm::SmallVector<const Expr *>;

  struct LValue {
    /// For a bit-field, the array of bytes that holds it.
    const Expr *Place;
    const Type *BitFieldType = nullptr;
    unsigned FirstBit = 0, Width = 0;
  };

  const Type *type(clang::QualType T) { return Unit.type(T); }
  const Type *type(const clang::Expr *E) { return Unit.type(E->getType()); }

  // LowerFunctions.cpp
  void finish(llvm::function_ref<void()> Body);
  void bindParameters(llvm::ArrayRef<Variable *> Parameters);
  void bindLambdaCaptures(const clang::CXXMethodDecl *Call);
  void initialiseMembers(const clang::CXXConstructorDecl *Constructor);
  /// An object's address, and then this function's own parameters.
  Values forwarded(const Expr *Object);
  void invokeLambda(const clang::CXXMethodDecl *Invoker);
  void giveBack(const Expr *Result);
  void refuse(clang::SourceLocation Loc, std::string Text);
  /// Returns a stand-in for the value.
  const Expr *unsupported(const clang::Stmt *S, const llvm::Twine &What);

  // LowerEntries.cpp
  Variable *argument(const llvm::Twine &Name, const Type *Ty,
                     llvm::StringRef Key);
  const Expr *capture(const clang::VarDecl *D);
  void copyIn(const clang::CompoundStmt *List);
  const Expr *self(const Type *Ty);

  // LowerStatements.cpp
  void statement(const clang::Stmt *S);
  Block block(const clang::Stmt *S);
  void declaration(const clang::Decl *D);
  void variable(const clang::VarDecl *D);
  void ifStatement(const clang::IfStmt *S);
  void loop(const clang::Stmt *S, const clang::VarDecl *Tested,
            const clang::Expr *Condition, const clang::Expr *Step,
            llvm::function_ref<void()> Body);
  void returnStatement(const clang::ReturnStmt *S);
  void map(const Marked &M);
  std::string label(const void *Key, llvm::StringRef Name);

  // LowerSwitches.cpp
  void switchStatement(const clang::SwitchStmt *S);
  void switchByJumps(const clang::SwitchStmt *S, const Expr *Selector);

  // LowerOpenMP.cpp
  void directive(const clang::OMPExecutableDirective *D);
  void clause(const clang::OMPClause *C, std::string &Text, Values &Operands);

  // LowerPlaces.cpp
  LValue lvalue(const clang::Expr *E);
  const Expr *place(const clang::Expr *E) { return lvalue(E).Place; }
  const Expr *address(const clang::Expr *E);
  const Expr *placeOf(const clang::ValueDecl *D, clang::SourceLocation Loc);
  const Expr *through(const Expr *Pointer, clang::QualType Pointee);
  LValue member(const Expr *Record, const clang::FieldDecl *F);
  const Expr *subobject(const Expr *Record, ModuleLowering::Slot At,
                        const Type *Ty);
  const Expr *base(const Expr *Object, const clang::CastExpr *Cast);
  const Expr *derived(const Expr *Pointer, const clang::CastExpr *Cast);
  const Expr *inMemory(const Expr *Value);
  /// The same place, safe to name twice and after other statements.
  LValue stable(LValue L, bool Always = false);
  const Expr *load(LValue L);
  void store(LValue L, const Expr *Value);

  // LowerValues.cpp
  /// For a glvalue, what it holds. Of a void expression, null or a call.
  const Expr *value(const clang::Expr *E);
  const Expr *condition(const clang::Expr *E);
  void discard(const clang::Expr *E);
  /// A value, or an address if E binds a reference.
  const Expr *operand(const clang::Expr *E);
  /// Lowers each in turn, so that none sees the effects of a later one.
  /// Calls stay inside the values, in no fixed order, unless `Strictly`.
  Values inOrder(size_t Count, bool Strictly,
                 llvm::function_ref<const Expr *(size_t)> Lower);
  Values inOrder(llvm::ArrayRef<const clang::Expr *> List,
                 bool Strictly = false);
  /// Value, held in a variable if the statements to come could change it.
  const Expr *before(const Expr *Value, Statements Later);
  void hoistTemporaries(Block &Branch);
  const Expr *folded(const clang::Expr *E);
  const clang::Expr *unwrap(const clang::Expr *E);
  const Expr *cast(const clang::CastExpr *E);
  const Expr *conditional(const clang::AbstractConditionalOperator *E);
  const Expr *statementExpression(const clang::StmtExpr *E);

  // LowerOperators.cpp
  const Expr *unary(const clang::UnaryOperator *E);
  const Expr *binary(const clang::BinaryOperator *E);
  const Expr *logical(const clang::BinaryOperator *E);
  const Expr *arithmetic(clang::BinaryOperatorKind Kind, const Expr *Left,
                         const Expr *Right, clang::QualType Pointer);
  const Expr *complexArithmetic(Op K, const Expr *Left, const Expr *Right);
  const Expr *convert(const Expr *Value, const Type *To);
  /// An assignment, increment or decrement. `Result`, if given, gets its value.
  LValue modify(const clang::Expr *E, const Expr **Result);
  static bool modifies(const clang::Expr *E);

  // LowerVariableArrays.cpp
  void evaluateSizes(clang::QualType T);
  /// How many of the IR's type for T make up one T.
  const Expr *extent(clang::QualType T);
  const Expr *sizeOf(const clang::UnaryExprOrTypeTraitExpr *E);

  // LowerInitialisers.cpp
  static bool mentions(const clang::Expr *E, const clang::ValueDecl *D);
  bool needsPlace(const clang::Expr *E);
  const Expr *list(const clang::InitListExpr *E);
  const Expr *temporary(const clang::Expr *Init, llvm::StringRef Name);
  /// What E initialises an object of this type with.
  const Expr *initialValue(const clang::Expr *E, const Type *Ty);
  void initialise(LValue L, const clang::Expr *E);
  /// Leaves alone the padding at its end, where another object may lie.
  void assignObject(const Expr *Place, const Expr *Value,
                    const clang::CXXRecordDecl *Class);
  void initialiseList(const Expr *Place, const clang::InitListExpr *E);
  void construct(const Expr *Place, const clang::CXXConstructExpr *E);

  // LowerCalls.cpp
  const Expr *call(const clang::CallExpr *E);
  Values arguments(const clang::CallExpr *E,
                   llvm::ArrayRef<const clang::Expr *> List);
  const Expr *memberCall(const clang::CallExpr *E,
                         const clang::CXXMethodDecl *Method);
  const Expr *callFunction(const clang::FunctionDecl *Callee, Values Arguments,
                           const Type *Result, clang::SourceLocation Loc);
  const Expr *variadicArguments(Builder::Exprs Arguments);
  const Expr *variadicCursor(const clang::Expr *List);
  const Expr *nextVariadic(const clang::VAArgExpr *E);

  // LowerBuiltins.cpp
  /// Nothing if the callee is not one of those that the frontend knows.
  std::optional<const Expr *> builtin(const clang::CallExpr *E,
                                      llvm::StringRef Name);
  const Expr *libraryCall(llvm::StringRef Name, Values Arguments,
                          const Type *Result, clang::SourceLocation Loc);
  const Expr *classify(const clang::CallExpr *E, llvm::StringRef Name);
  const Expr *checkedArithmetic(const clang::CallExpr *E, Op K);
  bool copyWhole(const clang::CallExpr *E, llvm::StringRef Name);
  void print(const clang::CallExpr *E, unsigned FormatIndex);
  void fail(const llvm::Twine &Text);

  ModuleLowering &Unit;
  clang::ASTContext &Context;
  Builder B;
  TypeTable &Types;
  Function &Target;
  const clang::FunctionDecl *Source;

  /// For a reference, the place of the pointer that it is lowered to.
  llvm::DenseMap<const clang::ValueDecl *, const Expr *> Places;
  llvm::DenseMap<const clang::Expr *, const Expr *> ArrayLengths;
  llvm::DenseMap<const clang::OpaqueValueExpr *, const Expr *> OpaqueValues;
  llvm::DenseMap<const void *, std::string> Labels;
  const Expr *This = nullptr;
  /// The object whose default member initialisers are running.
  const Expr *Initialising = nullptr;
  const clang::Expr *Discarded = nullptr;
  /// The initialiser being lowered may read the parts that it has set so far.
  bool ReadsItself = false;
  Block Refusals;
  unsigned Depth = 0;

  /// Set while an entry is lowered.
  HostInterface::Entry *Interface = nullptr;
  std::optional<HostVariables> Around;
  bool Asynchronous = false;
  Block Prologue, Epilogue;
  const Expr *ResultPlace = nullptr;
};

/// Deeper statements or expressions are refused.
constexpr unsigned MaxNesting = 4000;

} // namespace offloadcc

#endif
