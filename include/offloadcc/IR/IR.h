// The IR: structured code at the level of C. Nodes.def lists its nodes.

#ifndef OFFLOADCC_IR_IR_H
#define OFFLOADCC_IR_IR_H

#include "offloadcc/IR/FloatRules.h"
#include "offloadcc/IR/Intrinsics.h"
#include "offloadcc/IR/Location.h"
#include "offloadcc/IR/Math.h"
#include "offloadcc/IR/Type.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include <deque>
#include <optional>

namespace offloadcc {

struct Expr;
struct Function;

struct Variable {
  std::string Name;
  const Type *Ty = nullptr;
  Location Loc;
  bool Restrict = false;
  bool Volatile = false;
  bool ReadOnly = false; ///< A parameter that points to const.
  bool Shared = false;   ///< One for each group of GPU threads.
  uint64_t Align = 0;    ///< If not zero, more than its type asks for.

  /// For an entry's parameter: which of the host's addresses it comes from.
  unsigned Argument = 0;
  /// It is that address itself, and not the value found there.
  bool ByAddress = false;
  /// The host never reads what it points to.
  bool Unobserved = false;
  /// It points to the variables that launches share, and the glue supplies it.
  bool Frame = false;
  /// It is an iterator of a standard algorithm, which with these keeps between
  /// the first and the last.
  bool InRange = false;
  /// Of a parameter of host code: it assigns a fixed object through it.
  bool Updated = false;
  /// The bytes that it may reach, or zero for its whole allocation.
  uint64_t Extent = 0;
};

/// An object of static storage, or what only has an address: a function or a
/// virtual table.
struct Global {
  std::string Name;
  const Type *Ty = nullptr;
  Location Loc;
  std::string Symbol;         ///< What the linker calls the host's object.
  const Expr *Init = nullptr; ///< Null if only the host can define it.
  bool Weak = false;          ///< The program need not have it.
  bool Constant = false;      ///< Device code holds a copy of its own.
  bool ReadOnly = false; ///< It was `Constant`, but needs the host's address.
  bool Hidden = false;   ///< The compiler has made up its symbol.
  /// Of a static local: the host's function that computes its value once.
  std::string Initialiser;

  bool isFunction() const { return Ty->isArray() && Ty->Element->isVoid(); }
};

enum class Op : uint8_t {
#define EXPR(Kind, Name, Operands, Traits) Kind,
#include "offloadcc/IR/Nodes.def"
};

/// What Nodes.def says of a kind of expression or statement.
struct NodeInfo {
  enum Trait : uint16_t {
    Literal = 1 << 0,
    Updates = 1 << 1, ///< C has an assignment for it, such as `+=`.
    Compares = 1 << 2,
    Orders = 1 << 3,        ///< It compares, but not for equality.
    ShortCircuits = 1 << 4, ///< Only its first operand is sure to be evaluated.
    Invokes = 1 << 5,       ///< It needs a function, or support code.
    Declares = 1 << 6,
    Jumps = 1 << 7,
    Transfers = 1 << 8,
    OnHost = 1 << 9, ///< Only a host function may hold it.
    Clause = 1 << 10,
  };
  llvm::StringRef Name;
  int MinOperands, MaxOperands;
  unsigned Bodies, Traits;
};

inline bool hasTrait(Op K, NodeInfo::Trait T);

/// How a reduction or an atomic update combines two values.
struct Combining {
  enum Operator : uint8_t {
    None,
#define COMBINER(Id, Word, Spelling, Part, InClause) Id,
#include "offloadcc/IR/Combiners.def"
  };
  Operator By = None;
  /// Of a minimum or maximum: an old value of NaN stays.
  bool KeepsNaN = false;
  /// Of a minimum or maximum: a new value of NaN replaces the old one.
  bool TakesNaN = false;
  /// Of an atomic update in a map: it may wait until its thread leaves the
  /// map, and gives no old value.
  bool Deferred = false;

  /// The part that an operator has in a selection.
  enum class Part : uint8_t { None, Starts, Continues };
  Part part() const {
    static constexpr Part All[] = {
        Part::None,
#define COMBINER(Id, Word, Spelling, Has, InClause) Part::Has,
#include "offloadcc/IR/Combiners.def"
    };
    return All[By];
  }
  bool startsSelection() const { return part() == Part::Starts; }
  bool continuesSelection() const { return part() == Part::Continues; }
  bool selects() const { return part() != Part::None; }
  bool operator==(const Combining &) const = default;
};
using Combiner = Combining::Operator;

inline llvm::StringRef wordOf(Combiner By) {
  static constexpr llvm::StringLiteral All[] = {
      "",
#define COMBINER(Id, Word, Spelling, Part, InClause) Word,
#include "offloadcc/IR/Combiners.def"
  };
  return All[By];
}

/// What is known of the indirect calls of one name, besides their callees.
struct CallFamily {
  /// The end of the name that this file's overloads have added. Other files
  /// know the family without it.
  std::string Suffix;
  /// If the calls ask about an object's dynamic class: its static class.
  std::string Class;
  /// A choice of overloads rests on the callees that this file has.
  bool Settled = false;
};

/// Expressions never change, and may be shared within one function.
struct Expr {
  Op K = Op::Zero;
  bool Volatile = false;                  ///< Of a Deref.
  Intrinsic Is = Intrinsic::None;         ///< Of a Native or a NativeValue.
  MathFunction Math = MathFunction::None; ///< Of a Math.
  Combining Combines = {Combiner::Add};   ///< Of an AtomicAdd.
  const Type *Ty = nullptr;
  llvm::SmallVector<const Expr *, 2> Operands;
  Variable *Var = nullptr;
  Global *Object = nullptr;
  Function *Callee = nullptr;
  const CallFamily *Family = nullptr; ///< Of every CallIndirect.
  uint64_t Member = 0;
  llvm::APInt Bits;     ///< Of an Int or a Float.
  llvm::StringRef Name; ///< Of a Text, or of what a target supplies.
  Location Loc;         ///< Of the kinds that call.

  const Expr *operand(unsigned I) const { return Operands[I]; }
  bool isComparison() const { return hasTrait(K, NodeInfo::Compares); }
  bool isShortCircuit() const { return hasTrait(K, NodeInfo::ShortCircuits); }
  bool isCall() const { return K == Op::Call || K == Op::CallIndirect; }
  bool isLiteral() const { return hasTrait(K, NodeInfo::Literal); }
  bool isPlace() const;
  /// Sets `Name`, and what the tables of intrinsics and of math say of it.
  void setName(llvm::StringRef Saved);
  bool has(IntrinsicInfo::Trait T) const { return infoOf(Is).Traits & T; }
  /// Whether it is native, and does more than an operator: it may use the
  /// program's memory, or depend on its thread.
  bool isOpaque() const;
  /// What is left of a place when its fields and indices are taken off.
  const Expr *root() const;
  std::optional<int64_t> asInt() const;
  llvm::APFloat asFloat() const;
};
const llvm::fltSemantics &semanticsOf(const Type *Float);

/// What has been decided of a map.
enum class Verdict : uint8_t {
  None,
  Parallel, ///< Its iterations share nothing but what its clauses name.
  InOrder,
};

struct Stmt;
using Block = std::vector<Stmt>;

struct Stmt {
  enum Kind : uint8_t {
#define STMT(Kind, Name, MinOperands, MaxOperands, Bodies, Traits) Kind,
#include "offloadcc/IR/Nodes.def"
  };
  Kind K = Scope;
  /// Of a loop: it may run in lanes. Of a scope: it ends in such a loop, and
  /// what stands before that is the form for lanes.
  bool Simd = false;
  /// Of a map or such a loop: its author vouches for that, so nothing is
  /// tested.
  bool Vouched = false;
  /// Of such a loop: it was the compiler that thought so. Lanes must then leave
  /// all results as they are, and no message speaks of it if they cannot.
  /// Of a map with no verdict: it was not written as a map, so it is no fault
  /// if it fails its checks, and no watch may stop it.
  bool Offered = false;
  /// Of an `if` on `true`: its branches are two forms of one loop.
  bool Either = false;
  /// Of a map: a remark has said already why it gets no lanes.
  bool Explained = false;
  /// Of a loop: it was written as a map.
  bool Mapped = false;
  /// The compiler has added it to test or repair a map, so no remark names it.
  bool Helps = false;
  /// Of a directive: only one thread at a time runs its body.
  bool Exclusive = false;
  /// Between the vectoriser's two steps: not all lanes agree on this branch or
  /// jump, or this assignment must keep what inactive lanes hold.
  bool Masked = false;
  /// Of a transfer; see Transfers.h.
  bool Follows = false, FollowsWritten = false, Overwritten = false;
  /// Of a launch: its kernel indexes its threads itself, and takes no count.
  bool IndexesThreads = false;
  Verdict Runs = Verdict::None; ///< Of a map or a `Simd` loop.
  Combining Reduces;            ///< Of a Reduce.
  Location Loc;
  Variable *Var = nullptr;
  Function *Callee = nullptr;
  llvm::SmallVector<const Expr *, 2> Operands;
  std::vector<Block> Bodies;
  std::string Text;
  /// Why a map runs in order. Empty if only because its target does.
  llvm::StringRef Why;

  const Expr *operand(unsigned I) const { return Operands[I]; }
  bool has(NodeInfo::Trait T) const;
  bool isJump() const { return has(NodeInfo::Jumps); }
  /// The place that it writes, if it is an assignment or a clause that does.
  const Expr *target() const {
    return K == Assign || K == Reduce || K == LastValue ? operand(0) : nullptr;
  }
};

inline const NodeInfo &infoOf(Op K) {
  using enum NodeInfo::Trait;
  static constexpr NodeInfo All[] = {
#define EXPR(Kind, Name, Operands, Traits)                                     \
  {Name, Operands < 0 ? 0 : Operands, Operands, 0, Traits},
#include "offloadcc/IR/Nodes.def"
  };
  return All[llvm::to_underlying(K)];
}

inline const NodeInfo &infoOf(Stmt::Kind K) {
  using enum NodeInfo::Trait;
  static constexpr NodeInfo All[] = {
#define STMT(Kind, Name, Min, Max, Bodies, Traits)                             \
  {Name, Min, Max, Bodies, Traits},
#include "offloadcc/IR/Nodes.def"
  };
  return All[K];
}

inline bool hasTrait(Op K, NodeInfo::Trait T) { return infoOf(K).Traits & T; }
inline bool Stmt::has(NodeInfo::Trait T) const { return infoOf(K).Traits & T; }

/// How a CPU runs a function that has no IR, in the host's own code.
struct HostCode {
  /// The thunk. It takes the addresses of the result and of each parameter.
  std::string Symbol;
  /// Why iterations of a map may not call it at the same time. Empty if it
  /// keeps to what its arguments reach.
  std::string Hazard;
  /// The hazard is certain, so the author cannot vouch for it.
  bool Shares = false;
  bool ReadsGlobals = false;
  /// It uses state of its thread, which the lanes of a group would share.
  bool OfThread = false;
  /// It ends the run.
  bool Stops = false;

  explicit operator bool() const { return !Symbol.empty(); }
};

struct Function {
  enum Kind : uint8_t {
    Helper,
    Entry,  ///< A GPUKERN or a block, as the user wrote it.
    Kernel, ///< What a GPU launches.
    Host,   ///< An entry's control flow, which the glue runs.
  };
  Kind Role = Helper;
  std::string Name;
  /// How messages and comments name it, as in "bump(int &)".
  std::string Description;
  /// What sets a duplicate apart, as in " with counter: local".
  std::string Variant;
  Location Loc;
  /// Of an entry: the glue's function, which the host calls. Of a kernel or a
  /// host function: the name that it must have in generated source. Of a
  /// helper: what other files call it, if they can.
  std::string Symbol;
  /// It has the name and parameters by which the user's code knows it.
  bool Exported = false;
  /// Of an entry: it was written as a block.
  bool IsBlock = false;
  /// Of an entry: the host has code of its own for it, which runs if a target
  /// declines.
  bool Optional = false;
  bool AlwaysInline = false;
  bool NeverInline = false;
  /// Vector code calls it for one lane after the other.
  bool Lanewise = false;
  /// The C compiler is to optimise it by itself, and then inline it.
  bool InlinedLate = false;
  /// It comes from a system header, so messages speak of its caller.
  bool InLibrary = false;
  /// Its body is in another file. Until it is linked, it holds a refusal.
  bool External = false;
  /// If set, a CPU runs this in place of the refusal in its body.
  HostCode OnHost;
  /// As it was written. Passes move code between functions, so a target reads
  /// these before it runs any.
  FloatRules Floats;
  /// OpenMP's directives in it are lowered for a team of one thread. It has a
  /// `critical`, or one that would share its work with the caller's team.
  bool HasCritical = false, HasOrphan = false;
  /// It reaches memory through a type that may alias any other.
  bool AliasesAnyType = false;
  /// It is the device library's product of complex numbers.
  bool MultipliesComplex = false;
  /// It counts the owners of its first argument atomically, as a `shared_ptr`
  /// does. Dropping one does nothing more, unless that was the last.
  bool AddsOwner = false, DropsOwner = false;
  /// If it is another of that library's complex functions: the host's function,
  /// which rounds otherwise.
  std::string Approximates;
  const Type *Result = nullptr;
  std::vector<Variable *> Parameters;
  Block Body;
  /// Of an entry: the names of all that its indirect calls may lead to, if the
  /// author has listed them.
  std::optional<std::vector<std::string>> Domain;
};

/// A function that an indirect call may lead to.
struct IndirectCallee {
  Function *Code = nullptr;
  /// What the first operand of the call is when it leads here.
  const Expr *Key = nullptr;
  /// Only the calls of this name lead here.
  std::string Family;
  /// What a domain calls it.
  std::string Name;
  /// How many bytes further on than the first argument its `this` lies.
  int64_t Adjustment = 0;
};

class Module {
public:
  Module() = default;
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;

  Variable *addVariable(Variable V) { return &Variables.emplace_back(V); }
  Global *addGlobal(Global G) { return &Globals.emplace_back(G); }
  const Expr *addExpr(Expr E) { return &Exprs.emplace_back(std::move(E)); }
  /// All that were ever added: none is freed before the module is.
  size_t exprCount() const { return Exprs.size(); }
  Function *addFunction(Function F) {
    return &Functions.emplace_back(std::move(F));
  }
  const CallFamily *addFamily(CallFamily F) {
    return &Families.emplace_back(std::move(F));
  }
  llvm::StringRef save(llvm::StringRef Text) {
    return Strings.insert(Text).first->getKey();
  }

  TypeTable Types;
  /// A module consists of its roots and whatever they reach.
  std::vector<Function *> Roots;
  std::vector<IndirectCallee> Callees;

  /// Signed arithmetic wraps around, as under -fwrapv.
  bool Wraps = false;
  /// It was written in C++.
  bool Cxx = false;

private:
  std::deque<Variable> Variables;
  std::deque<Global> Globals;
  std::deque<Expr> Exprs;
  std::deque<Function> Functions;
  std::deque<CallFamily> Families;
  llvm::StringSet<> Strings;
};

} // namespace offloadcc

#endif
