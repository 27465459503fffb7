// Lowering of one function or entry. An expression's side effects become
// statements, and what is returned must be used before the next one is emitted.

#ifndef OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_FUNCTIONLOWERING_H
#define OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_FUNCTIONLOWERING_H

#include "../AST/HostVariables.h"
#include "../ModuleLowering/ModuleLowering.h"
#include "Messages.h"
#include "ScopeBuilder.h"

namespace clang {
class OMPAtomicDirective;
class OMPClause;
class OMPDeclareReductionDecl;
class OMPExecutableDirective;
class OMPLoopDirective;
} // namespace clang

namespace offloadcc {

struct CallDetails {
  /// Where a result that is passed in memory goes.
  const Expr *Into = nullptr;
  const clang::Expr *Written = nullptr;
  /// For a constructor or destructor of a base.
  Stage In;
  /// What is known of the arguments.
  const Duplicate *Bound = nullptr;
};

/// Whether the caller makes an argument or result of this type in memory, and
/// passes its address.
bool isPassedInMemory(clang::QualType T);
/// Whether each use of a variable in that code only takes its value.
bool isOnlyRead(const clang::ValueDecl *P, const clang::Stmt *Body);
/// The class of an object, or of what a pointer points to.
const clang::CXXRecordDecl *classOf(clang::QualType T);

class FunctionLowering {
public:
  FunctionLowering(ModuleLowering &Unit, Function &Target,
                   const Duplicate &Lowered)
      : Unit(Unit), Context(Unit.Context), B(Unit.M), Types(Unit.M.Types),
        Target(Target), Lowered(Lowered), Parsed(Unit.definition(Lowered)),
        Source(Parsed.Function), Here(Source->getLocation()) {}

  // LowerFunctions.cpp
  void lowerFunction();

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

  const Type *type(const clang::CXXRecordDecl *Class) {
    return Unit.type(Context.getCanonicalTagType(Class));
  }
  bool isProbing() const { return Unit.Choices && Unit.Choices->isProbing(); }

  // LowerFunctions.cpp
  void finish(clang::SourceRange Range, const clang::Stmt *Whole,
              llvm::function_ref<void()> Body);
  void bindParameters(llvm::ArrayRef<Variable *> Parameters);
  void bindLambdaCaptures(const clang::CXXMethodDecl *Call);
  /// An object's address if one is given, and then this function's parameters.
  Values forwarded(const Expr *Object);
  void forward(const clang::FunctionDecl *Callee, const Expr *Object);
  void invokeLambda(const clang::CXXMethodDecl *Invoker);

  void refuse(clang::SourceLocation Loc, std::string Text);
  /// Refuses what the host could still compile for a CPU.
  void refuseOnDevice(clang::SourceLocation Loc, std::string Text);
  void unsupported(clang::SourceLocation Loc, const llvm::Twine &What) {
    refuseOnDevice(Loc, message(Diag::Unsupported, What.str()));
  }
  /// Returns a stand-in for the value.
  const Expr *unsupported(const clang::Stmt *S, const llvm::Twine &What);

  // LowerEntries.cpp
  Variable *argument(const llvm::Twine &Name, const Type *Ty,
                     llvm::StringRef Key);
  const Expr *capture(const clang::VarDecl *D);
  void copyIn(const clang::CompoundStmt *List);
  void readDomain(const clang::CompoundStmt *List);
  void lowerStatementEntry(const Marked &Whole);
  void lowerKernel();
  const Expr *self(const Type *Ty);

  // LowerHostCode.cpp
  /// Whether S is a statement of an entry that `lowerOrLeave` has yet to see.
  bool mayLeave(const clang::Stmt *S) const;
  /// Emits what `Lower` does, or if that is refused, a call that a CPU can
  /// leave to the host.
  void lowerOrLeave(const clang::Stmt *S, llvm::function_ref<void()> Lower);
  /// Gives a static local its value before any entry runs, and returns whether
  /// it can.
  bool computeStatic(const clang::VarDecl *D);
  void callExcerpt(const Excerpt &Part, Block Refused);
  /// F, or what stands for it in a call with that many variadic arguments. Null
  /// if it is refused, and only its caller can be left to the host.
  Function *callable(Function *F, const Duplicate &Callee, bool HasBody,
                     const clang::Expr *Call, size_t Variadic);

  // LowerObjects.cpp
  const Expr *directBase(const Expr *Object, const clang::CXXRecordDecl *Class,
                         const clang::CXXRecordDecl *Base);
  const Expr *base(const Expr *Object, const clang::CXXRecordDecl *Class,
                   llvm::ArrayRef<const clang::CXXBaseSpecifier *> Path);
  const Expr *base(const Expr *Object, const clang::CastExpr *Cast);
  const Expr *basePointer(const Expr *Pointer,
                          const clang::CXXRecordDecl *Class,
                          const clang::CXXRecordDecl *Base);
  const Expr *derived(const Expr *Pointer, const clang::CastExpr *Cast);
  int64_t baseOffset(const clang::CXXRecordDecl *Class,
                     const clang::CastExpr *Cast);
  const Expr *unlessNull(const Expr *Pointer,
                         llvm::function_ref<const Expr *(const Expr *)> F);
  /// A base of the object that is being constructed or destroyed.
  std::pair<const Expr *, Stage> ownBase(const clang::CXXRecordDecl *Base,
                                         bool Virtual);
  void setTables();
  /// Leaves alone the padding, where other parts of the whole object may lie.
  void zeroBase(const Expr *Object, const clang::CXXRecordDecl *Class);
  void
  initialiseMembers(llvm::ArrayRef<clang::CXXCtorInitializer *> Initialisers);
  void destroy(const Expr *Place, clang::QualType T, Stage In = {});
  void destroyMembersAtEnd();

  // LowerAllocations.cpp
  /// Null unless it is one of C's allocation functions.
  const Expr *allocationCall(llvm::StringRef Name, Values Arguments,
                             const Type *Result, clang::SourceLocation Loc);
  /// Null unless it is the library's `operator new` or `operator delete`.
  const Expr *operatorCall(const clang::FunctionDecl *F, Values Arguments,
                           const Type *Result, clang::SourceLocation Loc);
  const clang::FunctionDecl *operatorOfBuiltin(const clang::CallExpr *E);
  const Expr *alignmentOf(clang::QualType T);
  void initialiseElements(const Expr *First, const Expr *Count,
                          clang::QualType Element, const clang::Expr *Init);
  const Expr *newExpression(const clang::CXXNewExpr *E);
  void deallocate(const clang::FunctionDecl *Operator, const Expr *Room,
                  const Expr *Size, clang::QualType T);
  void deleteArray(const clang::CXXDeleteExpr *E, const Expr *First);
  void deleteVirtually(const clang::CXXDeleteExpr *E, const Expr *Object);
  void deleteExpression(const clang::CXXDeleteExpr *E);

  // LowerDynamicTypes.cpp
  /// The place that holds the address of an object's virtual table.
  const Expr *tableOf(const Expr *Object, const clang::CXXRecordDecl *Class);
  const Expr *
  byDynamicClass(const Expr *Object, const clang::CXXRecordDecl *Class,
                 const llvm::Twine &Name, const Type *Result, uint64_t Question,
                 llvm::function_ref<const Expr *(const VirtualTable &)> Answer);
  const Expr *virtualBaseOffset(const Expr *Object,
                                const clang::CXXRecordDecl *Class,
                                const clang::CXXRecordDecl *Base);
  const Expr *castOffset(const Expr *Pointer, const clang::CXXRecordDecl *From,
                         const clang::CXXRecordDecl *To);
  const Expr *dynamicCast(const clang::CastExpr *E);
  const Expr *typeInfo(const clang::CXXTypeidExpr *E);

  // LowerMemberPointers.cpp
  const Expr *isNonNullMember(const Expr *Pointer);
  const Expr *memberPointerCast(const clang::CastExpr *E);
  const Expr *sameMethod(const Expr *Left, const Expr *Right);
  /// The member that `.*` or `->*` names, if that is a constant.
  const clang::ValueDecl *knownMember(const clang::BinaryOperator *Access);
  const Expr *dataMember(const clang::BinaryOperator *Access);
  /// Adjusts the object's address, and gives the key of an indirect call.
  const Expr *methodKey(const Expr *&Object, const Expr *Pointer);

  // LowerChoices.cpp
  Site site(clang::SourceLocation Loc, const clang::Decl *Callee);
  std::string spacesAt(Site Where);
  const Expr *numbered(const Expr *Call, Site Where);
  /// Whether E has that type. If not, the next round parses the function again,
  /// and gives it to E.
  bool hasType(const clang::Expr *E, clang::QualType Result);
  bool hasExpectedType(const clang::Expr *Call, const Duplicate &Callee);
  const clang::Expr *undecidedValue(const clang::Expr *E);
  const clang::Expr *select(const clang::Expr *Call);
  /// E, or if it is a call that depends on spaces, the call that is meant.
  const clang::Expr *choose(const clang::Expr *E);
  /// Chooses for the calls that are never run, as in `decltype`.
  void probeUnreached(const clang::Stmt *Body, bool IsHostCode);
  void emitProbes();

  // LowerStatements.cpp
  /// Whether S has an error from the parse. Lowers what it can of it.
  bool handleParseError(const clang::Stmt *S);
  void statement(const clang::Stmt *S);
  Block block(const clang::Stmt *S);
  void declaration(const clang::Decl *D);
  void variable(const clang::VarDecl *D);
  void checkStaticLocal(const clang::VarDecl *D);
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
  bool runsInOneThread(const clang::OMPExecutableDirective *D) const;
  void simdLoop(const clang::OMPExecutableDirective *D);
  void keepDirective(const clang::OMPExecutableDirective *D);
  void clause(const clang::OMPClause *C, std::string &Text, Values &Operands);

  // LowerConstructs.cpp
  class Privates;
  struct NestLevel;
  void associatedCode(const clang::OMPExecutableDirective *D);
  void inOneThread(const clang::OMPExecutableDirective *D);
  void copyFirstPrivates(const clang::OMPExecutableDirective *D, Privates &Own);
  void declarePrivates(const clang::OMPExecutableDirective *D, bool OfIteration,
                       Privates &Own);
  void countIterations(NestLevel &L);
  void emitMap(const clang::OMPLoopDirective *D, Variable *Index,
               const Expr *Count, llvm::function_ref<void()> Body);
  void mapOverCounters(const clang::OMPLoopDirective *D,
                       llvm::MutableArrayRef<NestLevel> Nest);
  void mapOverIterators(const clang::OMPLoopDirective *D,
                        const clang::Stmt *Loop);

  // LowerReductions.cpp
  struct Reduction {
    /// Null for one of OpenMP's own operators.
    const clang::OMPDeclareReductionDecl *Declared;
    /// Clang's variables for a thread's copy, and for the sides of `Combines`.
    const clang::VarDecl *Copy, *Into, *From;
    const clang::Expr *Combines;
    /// The author's object, and the variable that stands for it.
    const Expr *Original = nullptr, *Held = nullptr;
  };
  static bool overwrites(const clang::Stmt *Code, const clang::VarDecl *V);
  void startReductions(const clang::OMPExecutableDirective *D, Privates &Own);
  /// Declares a copy with the value that a thread starts with.
  const Expr *startingCopy(const Reduction &R);
  void combine(const Reduction &R, const Expr *Into, const Expr *From);
  void emitInParts(const Stmt &Map, llvm::ArrayRef<Reduction> Declared);
  void emitInEitherForm(Stmt Map);

  // LowerPlaces.cpp
  LValue lvalue(const clang::Expr *E);
  const Expr *place(const clang::Expr *E) { return lvalue(E).Place; }
  const Expr *address(const clang::Expr *E);
  const Expr *placeOf(const clang::ValueDecl *D, clang::SourceLocation Loc);
  const Expr *pointedTo(const Expr *Pointer, clang::QualType Pointee);
  LValue member(const Expr *Record, const clang::FieldDecl *F);
  const Expr *subobject(const Expr *Record, ModuleLowering::Slot At,
                        const Type *Ty);
  const Expr *inMemory(const Expr *Value);
  /// The same place, safe to name twice and after other statements.
  LValue stable(LValue L, bool Always = false);
  const Expr *load(LValue L);
  void store(LValue L, const Expr *Value);

  // LowerValues.cpp
  /// For a glvalue, what it holds. Of a void expression, null or a call.
  const Expr *value(const clang::Expr *E);
  const Expr *condition(const clang::Expr *E);
  void discard(const clang::Expr *E, bool EvenIfPure = false);
  /// Marks a pointer that must not be local.
  const Expr *requireOuter(const Expr *Pointer);
  /// Marks Value as outer if it goes to a T that is written with `__outer`.
  const Expr *asWritten(const Expr *Value, clang::QualType T);
  /// A value, or an address if E binds a reference.
  const Expr *operand(const clang::Expr *E);
  /// Lowers each in turn, so that none sees the effects of a later one.
  /// Calls stay inside the values, in no fixed order, unless `Strictly`.
  Values inOrder(size_t Count, bool Strictly,
                 llvm::function_ref<const Expr *(size_t)> Lower);
  Values inOrder(llvm::ArrayRef<const clang::Expr *> List,
                 bool Strictly = false);
  /// Value, held in a variable if the statements to come could change it.
  const Expr *holdBefore(const Expr *Value, Statements Later);
  /// Whether no other code can change which object a place names.
  bool isFixedPlace(const Expr *Place) const;

  const Expr *folded(const clang::Expr *E);
  const clang::Expr *unwrap(const clang::Expr *E);
  const Expr *cast(const clang::CastExpr *E);
  /// For a glvalue it gives the address, unless that is only `Read`.
  const Expr *conditional(const clang::AbstractConditionalOperator *E,
                          const Expr *Into = nullptr, bool Read = false);
  const Expr *statementExpression(const clang::StmtExpr *E,
                                  const Expr *Into = nullptr);

  // LowerOperators.cpp
  const Expr *negated(const Expr *Value);
  const Expr *unary(const clang::UnaryOperator *E);
  const Expr *binary(const clang::BinaryOperator *E);
  const Expr *logical(const clang::BinaryOperator *E);
  const Expr *arithmetic(clang::BinaryOperatorKind Kind, const Expr *Left,
                         const Expr *Right, clang::QualType Pointer);
  const Expr *threeWay(const clang::BinaryOperator *E);
  /// An assignment, increment or decrement. `Result`, if given, gets its value.
  LValue modify(const clang::Expr *E, const Expr **Result);
  static bool isModification(const clang::Expr *E);

  // LowerReals.cpp
  void startFloatRules();
  /// The options that hold at E. Narrows the function's rules to them.
  clang::FPOptions floatOptions(const clang::Expr *E);
  /// The literal for an operation on constant reals, if it may be computed now.
  const Expr *evaluated(const Expr *Value);
  /// The value of a call into <cmath> whose arguments are constants, or null.
  const Expr *constantMath(const clang::CallExpr *E);
  /// Removes the real constants whose uses have all been folded, since their
  /// type may be one that the target lacks.
  void dropFoldedReals();
  /// Holds an operand in variables, so that a product can still be fused.
  const Expr *heldOperand(const Expr *Value);
  /// The result of an operator, fused or folded as far as is allowed there.
  const Expr *contracted(const clang::Expr *Written, const Expr *Sum);
  /// A cast between numbers, or between them and pointers.
  const Expr *conversion(const clang::CastExpr *E);

  // LowerComplex.cpp
  /// A cast of which either side may be complex.
  const Expr *convert(const Expr *Value, const Type *To);
  const Expr *complexArithmetic(Op K, const Expr *Left, const Expr *Right);

  // LowerVectors.cpp
  /// Null unless E makes or converts a vector by an operator.
  const Expr *vectorValue(const clang::Expr *E);
  const Expr *vectorCast(const clang::CastExpr *E);
  const Expr *vectorArithmetic(const clang::BinaryOperator *E, const Expr *Left,
                               const Expr *Right);
  /// Null if it is none of the builtins for vectors that are known.
  const Expr *vectorBuiltin(const clang::CallExpr *E, llvm::StringRef Name);
  const Expr *vectorOf(const Type *Ty,
                       llvm::function_ref<const Expr *(unsigned)> Element);
  const Expr *elementOf(const Expr *Vector, const Expr *Index);
  /// Each is for one use, while those that are held may be repeated.
  Values elementsOf(const Expr *Vector);
  Values heldElements(const Expr *Vector);
  const Expr *loadVector(const Expr *Place);
  void storeVector(const Expr *Place, const Expr *Value);
  const Expr *reinterpreted(const Expr *Value, const Type *To);
  const Expr *bitsAs(const Expr *Number, const Type *To);
  const Expr *promoted(const Expr *Element);

  // LowerX86Builtins.cpp
  const Expr *x86Builtin(const clang::CallExpr *E, llvm::StringRef Name);
  /// For `_mm_getcsr() & mask` that asks only about subnormals, and else null.
  const Expr *flushingMode(const clang::BinaryOperator *E);
  /// Lowers S if it is assembly with no instruction, or with one that is known.
  bool assembly(const clang::Stmt *S);

  // LowerVariableArrays.cpp
  void evaluateSizes(clang::QualType T);
  const Expr *sizeFromHost(const clang::Expr *Length);
  /// The number of elements if T is an array of variable length, and else one.
  const Expr *extent(clang::QualType T);
  const Expr *sizeOf(const clang::UnaryExprOrTypeTraitExpr *E);

  // LowerInitialisers.cpp
  /// Whether E names D, or `this` if D is null.
  static bool mentions(const clang::Stmt *E, const clang::ValueDecl *D);
  bool needsPlace(const clang::Expr *E);
  const Expr *list(const clang::InitListExpr *E);
  const Expr *temporary(const clang::Expr *Init, llvm::StringRef Name,
                        Lifetime Until = Lifetime::FullExpression);
  /// What E initialises an object of this type with.
  const Expr *initialValue(const clang::Expr *E, const Type *Ty);
  void initialise(LValue L, const clang::Expr *E,
                  clang::QualType Declared = {});
  void initialiseInPlace(const Expr *Place, const clang::Expr *E);
  /// Leaves alone the padding at its end, where another object may lie.
  void assignObject(const Expr *Place, const Expr *Value,
                    const clang::CXXRecordDecl *Class);
  void initialiseList(const Expr *Place, const clang::Expr *E,
                      llvm::ArrayRef<const clang::Expr *> Parts,
                      const clang::Expr *Filler,
                      const clang::FieldDecl *InUnion);
  void construct(const Expr *Place, const clang::CXXConstructExpr *E);

  // LowerCalls.cpp
  const Expr *call(const clang::CallExpr *E, const Expr *Into = nullptr);
  /// As `call`, but does not destroy the arguments.
  const Expr *anyCall(const clang::CallExpr *E, const Expr *Into);
  const Type *resultOf(const clang::CallExpr *E);
  /// The address of what stands before `.` or `->`.
  const Expr *objectPointer(const clang::Expr *E);
  Values arguments(const clang::CallExpr *E,
                   llvm::ArrayRef<const clang::Expr *> List);
  /// Packs variadic arguments, and puts the result's address after the `First`
  /// arguments, of which `this` is the only one.
  void completeArguments(Values &Arguments, size_t First,
                         const clang::FunctionType *Signature,
                         const Expr *Into);
  const Expr *memberCall(const clang::CallExpr *E,
                         const clang::CXXMethodDecl *Method,
                         const clang::Expr *Object, const Expr *Into);
  const Expr *virtualCall(const clang::CallExpr *E,
                          const clang::CXXMethodDecl *Method, Values Arguments,
                          const Expr *Into);
  const Expr *pointerCall(const clang::CallExpr *E, const Expr *Into);
  const Expr *callFunction(const clang::FunctionDecl *Callee, Values Arguments,
                           const Type *Result, clang::SourceLocation Loc,
                           CallDetails Details = {});
  const Expr *callIndirectly(
      const Expr *Key, Values Arguments, const Type *Result,
      clang::SourceLocation Loc,
      llvm::function_ref<std::string(llvm::StringRef Spaces)> Family);

  // LowerVariadics.cpp
  const Expr *variadicArguments(Builder::Exprs Arguments);
  const Expr *variadicCursor(const clang::Expr *List);
  const Expr *nextVariadic(const clang::Expr *List, const Type *Ty);

  // LowerOutput.cpp
  std::optional<std::string> constantText(const clang::Expr *E);
  /// `FromList` says that a `va_list` follows the format.
  void print(const clang::CallExpr *E, llvm::StringRef Start,
             unsigned FormatIndex, bool FromList);
  /// Returns whether E prints to a standard stream, or exits.
  bool output(const clang::CallExpr *E, llvm::StringRef Name);

  // LowerStreams.cpp
  void insert(const Insertion &What, Message &Into);
  /// The callee, with the streams and the format that the call gives it.
  Duplicate boundBy(const clang::CallExpr *E, const Duplicate &Caller);
  const clang::VarDecl *returnedStream(const Duplicate &Bound);
  /// Null unless E surely is one. It stands in this function, or else in `In`.
  const clang::VarDecl *standardStream(const clang::Expr *E,
                                       const Duplicate *In = nullptr);
  /// Null unless E inserts into a standard stream, or binds its callee.
  const Expr *streamCall(const clang::CallExpr *E, const Expr *Into);

  // LowerThrows.cpp
  bool mentionsDraft(const clang::Stmt *S) const;
  bool canEvaluate(const clang::Expr *E) const;
  void follow(const clang::FunctionDecl *F,
              llvm::ArrayRef<const clang::Expr *> Arguments, Message &Into,
              llvm::function_ref<void()> Rest);
  void appendConstructed(const clang::CXXConstructExpr *E, Message &Into);
  bool appendResult(const clang::CallExpr *E, Message &Into);
  /// Adds the text of a string, an exception or a number.
  void appendText(const clang::Expr *Written, Message &Into);
  const clang::ValueDecl *extendDraft(const clang::Expr *E);
  void addToDrafts(const clang::Stmt *S);
  /// Lowers these statements if they only build an exception and throw it.
  bool lowerThrowingEnd(llvm::ArrayRef<const clang::Stmt *> Rest);
  DraftedException draftOf(const clang::Expr *Thrown);
  /// What has the host run these statements on a CPU. Nothing if it cannot.
  std::optional<Message> throwOnHost(llvm::ArrayRef<const clang::Stmt *> Code);
  /// Lowers the statements that build an exception and throw it. `Draft` emits
  /// those that a device runs. `Code` is empty if no thunk is to run them.
  void throwDraft(llvm::ArrayRef<const clang::Stmt *> Code,
                  llvm::function_ref<DraftedException()> Draft);
  void throwExpression(const clang::CXXThrowExpr *E);
  /// Throws a class of the standard library.
  void throwStandard(llvm::StringRef Class, Message Text = {});
  bool throwsInLibrary(const clang::CallExpr *E);

  // LowerAtomics.cpp
  bool checkAtomic(const clang::Expr *E, const Type *Ty);
  const Expr *bytesOf(const Expr *Count, clang::QualType Pointer);
  /// These two are for an object of C11's `_Atomic` types.
  const Expr *atomicValue(const clang::Expr *Object);
  const Expr *modifyAtomic(const clang::Expr *E, const clang::Expr *Object);
  /// Any other is like `omp critical`.
  bool isInstruction(const clang::OMPAtomicDirective *D);
  void atomicDirective(const clang::OMPAtomicDirective *D);
  const Expr *atomicBuiltin(const clang::AtomicExpr *E);
  const Expr *syncBuiltin(const clang::CallExpr *E, llvm::StringRef Name);
  /// Null if the callee has nothing to do with atomics.
  const Expr *atomicCall(const clang::CallExpr *E, llvm::StringRef Name);

  // LowerBuiltins.cpp
  /// Nothing if the callee is not one of those that the frontend knows.
  std::optional<const Expr *> builtin(const clang::CallExpr *E,
                                      llvm::StringRef Name);
  const Expr *libraryCall(llvm::StringRef Name, Values Arguments,
                          const Type *Result, clang::SourceLocation Loc);
  const Expr *classify(const clang::CallExpr *E, llvm::StringRef Name);
  const Expr *checkedArithmetic(const clang::CallExpr *E, Op K);
  bool copyWhole(const clang::CallExpr *E, llvm::StringRef Name);
  void fail(const llvm::Twine &Text);

  ModuleLowering &Unit;
  clang::ASTContext &Context;
  ScopeBuilder B;
  TypeTable &Types;
  Function &Target;
  Duplicate Lowered;
  Definition Parsed;
  const clang::FunctionDecl *Source;
  /// The statement being lowered.
  clang::SourceLocation Here;

  /// For a reference, the place of the pointer that it is lowered to.
  llvm::DenseMap<const clang::ValueDecl *, const Expr *> Places;
  llvm::DenseMap<const clang::Expr *, const Expr *> ArrayLengths;
  llvm::DenseMap<const clang::OpaqueValueExpr *, const Expr *> OpaqueValues;
  llvm::DenseMap<const void *, std::string> Labels;
  const Expr *This = nullptr;
  /// The object whose default member initialisers are running.
  const Expr *Initialising = nullptr;
  /// The object that the initialiser being lowered is for.
  const Expr *Constructed = nullptr;
  /// The base that a constructor is about to be called for.
  Stage BaseStage;
  /// While an array is copied element by element, the current index.
  const Expr *CopiedIndex = nullptr;
  /// Where a result that is passed in memory goes.
  const Expr *ResultObject = nullptr;
  const clang::Expr *Discarded = nullptr;
  /// The initialiser being lowered may read the parts that it has set so far.
  bool ReadsItself = false;
  llvm::DenseMap<const clang::ValueDecl *, Message> Drafts;
  /// The callees that are being read for their text, and for their stream.
  llvm::DenseSet<const clang::FunctionDecl *> Followed, Examined;
  Block Refusals;
  /// How many of them hold for the host too.
  size_t FirmRefusals = 0;
  const clang::Stmt *Tried = nullptr;
  unsigned Depth = 0;
  /// Of the OpenMP construct that the statement lies in.
  enum class TeamSize : uint8_t { Unknown, One, Any } Team = TeamSize::Unknown;
  /// Those of the constructs around the statement.
  std::vector<Reduction> Reductions;
  bool InMap = false, InOffer = false;

  /// For overloads by space.
  struct Probe {
    const clang::Expr *Call;
    Site Where;
    const Expr *Constructed, *Initialising;
  };
  std::vector<Probe> Probes;
  Values Numbered;
  llvm::DenseMap<std::pair<clang::SourceLocation, const clang::Decl *>,
                 unsigned>
      SiteCounts;
  llvm::DenseMap<const clang::Expr *, const clang::Expr *> Chosen, Written;
  llvm::DenseSet<const clang::Expr *> Called;
  llvm::DenseSet<std::pair<clang::SourceLocation, clang::SourceLocation>> Typed;
  bool OnHost = false;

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
