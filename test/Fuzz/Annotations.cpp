// The pass that turns comment annotations into code.

#include "Frontend/Dialects/Dialects.h"
#include "clang/Basic/LangOptions.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace offloadcc;

static clang::LangOptions cxx() {
  clang::LangOptions Language;
  std::vector<std::string> Includes;
  clang::LangOptions::setLangDefaults(Language, clang::Language::CXX, Triple(),
                                      Includes);
  return Language;
}

/// As Clang counts them: a line ends in LF, CR or CRLF.
static size_t linesOf(StringRef Text) {
  return Text.count('\n') + Text.count('\r') - Text.count("\r\n");
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Start, size_t Size) {
  static const clang::LangOptions Language = cxx();
  const std::string Source(Start, Size);
  const AnnotatedText Result =
      applyCommentAnnotations(Source, "opencl", Language);
  if (!Result.Text.empty() && linesOf(Result.Text) != linesOf(Source))
    reportFatalInternalError("a line has moved");
  for (const AnnotatedText::Finding &Each : Result.Findings)
    if (Each.Offset >= Size)
      reportFatalInternalError("a finding lies outside the file");
  return 0;
}
