#include "ModuleLowering.h"
#include "../AST/WrittenSpaces.h"
#include "../FunctionLowering/FunctionLowering.h"
#include "clang/Sema/Sema.h"

using namespace llvm;

namespace offloadcc {

ModuleLowering::ModuleLowering(clang::ASTContext &Context, Module &M,
                               HostInterface &Host,
                               const FrontendOptions &Options,
                               const Reading &How, ArrayRef<ParseError> Errors,
                               Overloads *Choices)
    : Context(Context), M(M), Host(Host), Options(Options), How(How),
      Choices(Choices), B(M), Errors(Errors), Mangler(Context), Tables(*this) {
  M.Wraps = Context.getLangOpts().isSignedOverflowDefined();
  M.Cxx = Context.getLangOpts().CPlusPlus;
}

Location ModuleLowering::location(clang::SourceLocation Loc) {
  const clang::SourceManager &Sources = Context.getSourceManager();
  clang::PresumedLoc At = Sources.getPresumedLoc(Sources.getFileLoc(Loc));
  // What goes wrong in our library is reported where the user calls it.
  if (At.isInvalid() ||
      StringRef(At.getFilename()).contains("offloadcc/device_library"))
    return {};
  SmallString<128> File = StringRef(At.getFilename());
  // Locations end up in the object, so -ffile-prefix-map must hold for them.
  Context.getLangOpts().remapPathPrefix(File);
  return {M.save(File), At.getLine(), At.getColumn()};
}

const clang::FunctionDecl *
ModuleLowering::definitionOf(const clang::FunctionDecl *F) {
  const clang::FunctionDecl *Found = nullptr;
  // An instance that has an error has lost its body, and will say so.
  if (const clang::FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
      Pattern && Pattern->hasBody() && !F->hasBody() && F->isUsed() &&
      F->getTemplateSpecializationKind() == clang::TSK_ImplicitInstantiation)
    return F;
  return F->hasBody(Found) && Found->getBody() &&
                 !Found->isInlineBuiltinDeclaration() && !Found->isWeak()
             ? Found
             : nullptr;
}

void ModuleLowering::instantiate(const clang::FunctionDecl *Wanted) {
  auto *F = const_cast<clang::FunctionDecl *>(Wanted);
  constexpr auto Elsewhere = clang::TSK_ExplicitInstantiationDeclaration;
  // A library leaves the host's AST as it is.
  if (IsLibrary || F->hasBody() ||
      F->getTemplateSpecializationKind() != Elsewhere)
    return;
  F->setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation);
  How.Sema->InstantiateFunctionDefinition(F->getLocation(), F,
                                          /*Recursive=*/true);
  F->setTemplateSpecializationKind(Elsewhere);
}

Definition ModuleLowering::definition(const Duplicate &D) {
  if (!Choices || D.Overridden)
    return Definition::of(D.Source, Errors);
  Definition Found = Choices->definition(D);
  if (Found.Body && Found.Body != D.Source->getBody())
    Tables.addClassesIn(Found.Body);
  return Found;
}

static std::string describe(const clang::FunctionDecl *F) {
  std::string Text;
  raw_string_ostream Out(Text);
  const clang::PrintingPolicy &Policy = F->getASTContext().getPrintingPolicy();
  F->getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  Out << '(';
  interleaveComma(F->parameters(), Out, [&](const clang::ParmVarDecl *P) {
    // What `__outer` has become stands after the pointer that it belongs to.
    std::string Type = P->getType().getUnqualifiedType().getAsString(Policy);
    constexpr StringLiteral Attribute = " __attribute__((noderef))";
    if (size_t At = Type.find(Attribute); At != std::string::npos)
      Type = "__outer " + Type.erase(At, Attribute.size());
    Out << Type;
  });
  Out << ')';
  StringRef Name = Text;
  Name.consume_front("__offloadcc_");
  return Name.str();
}

Function *ModuleLowering::function(Duplicate D) {
  instantiate(D.Source);
  const clang::FunctionDecl *Defined = definitionOf(D.Source);
  const clang::FunctionDecl *F = D.Source = Defined ? Defined : D.Source;
  if (!D.In.Class &&
      isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(F))
    D.In = {cast<clang::CXXMethodDecl>(F)->getParent()};
  if (auto Known = Functions.find(D); Known != Functions.end())
    return Known->second;

  bool HasOwnBody = (Defined || D.Weak) && !D.Overridden;
  Function *New = declare(D, HasOwnBody ? "" : "call_");
  // With overloads, one function may be read otherwise in each file.
  if (HasOwnBody && Options.PrepareLinking && !How.HasOverloads &&
      F->isExternallyVisible() && !D.isBound())
    New->Symbol = linkName(D);
  QueuedBodies.push_back(D);
  return Functions[D] = New;
}

/// Marks the iterators by which a standard algorithm is given its range.
static void markRange(const clang::FunctionDecl &F, Function &Lowered) {
  ArrayRef<clang::ParmVarDecl *> Written = F.parameters();
  const auto *Last = find_if(Written, [](const clang::ParmVarDecl *P) {
    return P->getName() == "__last";
  });
  // Only these are sure to step through the memory between two of them.
  auto IsContiguous = [](clang::QualType T) {
    const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    return Class ? Class->getName() == "__normal_iterator" : T->isPointerType();
  };
  if (F.isInStdNamespace() && Last != Written.end() &&
      Written.front()->getName() == "__first" &&
      IsContiguous(Written.front()->getType()) &&
      Lowered.Parameters.size() == Written.size())
    for (Variable *P :
         ArrayRef(Lowered.Parameters).take_front(Last - Written.begin() + 1))
      P->InRange = true;
}

Function *ModuleLowering::declare(const Duplicate &D, const Twine &Prefix) {
  const clang::FunctionDecl *F = D.Source;
  clang::QualType Result =
      D.Overridden ? D.Overridden->getReturnType() : definition(D).Result;
  B.Loc = location(F->getLocation());
  std::string Name = identifier(F, "");
  if (StringRef(Name).starts_with("__offloadcc_"))
    Name.replace(0, strlen("__offloadcc"), "device");
  Function *New =
      B.function(Prefix + Name,
                 isPassedInMemory(Result) ? M.Types.voidType() : type(Result));
  New->Description = describe(F);
  New->InLibrary =
      Context.getSourceManager().isInSystemHeader(F->getLocation());
  if (const auto *Counter =
          dyn_cast<clang::ClassTemplateSpecializationDecl>(F->getDeclContext());
      Counter && Counter->isInStdNamespace() &&
      Counter->getName() == "_Sp_counted_base" &&
      Counter->getTemplateArgs()[0].getAsIntegral() == /*_S_atomic=*/2) {
    New->AddsOwner = F->getNameAsString() == "_M_add_ref_copy";
    New->DropsOwner = F->getNameAsString() == "_M_release";
  }
  New->MultipliesComplex = isAnnotated(F, "offloadcc.multiplies_complex");
  if (isAnnotated(F, "offloadcc.approximates_complex"))
    New->Approximates = Name.substr(strlen("device_"));
  if (hasThis(F))
    New->Parameters.push_back(
        B.variable("this", type(cast<clang::CXXMethodDecl>(F)->getThisType())));
  if (isPassedInMemory(Result))
    New->Parameters.push_back(
        B.variable("result", M.Types.pointer(type(Result))));
  for (const clang::ParmVarDecl *P : F->parameters())
    New->Parameters.push_back(FunctionLowering::variableFor(*this, P));
  markRange(*F, *New);
  if (F->isVariadic())
    New->Parameters.push_back(
        B.variable("arguments", M.Types.pointer(M.Types.voidType())));
  return New;
}

const clang::FunctionDecl *ModuleLowering::libraryFunction(const Twine &Name) {
  return Context.getTranslationUnitDecl()
      ->lookup(&Context.Idents.get(("__offloadcc_" + Name).str()))
      .find_first<clang::FunctionDecl>();
}

void ModuleLowering::lowerOnce(ArrayRef<Region> Regions) {
  M.Roots.clear();
  Functions.clear();
  InFamily.clear();
  for (const Region &R : Regions) {
    B.Loc = location(R.Slot        ? R.Asked
                     : R.Statement ? R.Statement->Whole->getBeginLoc()
                                   : R.Function->getLocation());
    std::string Name = identifier(R.Function, "");
    std::string Kind = !R.Statement             ? "kernel"
                       : R.Statement->isMap()   ? "map"
                       : R.Statement->isOffer() ? "parallel"
                                                : "block";
    Function *Entry =
        B.function(R.Statement ? Name + "_" + Kind : Name, M.Types.voidType());
    Entry->Role = Function::Entry;
    Entry->IsBlock = Kind == "block";
    Entry->Description = R.Statement ? "the " + Kind + " in '" + Name + "'"
                                     : "kernel '" + Name + "'";
    if ((Entry->Optional = R.Statement && R.Statement->isOffer()))
      Entry->Description = R.Statement->Offer;
    Entry->Exported = !R.Statement && R.Function->isExternallyVisible() &&
                      R.Function->getReturnType()->isVoidType();
    auto [It, New] = Host.Entries.try_emplace(R.Key);
    if (New)
      It->second.Symbol =
          formatv("offloadcc_{0}_{1}", Host.UnitId, Host.Entries.size());
    Entry->Symbol = It->second.Symbol;
    FunctionLowering(*this, *Entry, {.Source = R.Function, .Spaces = "host"})
        .lowerEntry(R, It->second);
    M.Roots.push_back(Entry);
  }
  while (!QueuedBodies.empty()) {
    Duplicate D = QueuedBodies.pop_back_val();
    FunctionLowering(*this, *Functions[D], D).lowerFunction();
  }
}

void ModuleLowering::lower(ArrayRef<Region> Regions) {
  if (!Choices) {
    lowerOnce(Regions);
    addThunks(Regions);
    return;
  }
  Choices->settle(M, [&] { lowerOnce(Regions); });
  B.Loc = location(Choices->unsettled());
  if (B.Loc)
    for (Function *Entry : M.Roots)
      Entry->Body = B.collect(
          [&] { B.emitText(Stmt::Refuse, message(Diag::Unsettled)); });
}

} // namespace offloadcc
