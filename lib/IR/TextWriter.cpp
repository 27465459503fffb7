#include "offloadcc/IR/Reachable.h"
#include "offloadcc/IR/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Tells things of one name apart by a suffix, as in `x`, `x.1`, `x.2`.
class UniqueNames {
public:
  std::string operator()(const void *Thing, StringRef Name) {
    std::string &Found = Names[Thing];
    if (Found.empty()) {
      unsigned Earlier = Counts[Name]++;
      Found = Earlier ? (Name + "." + Twine(Earlier)).str() : Name.str();
    }
    return Found;
  }

private:
  DenseMap<const void *, std::string> Names;
  StringMap<unsigned> Counts;
};

class Writer {
public:
  explicit Writer(const Module &M) : M(M), Out(Text) {}

  void write(raw_ostream &File) {
    std::vector<Function *> Functions = allFunctions(M);
    SetVector<Global *> Globals = reachableGlobals(Functions);
    for (const IndirectCallee &Callee : M.Callees)
      forEachExpr(Callee.Key, [&](const Expr *E) {
        if (E->Object)
          Globals.insert(E->Object);
      });
    for (Global *G : Globals)
      global(*G);
    for (Function *F : Functions)
      function(*F);
    for (const IndirectCallee &Callee : M.Callees)
      callee(Callee);
    Out << "(roots";
    for (Function *F : M.Roots)
      Out << " @" << FunctionNames(F, F->Name);
    Out << ")\n";

    // Only now are the records known, but they stand first.
    std::string Rest = std::exchange(Text, "");
    for (size_t I = 0; I < Records.size(); ++I)
      record(*Records[I]);
    File << "(offloadcc-ir " << IRVersion << (M.Wraps ? " :wraps" : "")
         << (M.Cxx ? " :c++" : "") << ")\n"
         << Text << Rest;
  }

private:
  void string(StringRef S) {
    Out << " \"";
    printEscapedString(S, Out);
    Out << '"';
  }

  void flag(bool Set, StringRef Name) {
    if (Set)
      Out << " :" << Name;
  }

  void attribute(StringRef Name, StringRef Value) {
    if (Value.empty())
      return;
    Out << " :" << Name << "=";
    string(Value);
  }

  void attribute(StringRef Name, uint64_t Value) {
    if (Value != 0)
      Out << " :" << Name << "= " << Value;
  }

  /// The file's name is left out where it is that of the last function.
  void location(Location Loc) {
    if (!Loc)
      return;
    if (Loc.File != CurrentFile)
      attribute("file", Loc.File);
    Out << " :at= " << Loc.Line << ':' << Loc.Column;
  }

  void type(const Type *T) {
    Out << ' ';
    if (T->Lanes.K != Shape::Unknown) {
      Out << '(' << shapeName(T->Lanes.K);
      if (T->Lanes.K == Shape::Linear)
        Out << ' ' << T->Lanes.Stride;
      Out << ' ';
    }
    unshapedType(T);
    if (T->Lanes.K != Shape::Unknown)
      Out << ')';
  }

  void unshapedType(const Type *T) {
    if (T->Element) {
      Out << (T->isPointer() ? "(ptr" : T->isArray() ? "(array" : "(vector");
      if (!T->isPointer())
        Out << ' ' << T->Count;
      else if (T->In != Space::Unknown)
        Out << ' ' << spaceName(T->In);
      type(T->Element);
      Out << ')';
    } else if (T->isRecord() && T != T->Plain) {
      Out << "(variant";
      type(T->Plain);
      for (const Field &F : T->Fields)
        type(F.Ty);
      Out << ')';
    } else if (T->isRecord()) {
      Records.insert(T);
      Out << '$' << RecordNames(T, T->Name);
    } else {
      Out << shortName(T);
    }
  }

  void record(const Type &T) {
    Out << "(record $" << RecordNames(&T, T.Name) << ' ' << T.Size << ' '
        << T.Align;
#define RECORD_FLAG(Member, Word) flag(T.Member, Word);
#include "offloadcc/IR/Flags.def"
    for (const Field &F : T.Fields) {
      Out << "\n  (" << F.Name << ' ' << F.Offset;
      type(F.Ty);
#define FIELD_FLAG(Member, Word) flag(F.Member, Word);
#include "offloadcc/IR/Flags.def"
      Out << ')';
    }
    Out << ")\n";
  }

  void combining(const Combining &How) {
    attribute("by", wordOf(How.By));
#define COMBINING_FLAG(Member, Word) flag(How.Member, Word);
#include "offloadcc/IR/Flags.def"
  }

  void expr(const Expr *E) {
    if (E->Var) {
      Out << " %" << VariableNames(E->Var, E->Var->Name);
      return;
    }
    Out << " (" << infoOf(E->K).Name;
    type(E->Ty);
    if (E->K == Op::Int)
      Out << ' ' << toString(E->Bits, 10, E->Ty->Signed);
    else if (E->K == Op::Float)
      number(E);
    else if (E->Object)
      Out << " &" << GlobalNames(E->Object, E->Object->Name);
    else if (E->Callee)
      Out << " @" << FunctionNames(E->Callee, E->Callee->Name);
    else if (!E->Name.empty())
      string(E->Name);
    if (E->Family) {
      attribute("suffix", E->Family->Suffix);
      attribute("class", E->Family->Class);
      flag(E->Family->Settled, "settled");
    }
    attribute("member", E->Member);
    flag(E->Volatile, "volatile");
    if (E->Combines != Combining{Combiner::Add})
      combining(E->Combines);
    for (const Expr *Operand : E->Operands)
      expr(Operand);
    location(E->Loc);
    Out << ')';
  }

  void number(const Expr *E) {
    SmallString<32> Digits;
    if (E->asFloat().isFinite())
      E->asFloat().toString(Digits);
    else
      Digits = "#" + toString(E->Bits, 16, false);
    Out << ' ' << Digits;
  }

  void variable(const Variable &V, Location Implied) {
    Out << "(%" << VariableNames(&V, V.Name);
    type(V.Ty);
#define VARIABLE_FLAG(Member, Word) flag(V.Member, Word);
#include "offloadcc/IR/Flags.def"
    attribute("align", V.Align);
    attribute("argument", V.Argument);
    attribute("extent", V.Extent);
    if (V.Loc.Line != Implied.Line || V.Loc.Column != Implied.Column)
      location(V.Loc);
    Out << ')';
  }

  void block(const Block &Body, unsigned Depth) {
    Out << " {";
    for (const Stmt &S : Body) {
      (Out << '\n').indent(2 * Depth) << '(' << infoOf(S.K).Name;
      if (S.Var) {
        Out << ' ';
        variable(*S.Var, S.Loc);
      }
      if (S.Callee)
        Out << " @" << FunctionNames(S.Callee, S.Callee->Name);
      if (!S.Text.empty())
        string(S.Text);
      for (const Expr *Operand : S.Operands)
        expr(Operand);
      flag(S.Runs == Verdict::Parallel, "parallel");
      flag(S.Runs == Verdict::InOrder, "in-order");
      attribute("why", S.Why);
      combining(S.Reduces);
#define STMT_FLAG(Member, Word) flag(S.Member, Word);
#include "offloadcc/IR/Flags.def"
      location(S.Loc);
      for (const Block &Inner : S.Bodies)
        block(Inner, Depth + 1);
      Out << ')';
    }
    Out << '}';
  }

  void global(const Global &G) {
    Out << "(global &" << GlobalNames(&G, G.Name);
    type(G.Ty);

    if (G.Init)
      expr(G.Init);
    attribute("symbol", G.Symbol);
    attribute("initialiser", G.Initialiser);
#define GLOBAL_FLAG(Member, Word) flag(G.Member, Word);
#include "offloadcc/IR/Flags.def"
    location(G.Loc);
    Out << ")\n";
  }

  void callee(const IndirectCallee &Callee) {
    Out << "(callee @" << FunctionNames(Callee.Code, Callee.Code->Name);
    expr(Callee.Key);
    attribute("family", Callee.Family);
    attribute("name", Callee.Name);
    if (Callee.Adjustment != 0)
      Out << " :adjustment= " << Callee.Adjustment;

    Out << ")\n";
  }

  void function(const Function &F) {
    static constexpr StringLiteral Roles[] = {"function", "entry", "kernel",
                                              "host"};
    VariableNames = {};
    CurrentFile = "";
    Out << '(' << Roles[F.Role] << " @" << FunctionNames(&F, F.Name);
    type(F.Result);
    attribute("description", F.Description);
    attribute("variant", F.Variant);
    attribute("symbol", F.Symbol);
    attribute("thunk", F.OnHost.Symbol);
    attribute("hazard", F.OnHost.Hazard);
    attribute("approximates", F.Approximates);
#define FUNCTION_FLAG(Member, Word) flag(F.Member, Word);
#include "offloadcc/IR/Flags.def"
    if (F.Domain) {
      Out << " :domain=";
      string(join(*F.Domain, " "));
    }
    location(F.Loc);
    CurrentFile = F.Loc.File;
    for (const Variable *P : F.Parameters) {
      Out << "\n    ";
      variable(*P, F.Loc);
    }
    block(F.Body, 1);
    Out << ")\n";
  }

  const Module &M;
  std::string Text;
  raw_string_ostream Out;
  StringRef CurrentFile;
  SetVector<const Type *> Records;
  UniqueNames RecordNames, GlobalNames, FunctionNames, VariableNames;
};

} // namespace

std::string writeModule(const Module &M) {
  std::string Text;
  raw_string_ostream Out(Text);
  Writer(M).write(Out);
  return Text;
}

} // namespace offloadcc
