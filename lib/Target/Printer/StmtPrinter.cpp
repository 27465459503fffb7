#include "StmtPrinter.h"
#include "offloadcc/IR/PrintFormat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

void StmtPrinter::markLine() {
  if (D.SourceLines)
    Out += formatv("#line {0} {1}\n", std::max(At.Line, 1U),
                   quoted(At ? At.File : "<generated>"));
}

void StmtPrinter::indent() {
  markLine();
  Out.append(size_t{2} * std::min(Depth, 40U), ' ');
}

void StmtPrinter::line(const Twine &Text) {
  indent();
  Out += Text.str() + "\n";
}

std::string StmtPrinter::label(StringRef Name) {
  std::string &Label = Labels[Name];
  if (Label.empty())
    Label = LabelNames.global(Name);
  return Label;
}

std::string StmtPrinter::declaration(const Variable &V) {
  std::string Name = Exprs.Spellings[&V] = Scope.local(V.Name);
  bool IsPointer = V.Ty->isPointer() && !V.Ty->isAddress();
  if (V.Restrict && IsPointer)
    Name = D.Restrict.str() + " " + Name;
  if (V.Volatile)
    Name = "volatile " + Name;
  bool Const = V.ReadOnly && IsPointer &&
               (V.Ty->In != Space::Constant || D.Constant.empty());
  return (V.Shared ? D.SharedVariable.str() : "") +
         Types.declare(V.Ty, Name, Const ? "const " : "");
}

/// A declaration, an assignment or a call, without its semicolon.
std::string StmtPrinter::simple(const Stmt &S) {
  if (S.K == Stmt::Assign)
    return Exprs.assignment(S.operand(0), S.operand(1));
  if (S.K == Stmt::Evaluate)
    return Exprs.value(S.operand(0));
  std::string Text =
      Types.aligned(declaration(*S.Var), S.Var->Ty, S.Var->Align);
  if (S.K == Stmt::DeclareArray)
    return Text.insert(Text.find("[]") + 1, Exprs.value(S.operand(0)));
  return S.Operands.empty() ? Text
                            : Text + " = " + Exprs.initialiser(S.operand(0));
}

/// Whether the step of a loop can stand in the head of a `for`. This is about
/// syntax alone: the loop need have no index and no bound.
static bool stepFitsInHead(const Stmt &Loop) {
  const Block &Step = Loop.Bodies[1];
  return !Step.empty() && all_of(Step, [](const Stmt &S) {
    return S.K == Stmt::Assign || S.K == Stmt::Evaluate;
  });
}

/// Whether these two statements can be written `for (Init; ...)`.
static bool isInitAndLoop(Statements Pair) {
  return Pair.size() == 2 &&
         (Pair[0].K == Stmt::Declare || Pair[0].K == Stmt::Assign) &&
         Pair[1].K == Stmt::Loop && stepFitsInHead(Pair[1]);
}

void StmtPrinter::statements(Statements Body) {
  size_t Mark = Scope.enterScope();
  SaveAndRestore Deeper(Depth, Depth + 1);
  for (const Stmt &S : Body)
    stmt(S);
  Scope.leaveScope(Mark);
}

void StmtPrinter::braced(Statements Body) {
  Out += "{\n";
  statements(Body);
  indent();
  Out += "}";
}

void StmtPrinter::conditional(const Stmt &S) {
  Out += "if (" + Exprs.value(S.operand(0)) + ") ";
  braced(S.Bodies[0]);
  const Block &Else = S.Bodies[1];
  Out += Else.empty() ? "" : " else ";
  if (Else.size() == 1 && Else[0].K == Stmt::If && !D.SourceLines)
    conditional(Else[0]);
  else if (!Else.empty())
    braced(Else);
}

void StmtPrinter::loop(const Stmt &S, const Stmt *Init) {
  const Block &Body = S.Bodies[0], &Step = S.Bodies[1];
  size_t Mark = Scope.enterScope();
  std::string First = Init ? simple(*Init) : "",
              Test = Exprs.value(S.operand(0));
  assert((!Init || stepFitsInHead(S)) && "only a `for` prints its start");
  SaveAndRestore Continuing(StepLabel, std::string());
  indent();
  bool TestsLast = S.operand(0)->K == Op::Int && !S.operand(0)->Bits.isZero() &&
                   Step.size() == 1 && Step[0].K == Stmt::If &&
                   Step[0].Bodies[1].empty() && Step[0].Bodies[0].size() == 1 &&
                   Step[0].Bodies[0][0].K == Stmt::Break;
  if (TestsLast) {
    Out += "do ";
    braced(Body);
    const Expr *Stop = Step[0].operand(0);
    Out += " while (" +
           (Stop->K == Op::Not ? Exprs.value(Stop->operand(0))
                               : "!(" + Exprs.value(Stop) + ")") +
           ");";
  } else if (stepFitsInHead(S)) {
    SmallVector<std::string> Steps;
    for (const Stmt &Each : Step)
      Steps.push_back(simple(Each));
    Out += "for (" + First + "; " + Test + "; " + join(Steps, ", ") + ") ";
    braced(Body);
  } else {
    Out += "while (" + Test + ") {\n";
    if (!Step.empty() &&
        anyExit(Body, [](const Stmt &J) { return J.K == Stmt::Continue; })) {
      StepLabel = LabelNames.global("next");
      SaveAndRestore Deeper(Depth, Depth + 1);
      indent();
      braced(Body);
      Out += "\n";
      line(StepLabel + ":;");
      --Depth;
      statements(Step);
    } else {
      Block Both = Body;
      append_range(Both, Step);
      statements(Both);
    }
    indent();
    Out += "}";
  }
  Out += "\n";
  Scope.leaveScope(Mark);
}

void StmtPrinter::selection(const Stmt &S) {
  line("switch (" + Exprs.converted(S.operand(0)) + ") {");
  for (const Stmt &Case : S.Bodies[0]) {
    indent();
    Out += Case.Operands.empty() ? "default:" : "";
    ListSeparator Space(" ");
    for (const Expr *Value : Case.Operands)
      Out += StringRef(Space).str() + "case " + Exprs.converted(Value) + ":";
    if (!Case.Bodies[0].empty() || &Case == &S.Bodies[0].back()) {
      Out += " ";
      braced(Case.Bodies[0]);
    }
    Out += "\n";
  }
  line("}");
}

void StmtPrinter::directive(const Stmt &S) {
  std::string Text = "#pragma ";
  ArrayRef<const Expr *> Rest = S.Operands;
  assert(StringRef(S.Text).count('%') <= Rest.size() &&
         "each % has an operand");
  for (char C : S.Text)
    Text +=
        C == '%' ? Exprs.converted(Rest.consume_front()) : std::string(1, C);
  line(Text);
  const Block &Body = S.Bodies[0];
  if (isInitAndLoop(Body)) {
    loop(Body[1], &Body.front());
  } else if (Body.size() == 1 && Body[0].K != Stmt::Declare) {
    stmt(Body[0]);
  } else {
    indent();
    braced(Body);
    Out += "\n";
  }
}

void StmtPrinter::print(const Stmt &S) {
  std::string Format = S.Text;
  std::vector<Conversion> Conversions = conversionsOf(S.Text);
  if (D.PlainLongFormats)
    for (const Conversion &C : reverse(Conversions))
      if (!C.Length.empty() && C.Length[0] != 'h')
        Format.replace(C.Length.data() - S.Text.data(), C.Length.size(),
                       StringRef("diouxX").contains(C.Letter) ? "l" : "");
  line("printf(" + quoted(Format) + (S.Operands.empty() ? "" : ", ") +
       Exprs.list(S.Operands) + ");");
}

void StmtPrinter::launch(const Stmt &S) {
  SmallVector<std::string> Arguments;
  for (const Expr *Argument : drop_begin(S.Operands))
    Arguments.push_back(formatv("{{&{0}, sizeof {0}}", Exprs.value(Argument)));
  bool Counted = !S.IndexesThreads;
  line(formatv(
      "offloadcc_launch{0}({1}, {2}, {3}{4},", Counted ? "" : "_threads",
      Exprs.Spellings.at(F.Parameters[0]), quoted(S.Callee->Symbol),
      Counted ? Exprs.converted(S.operand(0)) + ", " : "", Arguments.size()));
  line(Arguments.empty()
           ? "    0);"
           : "    (offloadcc_argument[]){" + join(Arguments, ", ") + "});");
}

void StmtPrinter::stmt(const Stmt &S) {
  SaveAndRestore Here(At, S.Loc ? S.Loc : At);
  switch (S.K) {
  case Stmt::Scope:
    if (isInitAndLoop(S.Bodies[0]))
      return loop(S.Bodies[0][1], &S.Bodies[0].front());
    [[fallthrough]];
  case Stmt::If:
    indent();
    S.K == Stmt::If ? conditional(S) : braced(S.Bodies[0]);
    Out += "\n";
    return;
  case Stmt::Loop:
    return loop(S, nullptr);
  case Stmt::Switch:
    return selection(S);
  case Stmt::Break:
    return line("break;");
  case Stmt::Continue:
    return line(StepLabel.empty() ? "continue;" : "goto " + StepLabel + ";");
  case Stmt::Return:
    return line(S.Operands.empty()
                    ? "return;"
                    : "return " + Exprs.converted(S.operand(0)) + ";");
  case Stmt::Goto:
    return line("goto " + label(S.Text) + ";");
  case Stmt::Label:
    return line(label(S.Text) + ":;");
  case Stmt::Directive:
    return directive(S);
  case Stmt::Print:
    return print(S);
  case Stmt::Fail:
    return line("offloadcc_fail(" + quoted(S.Text) + ");");
  case Stmt::Launch:
    return launch(S);
  case Stmt::Declare:
  case Stmt::DeclareArray:
  case Stmt::Assign:
  case Stmt::Evaluate:
    return line(simple(S) + ";");
  default:
    reportFatalInternalError(
        "a statement reached the printer that C does not have");
  }
}

} // namespace offloadcc
