#include "Tree.h"
#include "Upgrade.h"
#include "offloadcc/IR/Builder.h"
#include "offloadcc/IR/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// After the first error it goes on with stand-ins, and reports only that one.
class Reader {
public:
  Reader(Module &M, MemoryBufferRef File) : M(M), B(M), File(File) {}

  Error read(const Tree &Top) {
    if (head(item(Top, 0)) != "offloadcc-ir")
      return errorAt(File, Top.Text, "this is not offloadcc's IR");
    const Tree &Header = Top.Items.front();
    Version = number(item(Header, 1));
    if (Version < 1 || Version > IRVersion)
      fail(Header, "this version of the IR is not known to this release");
    M.Wraps = Header.attribute("wraps");
    M.Cxx = Header.attribute("c++");

    ArrayRef<Tree> Items = ArrayRef(Top.Items).drop_front();
    for (const Tree &T : Items)
      declare(T);
    for (const Tree &T : Items)
      if (head(T) == "record")
        record(item(T, 1));
    for (const Tree &T : Items)
      define(T);
    if (!Failure.empty())
      return errorAt(File, FailedAt, Failure);
    if (Version < IRVersion)
      upgradeVersion1(to_vector(make_second_range(Records)),
                      to_vector(make_second_range(Globals)),
                      to_vector(make_second_range(Functions)));
    return Error::success();
  }

private:
  void fail(const Tree &At, const Twine &Message) {
    if (!Failure.empty())
      return;
    Failure = Message.str();
    FailedAt = At.Text;
  }

  const Tree &item(const Tree &T, size_t I) {
    if (I < T.Items.size())
      return T.Items[I];
    fail(T, "this list is too short");
    return Missing;
  }

  static StringRef head(const Tree &T) {
    bool Named =
        T.K == Tree::List && !T.Items.empty() && T.Items[0].K == Tree::Atom;
    return Named ? T.Items[0].Text : "";
  }

  static bool hasSigil(const Tree &T, char Sigil) {
    return T.K == Tree::Atom && T.Text.starts_with(Sigil);
  }

  /// A name without its sigil and the suffix that makes it unique.
  std::string name(const Tree &T, char Sigil) {
    StringRef Name = T.Text.substr(1).split('.').first;
    if (!hasSigil(T, Sigil) || Name.empty())
      fail(T, "expected a name that starts with '" + Twine(Sigil) + "'");
    return Name.str();
  }

  uint64_t number(const Tree &T) {
    int64_t Value = 0;
    if (T.Text.getAsInteger(10, Value))
      fail(T, "expected a number");
    return Value;
  }

  uint64_t number(const Tree &T, StringRef Attribute) {
    const Tree *Value = T.attribute(Attribute);
    return Value ? number(*Value) : 0;
  }

  static std::string string(const Tree &T, StringRef Attribute) {
    const Tree *Value = T.attribute(Attribute);
    return Value ? Value->unescaped() : "";
  }

  template <typename T> T *lookup(const StringMap<T *> &Table, const Tree &Id) {
    T *Found = Table.lookup(Id.Text);
    if (!Found)
      fail(Id, "'" + Id.Text + "' is not defined");
    return Found;
  }

  Location location(const Tree &T, Location Otherwise = {}) {
    const Tree *At = T.attribute("at");
    if (!At)
      return Otherwise;
    Location Loc{T.attribute("file") ? M.save(string(T, "file")) : CurrentFile};
    auto [Line, Column] = At->Text.split(':');
    if (Line.getAsInteger(10, Loc.Line) || Column.getAsInteger(10, Loc.Column))
      fail(*At, "expected a line and a column");
    return Loc;
  }

  const Type *scalarType(const Tree &T) {
    unsigned Bits = 0;
    if (T.Text == "void" || T.Text == "bool")
      return T.Text == "void" ? M.Types.voidType() : M.Types.boolType();
    if (!T.Text.substr(1).getAsInteger(10, Bits)) {
      if (T.Text[0] == 'f' && is_contained({16U, 32U, 64U, 80U}, Bits))
        return M.Types.floatType(Bits);
      if ((T.Text[0] == 'i' || T.Text[0] == 'u') &&
          is_contained({8U, 16U, 32U, 64U, 128U}, Bits))
        return M.Types.intType(Bits, T.Text[0] == 'i');
    }
    fail(T, "expected a type");
    return M.Types.voidType();
  }

  const Type *pointerType(const Tree &T) {
    const Tree &Element = item(T, T.Items.size() > 2 ? 2 : 1);
    // A pointer does not need the record's layout, which may be in the making.
    const Type *To =
        hasSigil(Element, '$') ? lookup(Records, Element) : nullptr;
    To = To ? To : type(Element);
    if (T.Items.size() <= 2)
      return M.Types.pointer(To);
    for (Space S : {Space::Private, Space::Outer, Space::Constant,
                    Space::Shared, Space::Host, Space::Tagged})
      if (T.Items[1].Text == spaceName(S))
        return M.Types.pointer(To, S);
    fail(T.Items[1], "expected a space");
    return To;
  }

  const Type *variantType(const Tree &T) {
    const Type *Plain = type(item(T, 1));
    SmallVector<const Type *> Fields;
    for (auto [I, F] : enumerate(Plain->Fields))
      if (const Type *Ty = type(item(T, I + 2)); Ty->Plain == F.Ty->Plain)
        Fields.push_back(Ty);
    if (Plain->isRecord() && Fields.size() == Plain->Fields.size())
      return M.Types.variant(Plain, Fields);
    fail(T, "this is no variant of its record");
    return Plain;
  }

  const Type *sequenceType(const Tree &T) {
    const Type *Element = type(item(T, 2));
    uint64_t Count = number(item(T, 1));
    if (SaturatingMultiply(Element->Size, Count) > INT64_MAX)
      fail(T, "this type is too large");
    else if (head(T) == "array")
      return M.Types.array(Element, Count);
    else if (isPowerOf2_64(Count) && !Element->isAggregate() &&
             !Element->isVector() && !Element->isVoid())
      return M.Types.vector(Element, Count);
    fail(T, "a vector holds scalars, and their number is a power of two");
    return Element;
  }

  const Type *shapedType(const Tree &T, Shape::Kind K) {
    const Type *Scalar = type(T.Items.back());
    int64_t Stride = K == Shape::Linear ? number(item(T, 1)) : 0;
    if (!Scalar->isAggregate())
      return M.Types.withShape(Scalar, {K, Stride});
    fail(T, "only a scalar has a shape");
    return Scalar;
  }

  const Type *type(const Tree &T) {
    if (hasSigil(T, '$'))
      return record(T);
    StringRef Head = head(T);
    if (Head == "ptr")
      return pointerType(T);
    if (Head == "variant")
      return variantType(T);
    if (Head == "array" || Head == "vector")
      return sequenceType(T);
    for (Shape::Kind K :
         {Shape::Invariant, Shape::Uniform, Shape::Linear, Shape::Varying})
      if (Head == shapeName(K))
        return shapedType(T, K);
    return scalarType(T);
  }

  /// Lays a record out when it is first needed.
  const Type *record(const Tree &Id) {
    Type *Record = lookup(Records, Id);
    if (!Record)
      return M.Types.voidType();
    if (InTheMaking.contains(Id.Text)) {
      fail(Id, "this record holds itself");
      return M.Types.voidType();
    }
    const Tree *T = std::exchange(Undefined[Id.Text], nullptr);
    if (!T)
      return Record;
    InTheMaking.insert(Id.Text);
    std::vector<Field> Fields;
    for (const Tree &F :
         drop_begin(T->Items, std::min<size_t>(4, T->Items.size()))) {
      if (item(F, 0).K != Tree::Atom)
        fail(F, "expected the name of a field");
      Fields.push_back(
          {item(F, 0).Text.str(), type(item(F, 2)), number(item(F, 1))});
#define FIELD_FLAG(Member, Word) Fields.back().Member = F.attribute(Word);
#include "offloadcc/IR/Flags.def"
    }

    InTheMaking.erase(Id.Text);
#define RECORD_FLAG(Member, Word) Record->Member = T->attribute(Word);
#include "offloadcc/IR/Flags.def"
    TypeTable::defineRecord(Record, std::move(Fields), number(item(*T, 2)),
                            std::max<uint64_t>(1, number(item(*T, 3))));
    return Record;
  }

  APInt literal(const Tree &T, const Type *Ty) {
    StringRef Digits = T.Text;
    if (Ty->isFloat() && !Digits.consume_front("#")) {
      APFloat Value(semanticsOf(Ty));
      if (errorToBool(
              Value.convertFromString(Digits, APFloat::rmNearestTiesToEven)
                  .takeError()))
        fail(T, "expected a number");
      return Value.bitcastToAPInt();
    }
    bool Negative = Digits.consume_front("-");
    APInt Value;
    if (Digits.getAsInteger(Ty->isFloat() ? 16 : 10, Value))
      fail(T, "expected a number");
    Value = Value.zextOrTrunc(std::max(1U, Ty->Bits));
    return Negative ? -Value : Value;
  }

  Combining combining(const Tree &T) {
    Combining How;
    How.By = StringSwitch<Combiner>(string(T, "by"))
#define COMBINER(Id, Word, Spelling, Part, InClause) .Case(Word, Combiner::Id)
#include "offloadcc/IR/Combiners.def"
                 .Default(Combiner::None);
#define COMBINING_FLAG(Member, Word) How.Member = T.attribute(Word);
#include "offloadcc/IR/Flags.def"
    return How;
  }

  const Expr *expr(const Tree &T) {
    if (hasSigil(T, '%')) {
      Variable *V = lookup(Variables, T);
      return V ? B.use(V) : B.i64(0);
    }
    std::optional<Op> K = StringSwitch<std::optional<Op>>(
                              Version == 1 ? upgradedKind(head(T)) : head(T))
#define EXPR(Kind, Name, Operands, Traits) .Case(Name, Op::Kind)
#include "offloadcc/IR/Nodes.def"
                              .Default(std::nullopt);
    if (!K || T.Items.size() < 2) {
      fail(T, "expected an expression");
      return B.i64(0);
    }
    Expr E;
    E.K = *K;
    E.Ty = type(T.Items[1]);
    E.Member = number(T, "member");
    E.Volatile = T.attribute("volatile");
    if (E.K == Op::AtomicAdd && T.attribute("by"))
      E.Combines = combining(T);
    E.Loc = location(T);
    if (E.K == Op::Int || E.K == Op::Float) {
      E.Bits = literal(item(T, 2), E.Ty);
      return M.addExpr(std::move(E));
    }
    StringRef Name;
    for (const Tree &Item : drop_begin(T.Items, 2))
      if (Item.K == Tree::String)
        Name = M.save(Item.unescaped());
      else if (hasSigil(Item, '&'))
        E.Object = lookup(Globals, Item);
      else if (hasSigil(Item, '@'))
        E.Callee = lookup(Functions, Item);
      else
        E.Operands.push_back(expr(Item));
    E.setName(Name);
    if (E.K == Op::CallIndirect)
      E.Family = M.addFamily(
          Version == 1 ? upgradedFamily(Name)
                       : CallFamily{string(T, "suffix"), string(T, "class"),
                                    T.attribute("settled") != nullptr});
    return M.addExpr(std::move(E));
  }

  Variable *variable(const Tree &T, Location Implied) {
    const Tree &Id = item(T, 0);
    Variable *V = B.variable(name(Id, '%'), type(item(T, 1)));
    V->Loc = location(T, Implied);
#define VARIABLE_FLAG(Member, Word) V->Member = T.attribute(Word);
#include "offloadcc/IR/Flags.def"
    V->Align = number(T, "align");
    V->Argument = number(T, "argument");
    V->Extent = number(T, "extent");
    return Variables[Id.Text] = V;
  }

  Stmt stmt(const Tree &T) {
    std::optional<Stmt::Kind> K =
        StringSwitch<std::optional<Stmt::Kind>>(head(T))
#define STMT(Kind, Name, MinOperands, MaxOperands, Bodies, Traits)             \
  .Case(Name, Stmt::Kind)
#include "offloadcc/IR/Nodes.def"
            .Default(std::nullopt);
    Stmt S;
    if (!K) {
      fail(T, "expected a statement");
      return S;
    }
    S.K = *K;
#define STMT_FLAG(Member, Word) S.Member = T.attribute(Word);
#include "offloadcc/IR/Flags.def"
    S.Runs = T.attribute("parallel")   ? Verdict::Parallel
             : T.attribute("in-order") ? Verdict::InOrder
                                       : Verdict::None;
    if (T.attribute("why"))
      S.Why = M.save(string(T, "why"));
    if (S.K == Stmt::Reduce)
      S.Reduces = combining(T);
    S.Loc = location(T);
    for (const Tree &Item : drop_begin(T.Items))
      if (Item.K == Tree::String)
        S.Text = Item.unescaped();
      else if (Item.K == Tree::Braces)
        S.Bodies.push_back(block(Item));
      else if (hasSigil(Item, '@'))
        S.Callee = lookup(Functions, Item);
      else if (head(Item).starts_with("%"))
        S.Var = variable(Item, S.Loc);
      else
        S.Operands.push_back(expr(Item));
    return S;
  }

  Block block(const Tree &T) {
    Block Body;
    for (const Tree &Item : T.Items)
      Body.push_back(stmt(Item));
    return Body;
  }

  static std::optional<Function::Kind> role(const Tree &T) {
    return StringSwitch<std::optional<Function::Kind>>(head(T))
        .Case("function", Function::Helper)
        .Case("entry", Function::Entry)
        .Case("kernel", Function::Kernel)
        .Case("host", Function::Host)
        .Default(std::nullopt);
  }

  void declare(const Tree &T) {
    if (head(T) == "roots" || head(T) == "callee")
      return;
    const Tree &Id = item(T, 1);
    bool New = true;
    if (head(T) == "record") {
      New = Records.insert({Id.Text, M.Types.declareRecord(name(Id, '$'))})
                .second;
      Undefined[Id.Text] = &T;
    } else if (head(T) == "global") {
      New = Globals.insert({Id.Text, M.addGlobal({})}).second;
    } else if (role(T)) {
      New = Functions.insert({Id.Text, M.addFunction({})}).second;
    } else {
      fail(T, "expected a record, a global, a function or the roots");
    }
    if (!New)
      fail(Id, "'" + Id.Text + "' is defined twice");
  }

  void global(const Tree &T, Global &G) {
    G.Name = name(item(T, 1), '&');
    G.Ty = type(item(T, 2));
    G.Symbol = string(T, "symbol");
    G.Initialiser = string(T, "initialiser");
#define GLOBAL_FLAG(Member, Word) G.Member = T.attribute(Word);
#include "offloadcc/IR/Flags.def"
    G.Loc = location(T);
    // A function's global may name its code, which is short for a `callee`.
    if (T.Items.size() > 3 && hasSigil(T.Items[3], '@'))
      M.Callees.push_back({.Code = lookup(Functions, T.Items[3]),
                           .Key = B.cast(B.addressOf(B.use(&G)), M.Types.u64()),
                           .Name = G.Symbol});
    else if (T.Items.size() > 3)
      G.Init = expr(T.Items[3]);
  }

  void callee(const Tree &T) {
    M.Callees.push_back(
        {.Code = lookup(Functions, item(T, 1)),
         .Key = expr(item(T, 2)),
         .Family = string(T, "family"),
         .Name = string(T, "name"),
         .Adjustment = static_cast<int64_t>(number(T, "adjustment"))});
  }

  void function(const Tree &T, Function &F) {
    F.Name = name(item(T, 1), '@');
    F.Result = type(item(T, 2));
    F.Description = string(T, "description");
    F.Variant = string(T, "variant");
    F.Symbol = string(T, "symbol");
    F.OnHost.Symbol = string(T, "thunk");
    F.OnHost.Hazard = string(T, "hazard");
    F.Approximates = string(T, "approximates");
#define FUNCTION_FLAG(Member, Word) F.Member = T.attribute(Word);
#include "offloadcc/IR/Flags.def"
    if (T.attribute("domain")) {
      std::string Names = string(T, "domain");
      F.Domain.emplace();
      for (StringRef Name : split(Names, ' '))
        F.Domain->push_back(Name.str());
    }
    F.Loc = location(T);
    CurrentFile = F.Loc.File;
    for (size_t I = 3; I < T.Items.size(); ++I)
      if (T.Items[I].K == Tree::Braces)
        F.Body = block(T.Items[I]);
      else
        F.Parameters.push_back(variable(T.Items[I], F.Loc));
  }

  void define(const Tree &T) {
    Variables.clear();
    CurrentFile = "";
    if (head(T) == "roots") {
      for (const Tree &Id : drop_begin(T.Items))
        M.Roots.push_back(lookup(Functions, Id));
    } else if (head(T) == "callee") {
      callee(T);
    } else if (head(T) == "global") {
      global(T, *Globals[item(T, 1).Text]);
    } else if (std::optional<Function::Kind> Role = role(T)) {
      Function &F = *Functions[item(T, 1).Text];
      F.Role = *Role;
      function(T, F);
    }
  }

  Module &M;
  Builder B;
  MemoryBufferRef File;
  uint64_t Version = 0;
  std::string Failure;
  StringRef FailedAt, CurrentFile;
  const Tree Missing;
  StringMap<Type *> Records;
  StringMap<const Tree *> Undefined;
  StringSet<> InTheMaking;
  StringMap<Global *> Globals;
  StringMap<Function *> Functions;
  StringMap<Variable *> Variables;
};

} // namespace

Expected<std::unique_ptr<Module>> readModule(MemoryBufferRef Text) {
  Expected<Tree> Top = parseTree(Text);
  if (!Top)
    return Top.takeError();
  auto M = std::make_unique<Module>();
  if (Error E = Reader(*M, Text).read(*Top))
    return E;
  return M;
}

std::unique_ptr<Module> copyModule(const Module &M) {
  std::string Text = writeModule(M);
  Expected<std::unique_ptr<Module>> Copy = readModule({Text, "copy"});
  if (!Copy)
    reportFatalInternalError(Copy.takeError());
  return std::move(*Copy);
}

} // namespace offloadcc
