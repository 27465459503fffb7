// Calls into other files, and the names by which the link step matches them.

#include "../AST/HostEffects.h"
#include "../AST/WrittenSpaces.h"
#include "ModuleLowering.h"
#include "StandInBodies.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc {

bool mayBeInOtherFile(const clang::FunctionDecl *F) {
  clang::SrcMgr::CharacteristicKind Header =
      F->getASTContext().getSourceManager().getFileCharacteristic(
          F->getCanonicalDecl()->getLocation());
  if (F->getBuiltinID() || !F->isExternallyVisible() ||
      Header == clang::SrcMgr::C_ExternCSystem)
    return false;
  if (Header == clang::SrcMgr::C_User)
    return true;
  // Build systems pass the headers of any imported library with -isystem.
  const clang::NamedDecl *Outermost = F;
  for (const clang::DeclContext *In = F->getDeclContext(); In;
       In = In->getParent())
    if (const auto *Named = dyn_cast<clang::NamedDecl>(In))
      Outermost = Named;
  std::string Name = identifier(Outermost, "");
  return Name != "std" && !StringRef(Name).starts_with("__");
}

std::string whyNotLowered(const clang::FunctionDecl *F) {
  if (worksOnStream(F))
    return message(Diag::Unsupported, "an I/O stream");
  std::string Name = F->getQualifiedNameAsString();
  return adviceFor(F).empty() ? message(Diag::NoBody, Name)
                              : message(Diag::HiddenState, Name, adviceFor(F));
}

/// The attributes that tell `__offload` functions apart depend on their order
/// in the file, so their mangled names do too.
static std::string deviceOnlyName(const clang::FunctionDecl *F,
                                  const Reading &How) {
  std::string Form;
  raw_string_ostream Out(Form);
  F->getNameForDiagnostic(Out, F->getASTContext().getPrintingPolicy(),
                          /*Qualified=*/true);
  Out << F->getType().getCanonicalType().getAsString()
      << hasOuterThis(F, How.OuterMethods);
  for (const clang::ParmVarDecl *P : F->parameters())
    for (clang::QualType T = writtenPointee(P->getType()); !T.isNull();
         T = writtenPointee(T))
      Out << isWrittenOuter(T);
  return formatv("{0}.{1:x-}", identifier(F, ""), xxh3_64bits(Form));
}

std::string ModuleLowering::linkName(const Duplicate &D) {
  std::string Name = isDeviceOnly(D.Source) ? deviceOnlyName(D.Source, How)
                                            : Mangler.getName(D.Source);
  if (D.In.Class != D.In.Whole)
    Name += formatv(".{0}.{1}{2}", tableSymbol(D.In.Whole), D.In.Offset,
                    D.In.Whole->isExternallyVisible() ? "" : Host.UnitId);
  return Name;
}

Function *ModuleLowering::external(Duplicate D,
                                   ArrayRef<const Expr *> Arguments) {
  const clang::FunctionDecl *Source = D.Source = D.Source->getCanonicalDecl();
  if (!Source->hasPrototype())
    Source = D.Source = Source->getMostRecentDecl();
  D.Spaces.clear();
  Function *&F = Externals[D];
  if (F && Source->hasPrototype())
    return F;
  F = declare(D, "");
  F->External = mayBeInOtherFile(Source) && !worksOnStream(Source);
  if (F->External)
    F->Symbol = linkName(D);
  // As a library's, what is wrong with it is reported at the call.
  F->InLibrary = true;
  for (const Expr *Argument : Arguments.drop_front(F->Parameters.size()))
    F->Parameters.push_back(B.variable("argument", Argument->Ty));
  B.Loc = {};
  F->Body = B.collect([&] {
    B.emitText(Stmt::Refuse, whyNotLowered(Source));
    // Overloads are chosen before the link.
    emitUnknownEffects(B, *F);
  });
  return F;
}

} // namespace offloadcc
