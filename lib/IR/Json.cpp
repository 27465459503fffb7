// JSON goes by way of the text form, so that it needs no word of its own for
// any node, and one reader checks both.

#include "offloadcc/IR/Json.h"
#include "Tree.h"
#include "offloadcc/IR/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

static json::Value jsonOf(const Tree &T, ScheduleSaver Save) {
  if (T.K == Tree::Atom)
    return T.Text.str();
  // A string keeps its escapes, since its bytes need not be UTF-8.
  if (T.K == Tree::String)
    return json::Object{{"text", T.Text.str()}};
  bool IsMap = T.K == Tree::List && T.Items.front().Text == "map";
  Schedule Values;
  json::Array Items;
  for (const Tree &Item : drop_begin(T.Items, T.K == Tree::List))
    if (IsMap && Item.K == Tree::String)
      Values = parseSchedule(Item.unescaped()).value_or(Schedule());
    else
      Items.push_back(jsonOf(Item, Save));
  if (T.K == Tree::Braces)
    return Items;

  json::Object Form{{"form", T.Items.front().Text.str()}}, Attributes;
  for (const Tree &A : T.Attributes)
    Attributes[A.Text.str()] =
        A.Items.empty() ? json::Value(true) : jsonOf(A.Items.front(), Save);
  // A record's field may be called `map` too, but has no body.
  if (IsMap && T.Items.back().K == Tree::Braces)
    Form["schedule"] = Save(Values);
  if (!Attributes.empty())
    Form["attributes"] = std::move(Attributes);
  Form["items"] = std::move(Items);
  return Form;
}

json::Array formsOf(const Module &M, ScheduleSaver Save) {
  std::string Text = writeModule(M);
  json::Array Forms;
  for (const Tree &Form : cantFail(parseTree({Text, ""})).Items)
    Forms.push_back(jsonOf(Form, Save));
  return Forms;
}

namespace {

/// Writes forms as text. Nothing in a value can open or close a list.
struct FormSpeller {
  Error word(StringRef Text) {
    if (Text.empty() || Text.starts_with(":") ||
        Text.find_first_of(" \t\r\n\v\f(){}\";") != StringRef::npos)
      return createStringError("'" + Text + "' is not a word of the IR");
    Out << Text;
    return Error::success();
  }

  Error string(StringRef Text) {
    if (Text.find_first_of("\"\n") != StringRef::npos)
      return createStringError("a text holds a character that needs an escape");
    Out << '"' << Text << '"';
    return Error::success();
  }

  Error all(const json::Array &Items) {
    for (const json::Value &Item : Items)
      if (Error E = value(Item))
        return E;
    return Error::success();
  }

  Error attributes(const json::Object &Attributes) {
    for (const auto &[Name, Value] : Attributes) {
      if (Value.getAsBoolean() == false)
        continue;
      Out << " :";
      if (Error E = word(Name))
        return E;
      if (Value.getAsBoolean())
        continue;
      Out << '=';
      if (Error E = this->value(Value))
        return E;
    }
    return Error::success();
  }

  Error form(StringRef Head, const json::Array &Items,
             const json::Object &Whole) {
    Out << '(';
    if (Error E = word(Head))
      return E;
    if (const json::Object *Saved = Whole.getObject("schedule")) {
      Expected<Schedule> Values = Load(*Saved);
      if (!Values)
        return Values.takeError();
      Out << " \"";
      printEscapedString(printSchedule(*Values), Out);
      Out << '"';
    }
    if (const json::Object *Attributes = Whole.getObject("attributes"))
      if (Error E = attributes(*Attributes))
        return E;
    Error Result = all(Items);
    Out << ')';
    return Result;
  }

  Error value(const json::Value &V) {
    Out << ' ';
    if (std::optional<StringRef> Atom = V.getAsString())
      return word(*Atom);
    if (const json::Array *Body = V.getAsArray()) {
      Out << '{';
      Error Result = all(*Body);
      Out << '}';
      return Result;
    }
    if (const json::Object *Whole = V.getAsObject()) {
      if (std::optional<StringRef> Text = Whole->getString("text"))
        return string(*Text);
      if (std::optional<StringRef> Head = Whole->getString("form");
          Head && Whole->getArray("items"))
        return form(*Head, *Whole->getArray("items"), *Whole);
    }
    return createStringError("expected a word, a text, a form or a body");
  }

  raw_ostream &Out;
  ScheduleLoader Load;
};

} // namespace

Expected<std::unique_ptr<Module>> moduleOf(const json::Array &Forms,
                                           ScheduleLoader Load) {
  auto In = [](size_t Form, const Twine &Message) {
    return createStringError("module[" + Twine(Form) + "]: " + Message);
  };
  std::string Text;
  raw_string_ostream Out(Text);
  for (auto [I, Form] : enumerate(Forms)) {
    if (Error E = FormSpeller{Out, Load}.value(Form))
      return In(I, toString(std::move(E)));
    Out << '\n';
  }
  Expected<std::unique_ptr<Module>> M = readModule({Text, ""});
  if (M)
    return M;
  // Each form is a line, and the reader says ":LINE:COLUMN: MESSAGE".
  std::string Fault = toString(M.takeError());
  StringRef Rest = StringRef(Fault).drop_front();
  size_t Line = 1;
  Rest.consumeInteger(10, Line);
  return In(Line - 1, Rest.split(' ').second);
}

} // namespace offloadcc
