// NVRTC's interface over the host's C++ compiler.

#include "StandIn.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <set>
#include <span>
#include <spawn.h>
#include <sstream>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

struct _nvrtcProgram {
  std::string Text, Log, Cubin, Ptx;
};

namespace offloadcc::runtime::cuda {

static constexpr int Known[] = {70, 75, 80, 90};

/// Each name that stands between `__global__` and a parameter list.
static std::set<std::string> kernelNames(const std::string &Text) {
  constexpr const char *Letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";
  std::set<std::string> Names;
  for (size_t At = Text.find("__global__"); At != std::string::npos;
       At = Text.find("__global__", At + 1)) {
    const size_t End = Text.find_last_of(Letters, Text.find('(', At)) + 1;
    const size_t Begin = Text.find_last_not_of(Letters, End - 1) + 1;
    Names.insert(Text.substr(Begin, End - Begin));
  }
  return Names;
}

static std::string readFile(const std::string &Path) {
  std::ostringstream Text;
  Text << std::ifstream(Path, std::ios::binary).rdbuf();
  return Text.str();
}

static bool run(std::vector<const char *> Command, const std::string &Log) {
  Command.push_back(nullptr);
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_addopen(&Actions, STDERR_FILENO, Log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t Child = 0;
  int Result = -1;
  if (posix_spawn(&Child, Command[0], &Actions, nullptr,
                  const_cast<char **>(Command.data()), environ) == 0)
    waitpid(Child, &Result, 0);
  posix_spawn_file_actions_destroy(&Actions);
  return Result == 0;
}

CompilerStatus nvrtcCompileProgram(Source Unit, int Count,
                                   const char *const *Options) {
  std::string Folder =
      std::filesystem::temp_directory_path() / "stand-in-cuda-XXXXXX";
  if (!mkdtemp(Folder.data())) {
    Unit->Log = "cannot create " + Folder;
    return CompileFailed;
  }
  const std::string Input = Folder + "/image.cpp";
  const std::string Output = Folder + "/image.so";
  const std::string Expanded = Folder + "/image.ii";
  const auto Compile = [&](std::vector<const char *> Command) {
    Command.insert(Command.begin(),
                   {STAND_IN_HOST_COMPILER, "-std=c++17", "-w", "-nostdinc",
                    "-include", STAND_IN_SHIM, Input.c_str()});
    for (const char *Option : std::span(Options, Count))
      if (std::string_view(Option).starts_with("-D"))
        Command.push_back(Option);
    return run(Command, Folder + "/log");
  };

  std::ofstream(Input) << "#line 1 \"image.cu\"\n" << Unit->Text << '\n';
  // Kernels may be written through macros, or be named in comments.
  bool Succeeded =
      Compile({"-D__global__=__global__", "-E", "-P", "-o", Expanded.c_str()});
  for (const std::string &Name : kernelNames(readFile(Expanded)))
    std::ofstream(Input, std::ios::app) << "__STANDIN_KERNEL(" << Name << ")\n";
  Succeeded =
      Succeeded && Compile({"-D__global__=", "-O1", "-shared", "-fPIC",
                            "-fvisibility=hidden", "-fno-strict-aliasing",
                            "-ffp-contract=off",
                            // A GPU faults where this CPU would not.
                            "-fsanitize=alignment", "-fsanitize-trap=alignment",
                            "-o", Output.c_str()});
  Unit->Log = readFile(Folder + "/log");
  const std::string Library = readFile(Output);
  const std::string Architecture = Options[Count - 1];
  const auto Wrap = [&](bool IsPtx) {
    const BinaryHeader Head{
        BinaryHeader::Expected, Library.size(),
        std::stoi(Architecture.substr(Architecture.find('_') + 1)), IsPtx};
    return std::string(reinterpret_cast<const char *>(&Head), sizeof Head) +
           Library;
  };
  Unit->Ptx = Wrap(true);
  if (Architecture.starts_with("--gpu-architecture=sm_"))
    Unit->Cubin = Wrap(false);
  std::filesystem::remove_all(Folder);
  return Succeeded ? Compiled : CompileFailed;
}

CompilerStatus nvrtcCreateProgram(Source *Unit, const char *Text, const char *,
                                  int, const char *const *,
                                  const char *const *) {
  *Unit = new _nvrtcProgram{Text, {}, {}, {}};
  return Compiled;
}

CompilerStatus nvrtcDestroyProgram(Source *Unit) {
  delete *Unit;
  *Unit = nullptr;
  return Compiled;
}

CompilerStatus nvrtcGetNumSupportedArchs(int *Count) {
  *Count = std::size(Known);
  return Compiled;
}

CompilerStatus nvrtcGetSupportedArchs(int *Architectures) {
  std::ranges::copy(Known, Architectures);
  return Compiled;
}

CompilerStatus nvrtcVersion(int *Major, int *Minor) {
  *Major = 13;
  *Minor = 0;
  return Compiled;
}

#define OFFLOADCC_GETTERS(Name, Field)                                         \
  CompilerStatus nvrtcGet##Name##Size(Source Unit, size_t *Size) {             \
    *Size = Unit->Field.size() + 1;                                            \
    return Compiled;                                                           \
  }                                                                            \
  CompilerStatus nvrtcGet##Name(Source Unit, char *Into) {                     \
    std::memcpy(Into, Unit->Field.c_str(), Unit->Field.size() + 1);            \
    return Compiled;                                                           \
  }
OFFLOADCC_GETTERS(CUBIN, Cubin)
OFFLOADCC_GETTERS(PTX, Ptx)
OFFLOADCC_GETTERS(ProgramLog, Log)

} // namespace offloadcc::runtime::cuda
