#include "Jobs.h"
#include "offloadcc/System/Installation.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Options/Options.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
namespace flags = clang::options;

namespace offloadcc {
namespace {

std::vector<std::string> codeFlags(const opt::ArgList &Arguments) {
  opt::ArgStringList Found;
  // The IR holds what the floating-point options say, so they are not here.
  for (const opt::Arg *A : Arguments.filtered(
           flags::OPT_O_Group, flags::OPT_m_Group, flags::OPT_g_Group,
           flags::OPT_target, flags::OPT__sysroot_EQ, flags::OPT_fPIC,
           flags::OPT_fpic, flags::OPT_fPIE, flags::OPT_fpie,
           flags::OPT_fno_pic, flags::OPT_fno_pie, flags::OPT_fsanitize_EQ,
           flags::OPT_fno_sanitize_EQ, flags::OPT_fno_strict_aliasing,
           flags::OPT_fno_omit_frame_pointer, flags::OPT_fsanitize_recover_EQ,
           flags::OPT_fno_sanitize_recover_EQ, flags::OPT_ffile_prefix_map_EQ,
           flags::OPT_fdebug_prefix_map_EQ,
           flags::OPT_fdebug_compilation_dir_EQ, flags::OPT_fcf_protection_EQ))
    A->render(Arguments, Found);
  return {Found.begin(), Found.end()};
}

void useColours(bool Wanted) {
  errs().enable_colors(Wanted);
  if (Wanted)
    WithColor::setAutoDetectFunction([](const raw_ostream &) { return true; });
}

} // namespace

bool planAndRunJobs(const Options &Given, bool IsCxx,
                    DiagnosticPrinter &Printer) {
  auto ForClang = to_vector(map_range(
      Given.ForClang, [](const std::string &Each) { return Each.c_str(); }));
  unsigned MissingIndex = 0, MissingCount = 0;
  opt::InputArgList Users =
      clang::getDriverOptTable().ParseArgs(ForClang, MissingIndex, MissingCount,
                                           opt::Visibility(flags::ClangOption));
  Toolchain Tools{.Clang = OFFLOADCC_CLANG,
                  .Headers = installedHeaders(),
                  .CodeFlags = codeFlags(Users),
                  .Output = Users.getLastArgValue(flags::OPT_o).str()};
  if (Tools.Headers.find_first_of("\"\r\n") != std::string::npos) {
    Printer.print({Diag::FileFault,
                   {},
                   Tools.Headers,
                   "an #include cannot name a path with a double quote or a "
                   "line break; move the installation"});
    return false;
  }

  // Our headers stand in for Xsuite's own, wherever those are.
  std::vector<const char *> Arguments = {
      OFFLOADCC_CLANG,
      IsCxx ? "--driver-mode=g++" : "--driver-mode=gcc",
      "--start-no-unused-arguments",
      Users.MakeArgString("-I" + Tools.Headers),
      "-Wno-duplicate-decl-specifier",
      "--end-no-unused-arguments"};
  if (Given.Parallel)
    Arguments.insert(Arguments.end() - 1,
                     {"-D__OFFLOADCC_PARALLEL__",
                      Users.MakeArgString("-isystem" + Tools.Headers +
                                          "/offloadcc/parallel")});
  append_range(Arguments, ForClang);
  // A last option that lacks its value must not take one of ours.
  if (MissingCount == 0) {
    append_values(Arguments, "--start-no-unused-arguments",
                  Users.MakeArgString("-L" + installedPath("lib")));
    // The link step reads an object's symbols, so it needs more than bitcode.
    Arguments.push_back("-ffat-lto-objects");
    if (Given.emitsText())
      Arguments.push_back("-c");
  }

  std::unique_ptr<clang::DiagnosticOptions> Shown =
      clang::CreateAndPopulateDiagOpts(Arguments);
  useColours(Shown->ShowColors);
  auto *Text = new clang::TextDiagnosticPrinter(errs(), *Shown);
  Text->setPrefix("offloadcc");
  clang::DiagnosticsEngine Engine(clang::DiagnosticIDs::create(), *Shown, Text);
  clang::ProcessWarningOptions(Engine, *Shown, *vfs::getRealFileSystem(),
                               /*ReportDiags=*/false);
  clang::driver::Driver Clang(OFFLOADCC_CLANG, sys::getDefaultTargetTriple(),
                              Engine);

  std::unique_ptr<clang::driver::Compilation> Plan(
      Clang.BuildCompilation(Arguments));
  if (!Plan || Engine.hasErrorOccurred())
    return false;
  if (Users.hasArg(flags::OPT__HASH_HASH_HASH)) {
    Plan->getJobs().Print(errs(), "\n", /*Quote=*/true);
    return true;
  }
  return runJobs(*Plan, Given, Tools, Printer);
}

} // namespace offloadcc
