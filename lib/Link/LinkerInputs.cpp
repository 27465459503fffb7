#include "offloadcc/Link/LinkerInputs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace offloadcc {
namespace {

class InputFinder {
public:
  explicit InputFinder(ArrayRef<const char *> Arguments) {
    for (auto [I, Argument] : enumerate(Arguments)) {
      SmallVector<const char *> Expanded = {Argument};
      // The linker reports a response file that it cannot read.
      consumeError(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                       .expandResponseFiles(Expanded));
      for (StringRef Word : Expanded)
        Words.emplace_back(Word, I);
    }
  }

  LinkerInputs find() {
    // A folder counts for the libraries before it too.
    for (At = 0; At < Words.size(); ++At)
      if (std::optional<StringRef> Folder = value("library-path", "-L"))
        Folders.push_back(*Folder);
      else if (std::optional<StringRef> ToRun = value("rpath"))
        Found.Folders.push_back(ToRun->str());
      else if (std::optional<StringRef> ToLink = value("rpath-link"))
        Found.Folders.push_back(ToLink->str());
    // GNU ld looks there by itself.
    Folders.emplace_back("/usr/local/lib");
    for (StringRef Folder : Folders)
      Found.Folders.push_back(Folder.str());
    for (At = 0; At < Words.size(); ++At)
      readOption();
    Found.Static = Now.Static;
    return std::move(Found);
  }

private:
  struct State {
    bool Static = false, WholeArchive = false;
  };

  /// A long option's name, which may follow one dash or two.
  StringRef name() const {
    return Words[At].first.starts_with("-") ? Words[At].first.ltrim('-') : "";
  }

  /// The value of the current option if it is this one, in any spelling.
  std::optional<StringRef> value(StringRef Long, StringRef Short = "") {
    StringRef Word = Words[At].first, Name = name();
    if (Name == Long || (!Short.empty() && Word == Short))
      return At + 1 < Words.size() ? Words[++At].first : "";
    if (Name.consume_front(Long) && Name.consume_front("="))
      return Name;
    if (!Short.empty() && Word.consume_front(Short))
      return Word;
    return std::nullopt;
  }

  void readOption() {
    Start = Words[At].second;
    Option = At;
    StringRef Name = name();
    if (Name.empty())
      addFile(Words[At].first.str());
    else if (is_contained({"o", "output", "dynamic-linker", "soname", "h",
                           "plugin", "Map", "R", "just-symbols", "rpath", "L",
                           "version-script", "dynamic-list", "T", "script", "m",
                           "z", "exclude-libs"},
                          Name))
      ++At;
    else if (is_contained({"r", "relocatable", "i"}, Name))
      Found.Relocatable = true;
    else if (is_contained({"static", "Bstatic", "dn", "non_shared"}, Name))
      Now.Static = true;
    else if (is_contained({"Bdynamic", "dy", "call_shared"}, Name))
      Now.Static = false;
    else if (Name == "whole-archive" || Name == "no-whole-archive")
      Now.WholeArchive = Name == "whole-archive";
    else if (Name == "start-group" || Name == "(")
      Group = Option;
    else if (Name == "end-group" || Name == ")")
      Group.reset();
    else if (Name == "push-state")
      Saved.push_back(Now);
    else if (Name == "pop-state" && !Saved.empty())
      Now = Saved.pop_back_val();
    else if (std::optional<StringRef> Library = value("library", "-l"))
      addLibrary(*Library);
    else if (std::optional<StringRef> Symbol = value("undefined", "-u"))
      Found.Required.push_back(Symbol->str());
    else if (std::optional<StringRef> Needed = value("require-defined"))
      Found.Required.push_back(Needed->str());
    else if (std::optional<StringRef> Wrapped = value("wrap"))
      Found.Wrapped.insert(*Wrapped);
  }

  void addLibrary(StringRef Name) {
    std::vector<std::string> Candidates;
    if (Name.consume_front(":")) {
      Candidates.push_back(Name.str());
    } else {
      if (!Now.Static && !Found.Relocatable)
        Candidates.push_back(("lib" + Name + ".so").str());
      Candidates.push_back(("lib" + Name + ".a").str());
    }
    for (StringRef Folder : Folders)
      for (const std::string &Candidate : Candidates)
        if (addFile((Folder + "/" + Candidate).str()))
          return;
  }

  bool addFile(const std::string &Path) {
    file_magic Kind = file_magic::unknown;
    if (!sys::fs::is_regular_file(Path) || identify_magic(Path, Kind))
      return false;
    if (Kind != file_magic::unknown)
      Found.Files.push_back({Path, Start, Words[At].second, Now.WholeArchive,
                             Group.value_or(Option)});
    else if (Scripts.insert(Path).second)
      addScript(Path);
    return true;
  }

  /// A library may be a linker script that names the real ones.
  void addScript(const std::string &Path) {
    ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Path);
    SmallVector<StringRef> Tokens;
    std::string Code;
    for (StringRef Rest = Text ? (*Text)->getBuffer() : ""; !Rest.empty();) {
      auto [Before, Comment] = Rest.split("/*");
      Code += Before.str() + " ";
      Rest = Comment.split("*/").second;
    }
    bool InQuotes = true;
    for (StringRef Part : split(Code, '"'))
      if ((InQuotes = !InQuotes))
        Tokens.push_back(Part);
      else
        SplitString(Part, Tokens, " \t\r\n(),");
    bool InList = false;
    for (StringRef Token : Tokens)
      if (!InList)
        InList = Token == "GROUP" || Token == "INPUT";
      else if (Token.consume_front("-l"))
        addLibrary(Token);
      else if (!addFile(Token.str()))
        addLibrary((":" + Token).str());
  }

  BumpPtrAllocator Memory;
  /// Each with the argument that it comes from.
  std::vector<std::pair<StringRef, size_t>> Words;
  size_t At = 0;
  /// The argument at which the current option starts.
  size_t Start = 0;
  /// The words at which the current option and group start.
  size_t Option = 0;
  std::optional<size_t> Group;
  std::vector<StringRef> Folders;
  State Now;
  SmallVector<State> Saved;
  StringSet<> Scripts;
  LinkerInputs Found;
};

} // namespace

LinkerInputs findLinkerInputs(ArrayRef<const char *> Arguments) {
  return InputFinder(Arguments).find();
}

void forEachObject(StringRef Path, function_ref<void(MemoryBufferRef)> Visit) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return;
  auto Library = expectedToOptional(object::Archive::create(**File));
  if (!Library) {
    Visit(**File);
    return;
  }
  Error Damage = Error::success();
  for (const object::Archive::Child &Member : (*Library)->children(Damage))
    if (auto Bytes = expectedToOptional(Member.getMemoryBufferRef()))
      Visit(*Bytes);
  consumeError(std::move(Damage));
}

} // namespace offloadcc
