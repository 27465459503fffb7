#include "image/ImageChoice.h"

#include "process/SharedLibrary.h"

#include <locale>

namespace offloadcc::runtime {

/// Options can name files, so a privileged program takes none.
static const char *usersOptions(const Image &Code) {
  std::string Variable = "OFFLOADCC_";
  for (const char Letter : Code.get("target"))
    Variable += std::toupper(Letter, std::locale::classic());
  return pathInVariable((Variable + "_OPTIONS").c_str());
}

static const char *namedFormat() {
  return pathInVariable("OFFLOADCC_IMAGE_FORMAT");
}

std::string optionsFor(const Image &Code) {
  std::string Options(Code.get("options"));
  if (const std::string_view ToLink = Code.get("link-options"); !ToLink.empty())
    Options.append(" ").append(ToLink);
  if (const char *More = usersOptions(Code))
    Options.append(" ").append(More);
  return Options;
}

bool mayUse(const Image &Form) {
  if (const char *Named = namedFormat())
    return Form.get("format") == Named;
  return Form.get("architecture").empty() || !usersOptions(Form);
}

std::string whySourceIsBarred(const Image &Code) {
  if (mayUse(Code))
    return "";
  return "OFFLOADCC_IMAGE_FORMAT is '" + std::string(namedFormat()) +
         "', and no image of that format fits the device";
}

} // namespace offloadcc::runtime
