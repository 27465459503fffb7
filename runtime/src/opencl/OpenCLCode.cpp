#include "opencl/OpenCLCode.h"

#include "Error.h"
#include "image/DiskCache.h"
#include "image/ImageChoice.h"
#include "opencl/OpenCLCompiler.h"
#include "opencl/OpenCLStack.h"

#include <cstdlib>

namespace offloadcc::runtime {

static bool hasCompiler(cl_device_id Id) {
  return deviceInfo<cl_bool>(Id, CL_DEVICE_COMPILER_AVAILABLE) != 0;
}

static bool suits(const Image &Form, const Image &Code, cl_device_id Id) {
  const std::string_view Format = Form.get("format");
  if (needsChosenStack(Code))
    return false;
  if (Format == "opencl-binary")
    return Form.get("driver") == driverOf(Id);
  if (Format == "amdhsa")
    return Form.get("architecture") == amdArchitecture(Id);
  // Only the source can do without the device's own division.
  return Format == "spirv" && hasCompiler(Id) &&
         (Code.get("divides").empty() ||
          hasFloatAbility(Id, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)) &&
         intermediateLanguages(Id).find(Form.get("il")) != std::string::npos;
}

/// The best comes first.
static std::vector<const Image *> formsFor(const Image &Code, cl_device_id Id) {
  std::vector<const Image *> Forms;
  for (const std::string_view Format : {"opencl-binary", "amdhsa", "spirv"})
    for (const Image &Form : Code.compiled())
      if (Form.get("format") == Format && mayUse(Form) && suits(Form, Code, Id))
        Forms.push_back(&Form);
  if (mayUse(Code) && hasCompiler(Id))
    Forms.push_back(&Code);
  return Forms;
}

std::string whyNoOpenCLCodeFor(const Image &Code, cl_device_id Id) {
  if (!formsFor(Code, Id).empty())
    return "";
  if (!mayUse(Code))
    return whySourceIsBarred(Code);
  return "the OpenCL device '" + deviceText(Id, CL_DEVICE_NAME) +
         "' has no compiler, and the program has no binary for it";
}

/// What drivers add to a build by themselves.
static std::string optionsOfDrivers() {
  std::string Options;
  for (const char *Variable :
       {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
        "AMD_OCL_BUILD_OPTIONS_APPEND", "OCLGRIND_BUILD_OPTIONS"})
    if (const char *Value = std::getenv(Variable))
      Options.append(" ").append(Variable).append(" ").append(Value);
  return Options;
}

/// Sets the handle and the origin.
static void buildForm(OpenCLProgram &Result, const Image &Form, bool IsSource,
                      const OpenCLCompiler &Compiler, cl_device_id Id) {
  const std::string_view Format = Result.Origin = Form.get("format");
  if (!IsSource && Format != "spirv") {
    Result.Handle = Compiler.fromBinary(Form.payload());
    return;
  }
  const auto Build = [&] {
    Result.Handle = IsSource ? Compiler.fromSource(Form.payload())
                             : Compiler.fromSpirv(Form.payload());
  };
  // PoCL 3 complains on standard error of the debug information in its own
  // binaries. It has a cache of its own.
  if ((Compiler.options() + " ").find(" -g ") != std::string::npos &&
      deviceText(Id, CL_DEVICE_VERSION).find("PoCL") != std::string::npos &&
      deviceText(Id, CL_DRIVER_VERSION).starts_with("3."))
    return Build();
  const CacheEntry Entry(Compiler.options() + optionsOfDrivers(),
                         {Format, driverOf(Id), Form.payload()});
  if (const std::optional<std::string> Kept = Entry.read()) {
    try {
      Result.Handle = Compiler.fromBinary(*Kept);
      Result.Origin = "cache";
      return;
    } catch (const Error &Failure) {
      Result.noteRefusal("cache", Failure.what());
    }
  }
  Build();
  // A driver may do much more work to give a binary.
  if (Entry.isWritable())
    if (const std::string Binary = binaryOf(Result.Handle); !Binary.empty())
      Entry.write(Binary);
}

OpenCLProgram buildOpenCLProgram(const Image &Code, cl_context Context,
                                 cl_device_id Id) {
  Code.requireFormat("opencl-c");
  std::string Options = optionsFor(Code);
  if (!Code.get("recursive").empty())
    Options += " -DOFFLOADCC_OPENCL_STACK=" + std::to_string(stackBytes(Id));
  const OpenCLCompiler Compiler(Context, Id, Options);
  const std::vector<const Image *> Forms = formsFor(Code, Id);
  OpenCLProgram Result{{Code}};
  for (const Image *Form : Forms) {
    try {
      buildForm(Result, *Form, Form == &Code, Compiler, Id);
      return Result;
    } catch (const Error &Failure) {
      if (Form == Forms.back())
        throw;
      Result.noteRefusal(Form->get("format"), Failure.what());
    }
  }
  throw Error(whyNoOpenCLCodeFor(Code, Id));
}

} // namespace offloadcc::runtime
