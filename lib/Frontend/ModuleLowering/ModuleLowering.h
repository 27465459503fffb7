// Lowering of all that the functions of one file share: types, globals and the
// functions themselves. Only what the roots reach is lowered. What cannot be
// becomes a Refuse statement, which is an error only if the host reaches it.

#ifndef OFFLOADCC_LIB_FRONTEND_MODULELOWERING_MODULELOWERING_H
#define OFFLOADCC_LIB_FRONTEND_MODULELOWERING_MODULELOWERING_H

#include "../AST/Regions.h"
#include "../HostInterface.h"
#include "../Overloads/Overloads.h"
#include "offloadcc/Frontend/Frontend.h"
#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// What a domain calls a function or template.
std::string nameInDomain(const clang::NamedDecl *D);

/// The functions whose address the file takes.
llvm::SetVector<const clang::FunctionDecl *>
takenFunctions(clang::ASTContext &Context);

/// Whether another of the program's files may define F, and not the libraries
/// of the language. In ExternalFunctions.cpp.
bool mayBeInOtherFile(const clang::FunctionDecl *F);
/// The refusal for a function that has no body, or works on a stream.
std::string whyNotLowered(const clang::FunctionDecl *F);

/// Variadic arguments lie in a record, each in a multiple of this many bytes.
constexpr uint64_t VariadicSlotSize = 16;

/// Whether a thunk can call it, given the types of any variadic arguments. In
/// LeftToHost.cpp.
bool hasThunk(const Duplicate &D);

/// Of what `ModuleLowering::zero` gives: whether it is, or holds, a null
/// pointer to a data member, which is -1.
inline bool holdsNullMember(const Expr *Zero) {
  return Zero->K == Op::Aggregate || Zero->asInt() == -1;
}

/// A function or variable of another file, and the type of what it gives.
struct ForeignSource {
  const clang::NamedDecl *Source;
  clang::QualType Gives;
};

class ModuleLowering {
public:
  ModuleLowering(clang::ASTContext &Context, Module &M, HostInterface &Host,
                 const FrontendOptions &Options, const Reading &How,
                 llvm::ArrayRef<ParseError> Errors,
                 Overloads *Choices = nullptr);

  /// Makes each region a root of the module.
  void lower(llvm::ArrayRef<Region> Regions);

  /// A module of its own, with all that device code in other files may reach.
  /// Making it reports nothing, and leaves the AST as it is. Null unless the
  /// options ask for linking. In LowerLibrary.cpp.
  std::shared_ptr<Module> library() const;
  bool isLibrary() const { return IsLibrary; }

  Location location(clang::SourceLocation Loc);
  /// Null if device code cannot count on a body.
  static const clang::FunctionDecl *definitionOf(const clang::FunctionDecl *F);
  Definition definition(const Duplicate &D);
  /// Gives a body to an instance that `extern template` has left to another
  /// file.
  void instantiate(const clang::FunctionDecl *Wanted);
  /// Queues its body.
  Function *function(Duplicate D);
  /// What stands for a function whose body the link step is to find, or that
  /// only the host can run. In ExternalFunctions.cpp.
  Function *external(Duplicate D, llvm::ArrayRef<const Expr *> Arguments);
  VirtualTables &tables() { return Tables; }
  /// The stand-in of device_library.h for a function of the C library.
  const clang::FunctionDecl *libraryFunction(const llvm::Twine &Name);
  /// The same for a function of C++'s library. In LibraryTemplates.cpp.
  const clang::FunctionDecl *libraryInstance(const clang::FunctionDecl *F);

  // LeftToHost.cpp

  /// Whether a CPU may leave to the host what cannot be lowered.
  bool callsHost() const;
  /// Lets a CPU run that in place of F, which holds a refusal.
  void leaveToHost(Function *F, Thunk Code) { ForHost[F] = std::move(Code); }
  /// Lowers F at once, to find out whether it could not be.
  bool isLeftToHost(Function *F);
  /// Has the host compute a static local before any entry that uses it. Returns
  /// whether it can.
  bool initialiseEarly(const clang::VarDecl *Static);
  /// The address of the host's code for an excerpt that throws, or null.
  const Expr *throwingThunk(Thunk Code);

  // IndirectCallees.cpp

  /// Each adds the possible callees of a kind of call to the module, and gives
  /// the name that such a call has.
  std::string virtualFamily(const clang::CXXMethodDecl *Method,
                            llvm::StringRef Spaces);
  std::string pointerFamily(clang::QualType T, bool OfMember,
                            llvm::StringRef Spaces);
  /// A function of that type whose address is taken, and that only the host's
  /// own code can call through a pointer, as `vsnprintf`. Null if there is
  /// none.
  const clang::FunctionDecl *hostOnlyCallee(clang::QualType T);

  // LowerTypes.cpp

  /// A reference is a pointer, and a pointer to a function an integer. An array
  /// whose size is not a constant is its first element. A type that the IR has
  /// no form for is a record of bytes.
  const Type *type(clang::QualType T);
  bool isSupported(clang::QualType T);
  /// Whether it is the record that stands for a GNU vector.
  bool isVector(const Type *T) const {
    return T->Fields.size() == 1 && Vectors.lookup(T->member(0)) == T;
  }

  /// Where a member or base lies in its record.
  struct Slot {
    /// Absent if it is empty or overlaps another, and has no field of its own.
    std::optional<unsigned> Field;
    uint64_t Offset = 0;
    /// Of a bit-field, within its field, which is an array of bytes.
    unsigned FirstBit = 0;
  };
  Slot slot(const clang::RecordDecl *Record, const clang::Decl *Member);

  // LowerGlobals.cpp

  Global *global(const clang::VarDecl *D);
  Global *global(const clang::FunctionDecl *D);
  Global *global(const clang::StringLiteral *Text);
  const Expr *addressOfCode(const clang::FunctionDecl *D);
  Global *virtualTable(const clang::CXXRecordDecl *Class, uint64_t Size);
  /// An object of the device's own, which compares equal to the host's.
  Global *typeInfo(clang::QualType T, const Type *Record);
  const Expr *characters(const clang::StringLiteral *Text, const Type *Array);

  // LowerConstants.cpp

  /// Null if the IR cannot spell the value.
  const Expr *constant(const clang::APValue &Value, clang::QualType T);
  /// What a constant was computed to be, which running its initialiser need not
  /// give. Null for other variables.
  const Expr *constantValue(const clang::VarDecl *D);
  /// What value-initialisation gives. Only a pointer to a data member is not
  /// all zero bits.
  const Expr *zero(clang::QualType T);

  clang::ASTContext &Context;
  Module &M;
  HostInterface &Host;
  const FrontendOptions &Options;
  const Reading &How;
  /// Null unless the file has `__offload` functions.
  Overloads *Choices;

private:
  void lowerOnce(llvm::ArrayRef<Region> Regions);
  Function *declare(const Duplicate &D, const llvm::Twine &Prefix);
  /// What other files call it. In ExternalFunctions.cpp.
  std::string linkName(const Duplicate &D);
  /// Makes a root of each function that other files can call.
  void lowerLibrary();
  void exportFunction(const clang::FunctionDecl *F);
  /// Gives each public `alias` a body that calls the function that it names.
  void exportAliases(llvm::ArrayRef<clang::FunctionDecl *> Candidates);
  /// Visits the tables of the objects that the file constructs.
  void
  forEachOwnTable(llvm::function_ref<void(const VirtualTable &,
                                          const clang::CXXRecordDecl *Part)>
                      Visit);
  /// Adds the callees that tell other files about a dynamic class. In
  /// LowerDynamicTypes.cpp.
  void addAnswers(const VirtualTable &Table, const clang::CXXRecordDecl *Part);
  void lowerLibraryBodies();
  /// Asks for the thunks of what the module reaches. In LeftToHost.cpp.
  void addThunks(llvm::ArrayRef<Region> Regions);
  std::string thunkSymbol(const std::string &Key, Thunk Code);
  void addOverrider(const VirtualTable &Table,
                    const clang::CXXMethodDecl *Method, llvm::StringRef Family,
                    llvm::StringRef Spaces, bool BySlot);
  void addPointerCallee(const clang::FunctionDecl *F, llvm::StringRef Spaces);
  void addOverriders(const clang::CXXMethodDecl *Method, llvm::StringRef Family,
                     llvm::StringRef Spaces, bool BySlot);
  /// In ForeignCallees.cpp.
  void addForeignOverriders(const clang::CXXMethodDecl *Method,
                            llvm::StringRef Family);
  void addForeignPointees(clang::QualType Signature, llvm::StringRef Family);
  void addForeignCallees(llvm::StringRef Family,
                         llvm::function_ref<bool(clang::QualType)> IsWanted,
                         llvm::function_ref<Thunk()> Make);
  std::string ownSymbol(llvm::StringRef Key) const;
  Global *addressOnly(const llvm::Twine &Name, clang::SourceLocation Loc,
                      const std::string &Symbol);

  const Type *convert(clang::QualType T);
  Type *declared(const clang::RecordDecl *D);
  const Type *defined(const clang::RecordDecl *D);
  std::string symbol(const clang::NamedDecl *D);
  Global *literal(llvm::StringRef Name, const Expr *Init, bool Constant);
  const Expr *address(const clang::APValue &Value, const Type *Ty);
  const Expr *memberPointer(const clang::APValue &Value, clang::QualType T);
  const Expr *record(const clang::APValue &Value, clang::QualType T,
                     Stage Whole = {}, int64_t Offset = 0);

  Builder B;
  llvm::ArrayRef<ParseError> Errors;
  clang::ASTNameGenerator Mangler;
  VirtualTables Tables;
  std::optional<llvm::SetVector<const clang::FunctionDecl *>> Taken;
  llvm::DenseSet<std::pair<const clang::Decl *, llvm::StringRef>> InFamily;
  std::optional<std::vector<ForeignSource>> Foreign;
  llvm::DenseSet<const clang::Type *> ForeignSignatures;
  bool IsLibrary = false;
  std::map<Duplicate, Function *> Functions, Externals;
  llvm::SmallVector<Duplicate, 0> QueuedBodies;
  llvm::DenseMap<const Function *, Thunk> ForHost;
  /// A function that is read again declares its statics and classes anew. These
  /// find the earlier ones, by symbol and by what a record consists of.
  llvm::StringMap<Global *> BySymbol;
  llvm::StringMap<Type *> RecordsByForm;
  const Type *MethodPointer = nullptr, *TypeInfoRecord = nullptr;
  llvm::DenseMap<const void *, Global *> Globals;
  llvm::StringMap<Global *> Strings;
  llvm::DenseMap<const clang::Type *, const Type *> Types;
  llvm::DenseMap<const clang::Decl *, Type *> Records;
  /// By the array of their elements.
  llvm::DenseMap<const Type *, Type *> Vectors;
  llvm::DenseSet<const clang::Decl *> DefinedRecords;
  llvm::SmallVector<const clang::RecordDecl *> QueuedRecords;
  llvm::DenseMap<std::pair<const clang::Decl *, const clang::Decl *>, Slot>
      Slots;
};

} // namespace offloadcc

#endif
