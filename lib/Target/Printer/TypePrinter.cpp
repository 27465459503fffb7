#include "TypePrinter.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace offloadcc {

static bool holdsVector(const Type *T) {
  return T->isVector() || (T->isArray() && holdsVector(T->Element)) ||
         any_of(T->Fields, [](const Field &F) { return holdsVector(F.Ty); });
}

/// A device's copy of the host's data keeps no more alignment than this, so no
/// type may promise more. A variable still gets all that its type asks for.
static uint64_t promisedAlignment(const Type *T) {
  constexpr uint64_t Most = 128;
  return T->Align > Most && !holdsVector(T) ? Most : T->Align;
}

/// As in `_outer_local`: the spaces of a variant's first pointers.
static void addSpaces(const Type *T, SmallVectorImpl<StringRef> &Spaces) {
  if (T->isPointer() && Spaces.size() < 3 &&
      (Spaces.empty() || Spaces.back() != spaceName(T->In)))
    Spaces.push_back(spaceName(T->In));
  if (T->isArray())
    addSpaces(T->Element, Spaces);
  for (const Field &F : T->Fields)
    addSpaces(F.Ty, Spaces);
}

TypePrinter::Layout &TypePrinter::layout(const Type *Record) {
  auto [It, New] = Records.try_emplace(Record);
  Layout &L = It->second;
  if (!New)
    return L;
  if (Record->Supplied) {
    L = {.Name = Record->Name, .Defined = true};
    return L;
  }
  SmallVector<StringRef> Parts;
  if (Record != Record->Plain)
    addSpaces(Record, Parts);
  std::string Wanted = Record->Name;
  for (StringRef Part : Parts)
    Wanted += "_" + Part.str();
  L.Name = Scope.global(Wanted);
  Declarations += formatv(D.Cxx ? "{0} {1};\n" : "typedef {0} {1} {1};\n",
                          Record->Union ? "union" : "struct", L.Name);
  Undefined.push_back(Record);
  return L;
}

std::string TypePrinter::name(const Type *T) {
  switch (T->K) {
  case Type::Void:
    return "void";
  case Type::Bool:
    return "bool";
  case Type::Float:
    if (T->Bits == 80 && D.HalvesAreBits)
      return name(Types->intType(128, false));
    if (T->Bits == 16)
      return D.HalvesAreBits ? "uint16_t" : "_Float16";
    return T->Bits == 32 ? "float" : T->Bits == 64 ? "double" : "long double";
  case Type::Record:
    return layout(T).Name;
  case Type::Vector: {
    const Type *Lane = T->Element;
    std::string Name = formatv("{0}x{1}", shortName(Lane), T->Count);
    Support.insert(infoOf(Intrinsic::Splat).Support);
    if (Vectors.insert(Name).second)
      Declarations += formatv("typedef OFFLOADCC_VECTOR({0}, {1}) {2};\n",
                              name(Lane), T->Count, Name);
    return Name;
  }
  default:
    if (T->Bits == 128)
      return D.PairsWords ? "ulong2"
             : T->Signed  ? "__int128"
                          : "unsigned __int128";
    return T->Bits == 32 && T->Signed
               ? "int"
               : formatv("{0}int{1}_t", T->Signed ? "" : "u", T->Bits).str();
  }
}

std::string TypePrinter::declare(const Type *T, std::string Declarator,
                                 StringRef Qualifier) {
  std::string Prefix = Qualifier.str();
  while (T->isArray() || (T->isPointer() && !T->isAddress())) {
    if (T->isArray()) {
      if (StringRef(Declarator).starts_with("*"))
        Declarator = "(" + Declarator + ")";
      Declarator += T->Count ? formatv("[{0}]", T->Count).str() : "[]";
      // Nothing but its address is used of a function.
      T = T->Element->isVoid() ? Types->byte() : T->Element;
      continue;
    }
    Declarator = "*" + Declarator;
    if (T->In != Space::Private)
      Prefix = (T->In == Space::Constant ? D.Constant
                : T->In == Space::Shared ? D.Shared
                                         : D.Outer)
                   .str() +
               Qualifier.str();
    T = Types->pointee(T);
    // A pointer that is never anything but null may point to another.
    if (T->isPointer() && !T->isAddress() && !Prefix.empty() &&
        Prefix != Qualifier)
      Declarator = std::exchange(Prefix, Qualifier.str()) + Declarator;
  }
  return Prefix + name(T) + (Declarator.empty() ? "" : " " + Declarator);
}

void TypePrinter::define(const Type *T) {
  if (T->Element && !T->isAddress()) {
    const Type *Inner = T->isPointer() ? Types->pointee(T) : T->Element;
    // An array needs its element complete, even behind a pointer.
    if (!T->isPointer() || !Inner->isRecord())
      define(Inner);
  }
  if (!T->isRecord() || std::exchange(layout(T).Defined, true))
    return;
  for (const Field &F : T->Fields)
    define(F.Ty);

  // How a compiler aligns vectors is its own affair, and nobody shares them.
  bool Exact = !holdsVector(T), Packed = false;
  Layout &L = layout(T);
  Names Members(D);
  std::string Text;
  auto Pad = [&](uint64_t Bytes) {
    Text += formatv("  uint8_t {0}[{1}];\n", Members.global("padding"), Bytes);
  };
  uint64_t End = 0, Align = 1, Wanted = promisedAlignment(T);
  for (const Field &F : T->Fields) {
    uint64_t OfField = promisedAlignment(F.Ty);
    Packed |= F.Offset % OfField != 0 || OfField > Wanted;
    Align = std::max(Align, OfField);
    // In C++ a member must not take the name of a type that its class uses.
    L.Fields.push_back(Members.global(
        D.Cxx && Scope.isTaken(Scope.legal(F.Name)) ? F.Name + "_member"
                                                    : F.Name));
  }
  // A struct with pointers is converted by a function. Its padding survives the
  // call only as members.
  bool SpellsPadding = Packed || (T->HasPointers && T != T->Plain);
  bool AfterShort = false;
  for (auto [F, Name] : zip(T->Fields, L.Fields)) {
    bool Gap =
        Exact && !T->Union &&
        F.Offset !=
            (SpellsPadding ? End : alignTo(End, promisedAlignment(F.Ty)));
    L.Padding.push_back(Gap);
    if (Gap)
      Pad(F.Offset - End);
    // An AMD GPU's local pointers have 32 bits. What follows one keeps its
    // place all the same.
    bool MayBeShort = !D.Shared.empty() && F.Ty->isLocalPointer() && !Packed;
    bool Realigned = std::exchange(AfterShort, MayBeShort) && !T->Union;
    Text +=
        "  " + declare(F.Ty, Name) +
        (MayBeShort || Realigned ? " __attribute__((aligned(8)));\n" : ";\n");
    End = std::max(End, F.Offset + F.Ty->Size);
  }
  if (Exact && (SpellsPadding ? End : alignTo(End, Wanted)) != T->Size)
    Pad(T->Union ? T->Size : T->Size - End);
  Packed &= Exact;
  // OpenCL C has only the attribute for packing, and NVRTC only the pragma.
  std::string Attributes = Packed && !D.Cxx ? "__attribute__((packed)) " : "";
  if (Exact && Wanted != (Packed ? 1 : Align))
    Attributes += formatv(
        D.Cxx ? "alignas({0}) " : "__attribute__((aligned({0}))) ", Wanted);
  Text = formatv("{0} {1}{2} {{\n{3}};\n", T->Union ? "union" : "struct",
                 Attributes, L.Name, Text);
  if (Packed && D.Cxx)
    Text = "#pragma pack(push, 1)\n" + Text + "#pragma pack(pop)\n";
  if (Exact && T->Size != 0) {
    ChecksSizes = true;
    Text += formatv("OFFLOADCC_CHECK_SIZE({0}, {1});\n", L.Name, T->Size);
  }
  Definitions += "\n" + Text;
}

std::string TypePrinter::definitions() const {
  return (ChecksSizes ? "#define OFFLOADCC_CHECK_SIZE(T, size) \\\n"
                        "  typedef char offloadcc_size_of_##T[sizeof(T) == "
                        "(size) ? 1 : -1]\n"
                      : "") +
         Declarations + Definitions;
}

std::string TypePrinter::aligned(std::string Declaration, const Type *T,
                                 uint64_t Align) const {
  Align = std::max(Align, T->Align);
  if (Align == promisedAlignment(T))
    return Declaration;
  return formatv(D.Cxx ? "alignas({0}) {1}"
                       : "{1} __attribute__((aligned({0})))",
                 Align, Declaration);
}

void TypePrinter::prepare(const Type *T) {
  if ((!T->Element && !T->isRecord()) || !Prepared.insert(T).second)
    return;
  spell(T);
  while (!Undefined.empty())
    define(Undefined.pop_back_val());
}

const std::string &TypePrinter::fieldName(const Type *Record, uint64_t I) {
  assert(layout(Record).Defined && "types are prepared before any code");
  return layout(Record).Fields[I];
}

bool TypePrinter::padsBefore(const Type *Record, uint64_t I) {
  return layout(Record).Padding[I];
}

} // namespace offloadcc
