#include "Dialects.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace offloadcc {

static std::vector<StringRef> macrosOf(StringRef Context) {
  return llvm::StringSwitch<std::vector<StringRef>>(Context)
      .Case("cpu_serial", {"XO_CONTEXT_CPU", "XO_CONTEXT_CPU_SERIAL"})
      .Case("cpu_openmp", {"XO_CONTEXT_CPU", "XO_CONTEXT_CPU_OPENMP",
                           "__OFFLOADCC_OPENMP_WORDS__"})
      .Case("opencl", {"XO_CONTEXT_CL", "__OFFLOADCC_OPENCL_WORDS__"})
      .Case("cuda", {"XO_CONTEXT_CUDA", "__OFFLOADCC_CUDA_WORDS__"})
      .Default({});
}

bool isContext(StringRef Name) { return !macrosOf(Name).empty(); }

StringRef ownMacroOf(StringRef Context) {
  assert(isContext(Context) && "only a known context has macros");
  std::vector<StringRef> Macros = macrosOf(Context);
  return *llvm::find_if(llvm::reverse(Macros), [](StringRef Macro) {
    return Macro.starts_with(ContextPrefix);
  });
}

void enterContext(CompilerInvocation &Invocation, StringRef Context) {
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  llvm::erase_if(Options.Macros, [](const auto &Macro) {
    return StringRef(Macro.first).starts_with(ContextPrefix);
  });
  for (StringRef Macro : macrosOf(Context))
    Options.addMacroDef(Macro);
  if (Context == "cpu_openmp") {
    Invocation.getLangOpts().OpenMP = 51;
    Invocation.getLangOpts().OpenMPSimd = false;
  }
}

} // namespace offloadcc
