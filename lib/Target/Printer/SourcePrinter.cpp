#include "Contents.h"
#include "StmtPrinter.h"
#include "offloadcc/Analysis/CallGraph.h"
#include "offloadcc/Target/Target.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

/// Text that cannot end the comment that it stands in.
static std::string commentText(StringRef Text) {
  std::string Result;
  for (char C : Text) {
    if (C == '/' && StringRef(Result).ends_with("*"))
      Result += ' ';
    Result += isPrint(C) && C != '\\' ? C : '?';
  }
  return Result;
}

class SourcePrinter::Impl {
public:
  explicit Impl(const Dialect &Given)
      : D(Given), Scope(D), Types(D, Scope), Exprs(D, Types) {}

  void use(Module &M) {
    Types.Types = &M.Types;
    Exprs.Wraps = M.Wraps;
  }

  void print(ArrayRef<Function *> Roots, DefinesGlobal Defines) {
    // A launch names its kernel, which is in another file.
    std::vector<Function *> Functions;
    FunctionSet Seen;
    auto Visit = [&](auto &Self, Function *F) -> void {
      if (!Seen.insert(F).second)
        return;
      forEachExpr(F->Body, [&](const Expr *E) {
        if (E->Callee)
          Self(Self, E->Callee);
      });
      Functions.push_back(F);
    };
    for (Function *Root : Roots)
      Visit(Visit, Root);

    // Names that others rely on are given out first.
    SetVector<Global *> Globals = reachableGlobals(Functions);
    for (const Global *G : Globals)
      if (!G->Constant)
        Scope.reserve(G->Symbol);
    for (const Function *F : Functions)
      if (F->Role == Function::Kernel) {
        bool Keeps = D.Prototypes || Scope.legal(F->Name) == F->Name;
        std::string Name = !F->Exported ? F->Symbol
                           : Keeps      ? F->Name
                                        : Scope.legal(F->Name);
        if (D.IsTakenSymbol && D.IsTakenSymbol(Name))
          Name = "my_" + Name;
        Scope.reserve(Exprs.Spellings[F] = Name);
      }
    for (const Function *F : Functions) {
      if (F->Role != Function::Kernel)
        Exprs.Spellings[F] = Scope.global(F->Name);
      forEachType(*F, [&](const Type *T) { Types.prepare(T); });
    }
    for (const Global *G : Globals)
      global(*G, Defines);
    for (const Function *F : recursiveFunctions(Roots))
      if (Seen.contains(F))
        function(*F, /*WithBody=*/false);
    for (const Function *F : Functions)
      function(*F, /*WithBody=*/true);
  }

  void global(const Global &G, DefinesGlobal Defines) {
    if (Exprs.Spellings.contains(&G))
      return;
    Types.prepare(G.Ty);
    if (G.Constant) {
      std::string Name = Exprs.Spellings[&G] = Scope.global(G.Name);
      prepareTypes(G.Init);
      StringRef Place =
          D.PlaceConstant ? D.PlaceConstant(G) : D.ConstantVariable;
      Out += Types.aligned(Place.str() + Types.declare(G.Ty, Name), G.Ty) +
             " = " + Exprs.initialiser(G.Init) + ";\n";
      return;
    }
    // Another module may have declared it, with types of its own.
    Scope.reserve(G.Symbol);
    std::string Name = Exprs.Spellings[&G] = Scope.global(G.Name);
    std::string Declaration = Types.declare(G.Ty, Name);
    Out += "extern " + Declaration + " __asm__(" + quoted(G.Symbol) + ")" +
           (G.Hidden ? " __attribute__((visibility(\"hidden\")))" : "") +
           (G.Weak ? " __attribute__((weak))" : "") + ";\n";
    if (G.Init)
      forEachExpr(G.Init, [&](const Expr *E) {
        if (E->Object)
          global(*E->Object, Defines);
      });
    if ((!G.Init && !(G.Hidden && G.isFunction())) || !Defines(G) ||
        !Defined.insert(G.Symbol).second)
      return;
    // A function that the host does not have still needs an address of its own.
    if (G.Init)
      prepareTypes(G.Init);
    Out += "__attribute__((weak)) " + Types.aligned(Declaration, G.Ty) + " = " +
           (G.Init ? Exprs.initialiser(G.Init) : "{0}") + ";\n";
  }

  std::string finish(const TargetOptions &Options) {
    std::string Head;
    for (StringRef Header : Types.Support)
      Head += supportCode(Options, Header);
    Head += Types.definitions();
    for (const auto &[Name, Prototype] : Exprs.Prototypes)
      Head += Prototype + ";\n";
    return Head + Out + "\n";
  }

private:
  void prepareTypes(const Expr *E) {
    forEachExpr(E, [&](const Expr *Node) { Types.prepare(Node->Ty); });
  }

  void function(const Function &F, bool WithBody) {
    size_t Mark = Scope.enterScope();
    StmtPrinter Body(D, Scope, Types, Exprs, F, Out);
    SmallVector<std::string> Parameters;
    for (const Variable *P : F.Parameters)
      Parameters.push_back(Body.declaration(*P));
    std::string List = Parameters.empty() ? "void" : join(Parameters, ", ");
    if (List.size() > 60 && !D.SourceLines)
      List = "\n    " + join(Parameters, ",\n    ");
    Out += "\n";
    if (WithBody && !F.Description.empty())
      Out += "/* " + commentText(F.Description + F.Variant) + " */\n";
    Body.markLine();
    bool Shares = any_of(F.Parameters, [](const Variable *P) {
      return P->Ty->isPointerTo(Space::Shared);
    });
    Out += F.Role == Function::Kernel
               ? (F.Exported ? D.ExportedKernel : D.Kernel)
           : Shares && !D.SharingFunction.empty() ? D.SharingFunction
           : F.NeverInline  ? "static __attribute__((noinline)) "
           : F.InlinedLate  ? "static OFFLOADCC_INLINED_LATE "
           : F.AlwaysInline ? D.InlinedFunction
                            : D.Function;
    Out += Types.declare(F.Result, Exprs.Spellings.at(&F) + "(" + List + ")");
    Out += WithBody ? " " : ";";
    if (WithBody)
      Body.braced(F.Body);
    Out += "\n";
    Scope.leaveScope(Mark);
  }

  Dialect D;
  Names Scope;
  TypePrinter Types;
  ExprPrinter Exprs;
  StringSet<> Defined;
  std::string Out;
};

SourcePrinter::SourcePrinter(const Dialect &D)
    : Self(std::make_unique<Impl>(D)) {}
SourcePrinter::~SourcePrinter() = default;

void SourcePrinter::print(Module &M, ArrayRef<Function *> Roots,
                          DefinesGlobal Defines) {
  Self->use(M);
  Self->print(Roots, Defines);
}

void SourcePrinter::print(Module &M, const Global &G, DefinesGlobal Defines) {
  Self->use(M);
  Self->global(G, Defines);
}

std::string SourcePrinter::finish(const TargetOptions &Options) {
  return Self->finish(Options);
}

} // namespace offloadcc
