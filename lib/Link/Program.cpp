// Whatever cannot be read here is passed over, and left to the linker to
// report.

#include "offloadcc/Link/Program.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace offloadcc {

static object::OwningBinary<object::Binary> openInput(StringRef Path) {
  return expectedToOptional(object::createBinary(Path))
      .value_or(object::OwningBinary<object::Binary>());
}

template <typename T> static T orDefault(Expected<T> Value) {
  return expectedToOptional(std::move(Value)).value_or(T());
}

bool Program::mayHaveEntries(const LinkerInputs &Inputs) {
  return any_of(Inputs.Files, [](const LinkerInputs::File &Input) {
    object::OwningBinary<object::Binary> Opened = openInput(Input.Path);
    if (const auto *Library =
            dyn_cast_if_present<object::Archive>(Opened.getBinary()))
      return orDefault(Library->findSym(HasEntriesMarker)).has_value();
    const auto *Object =
        dyn_cast_if_present<object::ObjectFile>(Opened.getBinary());
    return Object && Object->isRelocatableObject() &&
           any_of(Object->symbols(), [](const object::SymbolRef &S) {
             return orDefault(S.getName()) == HasEntriesMarker;
           });
  });
}

Program::Program(const LinkerInputs &Inputs, DiagnosticPrinter &Printer)
    : Inputs(Inputs), Printer(Printer) {
  for (const std::string &Symbol : Inputs.Required)
    refer(Symbol);
  for (const LinkerInputs::File &Input : Inputs.Files) {
    if (!Inputs.GoesBack)
      OnlyGroup = Input.Group;
    addInput(Input);
    takeQueuedMembers();
  }
  OnlyGroup.reset();
}

void Program::addInput(const LinkerInputs::File &Input) {
  auto [It, New] = Opened.try_emplace(Input.Path);
  if (New)
    It->second = openInput(Input.Path);
  const object::Binary *Found = It->second.getBinary();
  if (const auto *Library = dyn_cast_if_present<object::Archive>(Found))
    addArchive(*Library, Input);
  else if (Found && New)
    addObject(*Found, Input.Path, Input.Argument);
}

void Program::addArchive(const object::Archive &Library,
                         const LinkerInputs::File &Input) {
  if (Input.WholeArchive) {
    Error Fault = Error::success();
    for (const object::Archive::Child &Child : Library.children(Fault))
      Queued.push_back({Child, Input.Argument, Input.Group});
    consumeError(std::move(Fault));
    return;
  }
  for (const object::Archive::Symbol &S : Library.symbols()) {
    auto [It, New] = Symbols.try_emplace(S.getName());
    Definition &D = It->second;
    if (D.How > InArchive || (D.Latest && D.Latest->Group == Input.Group))
      continue;
    std::optional<object::Archive::Child> Child =
        expectedToOptional(S.getMember());
    if (!Child)
      continue;
    bool Wanted = D.Missed || (!New && D.How == Undefined);
    D.How = InArchive;
    D.Latest = {*Child, Input.Argument, Input.Group};
    if (!D.First)
      D.First = D.Latest;
    if (!Wanted)
      continue;
    refer(S.getName());
    takeQueuedMembers();
  }
}

void Program::refer(StringRef Symbol) {
  Definition &D = Symbols[Symbol];
  if (!D.First || !D.Latest)
    return;
  if (!OnlyGroup)
    Queued.push_back(*D.First);
  else if (D.Latest->Group == OnlyGroup)
    Queued.push_back(*D.Latest);
  else
    D.Missed = true;
}

void Program::takeQueuedMembers() {
  for (; !Queued.empty(); Queued.pop_front()) {
    const auto &[Member, Argument, Group] = Queued.front();
    if (!Taken.insert({Member.getParent(), Member.getChildOffset()}).second)
      continue;
    if (std::unique_ptr<object::Binary> Object =
            orDefault(Member.getAsBinary()))
      addObject(*Object,
                formatv("{0}({1})", Member.getParent()->getFileName(),
                        orDefault(Member.getName())),
                Argument);
  }
}

void Program::addObject(const object::Binary &Binary, std::string Name,
                        size_t Argument) {
  const auto *Object = dyn_cast<object::ELFObjectFileBase>(&Binary);
  if (!Object)
    return;
  File &F = Files.emplace_back(File{.Name = std::move(Name),
                                    .Argument = Argument,
                                    .Shared = !Object->isRelocatableObject()});
  for (const object::SectionRef &Section : Object->sections())
    if (orDefault(Section.getName()) == StoredUnitSection)
      F.Section = orDefault(Section.getContents());
  for (const object::ELFSymbolRef &S :
       F.Shared ? Object->getDynamicSymbolIterators() : Object->symbols()) {
    if (S.getBinding() == ELF::STB_LOCAL)
      continue;
    uint32_t Flags = orDefault(S.getFlags());
    StringRef Symbol = orDefault(S.getName());
    bool IsWeak = Flags & object::SymbolRef::SF_Weak;
    if (Flags & object::SymbolRef::SF_Undefined) {
      if (!IsWeak)
        refer(referent(Symbol));
      continue;
    }
    F.HasEntries |= Symbol == HasEntriesMarker;
    Binding How = F.Shared ? Shared : IsWeak ? Weak : Strong;
    // An archive that comes before a shared library is preferred to it.
    if (Definition &D = Symbols[Symbol];
        How > D.How && (How != Shared || D.How != InArchive || D.Missed))
      D = {How, &F};
  }
}

ArrayRef<LinkedUnit *> Program::unitsOf(File &F) {
  std::vector<StoredUnit> Stored;
  if (Error E = unpackUnits(std::exchange(F.Section, "")).moveInto(Stored))
    Printer.print({Diag::FileFault, {}, F.Name, toString(std::move(E))});
  for (StoredUnit &Each : Stored)
    F.Units.push_back(&Units.emplace_back(std::move(Each), F.Name, Printer));
  return F.Units;
}

Program::Binding Program::binding(StringRef Symbol) const {
  auto Found = Symbols.find(Symbol);
  return Found == Symbols.end() ? Undefined : Found->second.How;
}

std::string Program::referent(StringRef Symbol) const {
  if (Inputs.Wrapped.contains(Symbol))
    return ("__wrap_" + Symbol).str();
  StringRef Real = Symbol;
  return (Real.consume_front("__real_") && Inputs.Wrapped.contains(Real)
              ? Real
              : Symbol)
      .str();
}

Program::File *Program::require(StringRef Symbol) {
  if (binding(Symbol) == InArchive) {
    Required.push_back(Symbol.str());
    refer(Symbol);
    takeQueuedMembers();
  }
  return defines(Symbol) ? Symbols[Symbol].In : nullptr;
}

} // namespace offloadcc
