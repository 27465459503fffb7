// The objects that a link takes, and the IR in them. Symbols are resolved as
// the linker will resolve them, so device code gets the bodies that the host
// does.

#ifndef OFFLOADCC_LINK_PROGRAM_H
#define OFFLOADCC_LINK_PROGRAM_H

#include "offloadcc/IR/Diagnostics.h"
#include "offloadcc/IR/IR.h"
#include "offloadcc/Link/LinkerInputs.h"
#include "offloadcc/Link/StoredUnit.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Object/Archive.h"
#include <deque>

namespace offloadcc {

/// A stored unit, whose modules are read when they are first needed.
class LinkedUnit {
public:
  LinkedUnit(StoredUnit Stored, std::string File, DiagnosticPrinter &Printer)
      : Stored(std::move(Stored)), File(std::move(File)), Printer(Printer) {}

  /// Each is null if the unit was not compiled for the context.
  Module *entries(llvm::StringRef Context);
  Module *library(llvm::StringRef Context);
  /// A function of the library, by its symbol.
  Function *find(llvm::StringRef Symbol, llvm::StringRef Context);
  bool dependsOnContext() const { return !Stored.OfLibrary.contains(""); }

  const StoredUnit Stored;
  /// The object, as messages name it.
  const std::string File;

private:
  Module *read(const StoredUnit::Readings &Of, llvm::StringRef Context);

  DiagnosticPrinter &Printer;
  std::map<unsigned, std::unique_ptr<Module>> Modules;
  std::map<const Module *, llvm::StringMap<Function *>> BySymbol;
};

class Program {
public:
  /// An object, a member of an archive, or a shared library.
  struct File {
    std::string Name;
    /// The linker's argument that leads to it.
    size_t Argument = 0;
    bool Shared = false;
    bool HasEntries = false;
    /// Its stored IR, until that is unpacked.
    llvm::StringRef Section;
    std::vector<LinkedUnit *> Units;
  };

  enum Binding : uint8_t { Undefined, InArchive, Shared, Weak, Strong };

  /// Whether any input may have entries to build. It is much cheaper to find
  /// out than a Program is to make.
  static bool mayHaveEntries(const LinkerInputs &Inputs);

  Program(const LinkerInputs &Inputs, DiagnosticPrinter &Printer);

  /// They grow as members are taken from archives.
  std::deque<File> &files() { return Files; }
  llvm::ArrayRef<LinkedUnit *> unitsOf(File &F);

  Binding binding(llvm::StringRef Symbol) const;
  bool defines(llvm::StringRef Symbol) const {
    return binding(Symbol) > InArchive;
  }
  /// What a reference to the symbol means under `--wrap`.
  std::string referent(llvm::StringRef Symbol) const;
  /// The file that defines a symbol, which may have to be taken from an
  /// archive. Null if there is none.
  File *require(llvm::StringRef Symbol);
  /// The symbols for which the linker must be told to take members too.
  llvm::ArrayRef<std::string> required() const { return Required; }

private:
  struct Member {
    llvm::object::Archive::Child Child;
    /// The argument that leads to its archive, and that archive's group.
    size_t Argument, Group;
  };
  struct Definition {
    Binding How = Undefined;
    File *In = nullptr;
    /// If it is in archives: the first member that has it, and the first of the
    /// latest group that does.
    std::optional<Member> First, Latest;
    /// A reference has come too late for those.
    bool Missed = false;
  };

  void addInput(const LinkerInputs::File &Input);
  void addArchive(const llvm::object::Archive &Library,
                  const LinkerInputs::File &Input);
  void addObject(const llvm::object::Binary &Object, std::string Name,
                 size_t Argument);
  void refer(llvm::StringRef Symbol);
  void takeQueuedMembers();

  const LinkerInputs &Inputs;
  DiagnosticPrinter &Printer;
  llvm::StringMap<llvm::object::OwningBinary<llvm::object::Binary>> Opened;
  std::deque<File> Files;
  std::deque<LinkedUnit> Units;
  llvm::StringMap<Definition> Symbols;
  /// The group being read, if references can reach no earlier one.
  std::optional<size_t> OnlyGroup;
  std::deque<Member> Queued;
  llvm::DenseSet<std::pair<const llvm::object::Archive *, uint64_t>> Taken;
  std::vector<std::string> Required;
};

} // namespace offloadcc

#endif
