#include "RuntimeChoice.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace offloadcc {

bool namesOnlyCpus(const Options &Given) {
  return all_of(Given.Targets, [](const Target *T) { return T->isNative(); });
}

/// Every file that the linker may read, apart from the runtime.
static std::vector<std::string> inputsOf(ArrayRef<const char *> Arguments) {
  std::vector<std::string> Files;
  std::vector<StringRef> Folders, Libraries;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    StringRef Argument = Arguments[I];
    if (Argument == "-o")
      ++I;
    else if (Argument.consume_front("-L"))
      Folders.push_back(Argument);
    else if (Argument != FullRuntime && Argument.consume_front("-l"))
      Libraries.push_back(Argument);
    else if (!Argument.starts_with("-"))
      Files.push_back(Argument.str());
  }
  for (StringRef Library : Libraries)
    for (StringRef Folder : Folders) {
      size_t Before = Files.size();
      for (const std::string &Name :
           {("lib" + Library + ".so").str(), ("lib" + Library + ".a").str(),
            Library.substr(1).str()})
        if (sys::fs::is_regular_file(Folder + "/" + Name))
          Files.push_back((Folder + "/" + Name).str());
      if (Files.size() != Before)
        break;
    }
  return Files;
}

opt::ArgStringList chooseRuntime(opt::ArgStringList Arguments,
                                 const Options &Given) {
  // A program with no kernel of its own may be there to load those of others.
  bool IsForCpu = namesOnlyCpus(Given);
  for (const std::string &Path : inputsOf(Arguments)) {
    // The linker reports what is missing.
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
    if (!File)
      continue;
    // Whatever its format, a file that calls a function spells out its name. A
    // thin archive does not hold its members, so they could be anything.
    StringRef Bytes = (*File)->getBuffer();
    if (Bytes.contains("offloadcc_upload") || Bytes.starts_with("!<thin>"))
      return Arguments;
    IsForCpu |=
        Bytes.contains("offloadcc_call") || Bytes.contains("offloadcc_run");
  }
  if (IsForCpu)
    std::ranges::replace_if(
        Arguments, [](StringRef Argument) { return Argument == FullRuntime; },
        CpuRuntime.data());
  return Arguments;
}

} // namespace offloadcc
