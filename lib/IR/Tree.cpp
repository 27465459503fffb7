#include "Tree.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

constexpr size_t MaxDepth = 20000;

std::string Tree::unescaped() const {
  std::string Result;
  for (size_t I = 0; I < Text.size(); ++I) {
    uint8_t Byte = Text[I];
    if (Byte == '\\' && I + 2 < Text.size() &&
        tryGetHexFromNibbles(Text[I + 1], Text[I + 2], Byte))
      I += 2;
    else if (Byte == '\\')
      ++I;
    Result += static_cast<char>(Byte);
  }
  return Result;
}

const Tree *Tree::attribute(StringRef Name) const {
  for (const Tree &A : Attributes)
    if (A.Text == Name)
      return A.Items.empty() ? &A : &A.Items.front();
  return nullptr;
}

Error errorAt(MemoryBufferRef File, StringRef At, const Twine &Message) {
  StringRef Before =
      File.getBuffer().take_front(At.data() - File.getBufferStart());
  size_t Column = Before.size() - (Before.rfind('\n') + 1) + 1;
  return createStringError(File.getBufferIdentifier() + ":" +
                           Twine(Before.count('\n') + 1) + ":" + Twine(Column) +
                           ": " + Message);
}

static void addLeaf(Tree &Parent, Tree::Kind K, StringRef Text) {
  Tree Leaf{K, Text, {}, {}};
  Tree *Last = Parent.Attributes.empty() ? nullptr : &Parent.Attributes.back();
  if (Last && Last->Text.consume_back("="))
    Last->Items.push_back(std::move(Leaf));
  else if (K == Tree::Atom && Leaf.Text.consume_front(":"))
    Parent.Attributes.push_back(std::move(Leaf));
  else
    Parent.Items.push_back(std::move(Leaf));
}

Expected<Tree> parseTree(MemoryBufferRef File) {
  StringRef Rest = File.getBuffer();
  Rest.consume_front("\xEF\xBB\xBF");
  std::vector<Tree> Open(1);
  Open[0].Text = Rest.take_front(0);
  while (!(Rest = Rest.ltrim()).empty()) {
    char First = Rest.front();
    size_t Length = 1;
    if (First == ';') {
      Length = Rest.find_first_of("\r\n");
    } else if (First == '(' || First == '{') {
      if (Open.size() > MaxDepth)
        return errorAt(File, Rest, "lists are nested too deeply");
      Open.push_back({First == '(' ? Tree::List : Tree::Braces,
                      Rest.take_front(),
                      {},
                      {}});
    } else if (First == ')' || First == '}') {
      if (Open.size() == 1 || (First == ')') != (Open.back().K == Tree::List))
        return errorAt(File, Rest, "this closes nothing");
      Open[Open.size() - 2].Items.push_back(std::move(Open.back()));
      Open.pop_back();
    } else if (First == '"') {
      size_t End = Rest.find('"', 1);
      if (End == StringRef::npos)
        return errorAt(File, Rest, "this string never ends");
      addLeaf(Open.back(), Tree::String, Rest.slice(1, End));
      Length = End + 1;
    } else {
      Length = Rest.find_first_of(" \t\r\n\v\f(){}\";");
      addLeaf(Open.back(), Tree::Atom, Rest.take_front(Length));
    }
    Rest = Rest.substr(Length);
  }
  if (Open.size() > 1)
    return errorAt(File, Open.back().Text, "this is never closed");
  return std::move(Open.front());
}

} // namespace offloadcc
