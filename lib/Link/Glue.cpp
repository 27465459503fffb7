#include "offloadcc/Link/Glue.h"
#include "offloadcc/Target/Printer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

/// C cannot give a section its type, so the assembler is told directly.
static void printContainer(raw_ostream &Out, StringRef Symbol,
                           StringRef Bytes) {
  auto Line = [&](const Twine &Text) {
    Out << "    " << quoted((Text + "\n").str()) << '\n';
  };
  Out << "__asm__(\n";
  Line(".pushsection .llvm.offloading, \"aR\", @0x6fff4c0b");
  Line(".balign 8");
  Line(".globl " + Symbol + "; .hidden " + Symbol + "; " + Symbol + ":");
  while (!Bytes.empty()) {
    size_t Length = std::min<size_t>(Bytes.find('\n'), 159) + 1;
    // These escapes are octal, as the assembler wants them.
    std::string Text;
    raw_string_ostream(Text).write_escaped(Bytes.take_front(Length));
    Line(".ascii \"" + Text + "\"");
    Bytes = Bytes.substr(Length);
  }
  Line(".popsection");
  Out << ");\n";
}

static std::string imageSymbol(const Image &I) {
  return variantSymbol(I.Entries.front()->Symbol, I.For->name()) + "_image";
}

static void printImage(raw_ostream &Out, const Image &I) {
  std::string Name = imageSymbol(I);
  Out << "\n/* The device code for " << I.For->name() << " */\n";
  Out << "OFFLOADCC_BUILT_FOR(" << quoted(I.For->name()) << ");\n";
  printContainer(Out, Name + "_bytes", packImage(I));
  if (I.For->isNative()) {
    // It is weak so that the glue can be built without some targets' sources.
    for (const Function *Entry : I.Entries)
      Out << "__attribute__((weak)) void "
          << variantSymbol(Entry->Symbol, I.For->name())
          << "(offloadcc_region *, void **);\n";
    return;
  }
  Out << "extern const unsigned char " << Name
      << "_bytes[] __attribute__((visibility(\"hidden\")));\n"
      << "static const char *const " << Name << "_messages[] = {\n";
  for (const std::string &Message : I.Code.Messages)
    Out << "    " << quoted(Message) << ",\n";
  Out << "    0};\n"
      << formatv("static offloadcc_image {0} = {{\n    {0}_bytes, "
                 "{0}_messages, {1}, 0};\n",
                 Name, I.Code.Messages.size());
}

/// Bytes and 64-bit integers count, since code keeps addresses in them.
static bool mayHoldPointers(const Type *T) {
  if (T->isArray())
    return mayHoldPointers(T->Element);
  if (T->isRecord())
    return T->HasPointers || T->Fields.empty() ||
           any_of(T->Fields,
                  [](const Field &F) { return mayHoldPointers(F.Ty); });
  return T->HasPointers || T->isVoid() ||
         (T->isInt() && (T->Size == 1 || T->Size == 8));
}

/// Prints the list `globals`, of what the entry names on the CPU targets, and
/// returns its length.
static size_t printGlobals(raw_ostream &Out, const Function &Entry,
                           ArrayRef<Image> Images) {
  StringSet<> Seen;
  std::string List;
  for (const Image &I : Images)
    for (Function *Root : I.IR->Roots) {
      if (Root->Symbol != variantSymbol(Entry.Symbol, I.For->name()))
        continue;
      for (const Global *G : reachableGlobals(reachableFunctions(Root))) {
        if (G->Constant || G->isFunction() || !Seen.insert(G->Symbol).second)
          continue;
        std::string Name = formatv("{0}_global{1}", Entry.Symbol, Seen.size());
        Out << formatv("  extern char {0}[] __asm__({1}){2};\n", Name,
                       quoted(G->Symbol),
                       G->Weak ? " __attribute__((weak))" : "");
        List += formatv("      {{{0}, {1}, {2}},\n", Name, G->Ty->Size,
                        mayHoldPointers(G->Ty) ? 1 : 0);
      }
    }
  Out << "  static const offloadcc_global globals[] = {\n"
      << List << "      {0, 0, 0}};\n";
  return Seen.size();
}

/// Has the host compute the static locals that the entry uses.
static void printInitialisers(raw_ostream &Out, const Function &Entry,
                              ArrayRef<Image> Images) {
  SetVector<StringRef> Symbols;
  for (const Image &I : Images)
    for (Function *Root : I.IR->Roots)
      if (Root->Symbol == Entry.Symbol ||
          Root->Symbol == variantSymbol(Entry.Symbol, I.For->name()))
        for (const Global *G : reachableGlobals(reachableFunctions(Root)))
          if (!G->Initialiser.empty() && !G->Constant)
            Symbols.insert(G->Initialiser);
  for (StringRef Symbol : Symbols)
    Out << formatv("  void {0}(void);\n  {0}();\n", Symbol);
}

static void printEntry(raw_ostream &Out, const Function &Entry,
                       ArrayRef<Image> Images,
                       ArrayRef<const Target *> Targets) {
  Out << "\nvoid " << Entry.Symbol << "(void **arguments) {\n"
      << "  static const offloadcc_variant variants[] = {\n";
  unsigned Count = 0;
  for (const Target *T : Targets)
    if (Entry.Optional && none_of(Images, [&](const Image &I) {
          return I.For == T && is_contained(I.Entries, &Entry);
        })) {
      Out << formatv("      {{{0}, 0, offloadcc_declining},\n",
                     quoted(T->name()));
      ++Count;
    }
  for (const Image &I : Images)
    if (is_contained(I.Entries, &Entry)) {
      Out << formatv("      {{{0}, {1}, {2}},\n", quoted(I.For->name()),
                     I.For->isNative() ? "0" : "&" + imageSymbol(I),
                     variantSymbol(Entry.Symbol, I.For->name()));
      ++Count;
    }
  Out << "  };\n"
      << formatv("  static const offloadcc_entry entry = {{\n      "
                 "OFFLOADCC_ABI_VERSION, {0}, variants, {1}, {2}};\n",
                 Count, quoted(Entry.Name), quoted(Entry.Loc.str()))
      << "  static const offloadcc_parameter parameters[] = {\n";
  for (const Variable *P : Entry.Parameters)
    Out << formatv("      {{{0}, {1}, {2}, {3}},\n", quoted(P->Name),
                   P->Argument, !P->ByAddress && P->Ty->isPointer() ? 1 : 0,
                   P->ByAddress ? P->Extent : P->Ty->Size);
  Out << "      {0, 0, 0, 0}};\n"
      << "  static const unsigned char may_hold_pointers[] = {";
  for (const Variable *P : Entry.Parameters)
    Out << (mayHoldPointers(P->Ty->isPointer() ? P->Ty->Element : P->Ty)
                ? "1, "
                : "0, ");
  Out << "0};\n";
  size_t GlobalCount = printGlobals(Out, Entry, Images);
  Out << formatv("  static const offloadcc_description description = {{\n"
                 "      {{&entry, parameters, {0}, OFFLOADCC_DESCRIBED}, "
                 "may_hold_pointers, globals, {1}};\n",
                 Entry.Parameters.size(), GlobalCount);
  if (!Images.empty() && !Images.front().CpuFeatures.empty())
    Out << "  static int checked;\n"
           "  if (!__atomic_load_n(&checked, __ATOMIC_RELAXED))\n"
           "    offloadcc_require_cpu(&entry, "
        << quoted(join(Images.front().CpuFeatures, " ")) << ", &checked);\n";
  printInitialisers(Out, Entry, Images);
  Out << "  static offloadcc_shortcut shortcut;\n"
         "  if (__atomic_load_n(&shortcut.run, __ATOMIC_ACQUIRE) &&\n"
         "      !__atomic_load_n(shortcut.barred, __ATOMIC_ACQUIRE))\n"
         "    shortcut.run(0, arguments);\n"
         "  else\n"
         "    offloadcc_call_or_shorten(&description.signature, arguments, "
         "&shortcut);\n}\n";
}

/// What the host's own object would define: the kernel by its name.
static Function *exportedEntry(Builder &B, const Function &Entry) {
  Function *F = makeExported(B, Entry);
  const Type *Address = B.Types.pointer(B.Types.voidType());
  SmallVector<const Expr *> Addresses;
  for (Variable *P : F->Parameters)
    Addresses.push_back(B.make(
        Op::Cast, Address, P->ByAddress ? B.use(P) : B.addressOf(B.use(P))));
  F->Body = B.collect([&] {
    const Expr *List = B.hold(
        "arguments",
        B.aggregate(B.Types.array(Address, Addresses.size() + 1), Addresses));
    B.evaluate(B.named(Op::Native, Entry.Symbol, B.Types.voidType(),
                       B.addressOf(B.member(List, 0))));
  });
  return F;
}

std::string printGlue(Module &Host, ArrayRef<Image> Images,
                      ArrayRef<const Target *> Targets,
                      const StringSet<> &HostSymbols,
                      const TargetOptions &Options) {
  SourcePrinter Printer({.Kernel = "static ", .Prototypes = true});
  auto Defines = [&](const Global &G) {
    return Options.Standalone || !HostSymbols.contains(G.Symbol);
  };
  if (Options.Standalone) {
    Builder B(Host);
    std::vector<Function *> Named;
    for (const Function *Entry : Host.Roots)
      if (Entry->Exported)
        Named.push_back(exportedEntry(B, *Entry));
    Printer.print(Host, Named, Defines);
  }
  for (const Image &I : Images) {
    std::vector<Function *> Variants;
    for (Function *Root : I.IR->Roots)
      if (!I.For->isNative()) {
        Variants.push_back(makeVariant(*I.IR, *Root, I.For->name()));
        Root->Name += "_on_" + I.For->name().str();
      }
    Printer.print(*I.IR, Variants, Defines);
    for (const Global *G : reachableGlobals(reachableFunctions(I.IR->Roots)))
      if (!G->Constant && Defines(*G))
        Printer.print(*I.IR, *G, Defines);
  }

  std::string Text =
      supportCode(Options, "abi.h") + supportCode(Options, "device/cpu.h");
  raw_string_ostream Out(Text);
  for (const Function *Entry : Host.Roots)
    Out << "__attribute__((visibility(\"hidden\"))) void " << Entry->Symbol
        << "(void **arguments);\n";
  Out << Printer.finish(Options);
  for (const Image &I : Images)
    printImage(Out, I);
  for (const Function *Entry : Host.Roots)
    printEntry(Out, *Entry, Images, Targets);
  return Text;
}

} // namespace offloadcc
