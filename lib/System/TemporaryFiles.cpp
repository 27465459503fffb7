#include "offloadcc/System/TemporaryFiles.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <climits>
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace offloadcc {

static char TemporaryFolder[PATH_MAX];

static int openFolder(int In, const char *Name) {
  return openat(In, Name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
}

void makeTemporaryFolder() {
  SmallString<128> Path;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Path);
  sys::path::append(Path, "offloadcc-XXXXXX");
  std::string Name = Path.str().str();
  if (!mkdtemp(Name.data()))
    return;
  Name.copy(TemporaryFolder, sizeof TemporaryFolder - 1);
  // LLVM replaces each `%` in the path of a temporary file by a random digit.
  if (StringRef(Name).contains('%'))
    Name = "/proc/self/fd/" + std::to_string(openFolder(AT_FDCWD, Name.data()));
  setenv("TMPDIR", Name.c_str(), /*replace=*/1);
}

/// LLVM's own way allocates memory.
static void removeTree(int In, const char *Name) {
  int Folder = openFolder(In, Name);
  if (Folder < 0) {
    unlinkat(In, Name, 0);
    return;
  }
  // Others may still be adding files.
  for (int Tries = 10;
       unlinkat(In, Name, AT_REMOVEDIR) != 0 && errno == ENOTEMPTY && Tries > 0;
       --Tries) {
    lseek(Folder, 0, SEEK_SET);
    alignas(dirent64) char Entries[1024];
    for (ssize_t Size = 0;
         (Size = getdents64(Folder, Entries, sizeof Entries)) > 0;)
      for (ssize_t At = 0; At < Size;) {
        const auto *Entry = reinterpret_cast<const dirent64 *>(&Entries[At]);
        At += Entry->d_reclen;
        if (StringRef Each = Entry->d_name; Each != "." && Each != "..")
          removeTree(Folder, Entry->d_name);
      }
  }
  close(Folder);
}

void removeTemporaryFolder() {
  if (*TemporaryFolder)
    removeTree(AT_FDCWD, TemporaryFolder);
}

Expected<std::string> makeTemporaryFile(StringRef Extension) {
  SmallString<128> Path;
  if (std::error_code Fault = sys::fs::createTemporaryFile(
          "offloadcc", Extension.drop_front(), Path))
    return createFileError(
        sys::path::parent_path(Path),
        createStringError("cannot make a temporary file: " + Fault.message()));
  return Path.str().str();
}

std::string temporaryFile(StringRef Extension, DiagnosticPrinter &Printer) {
  std::string Path;
  if (Error E = makeTemporaryFile(Extension).moveInto(Path))
    Printer.print({Diag::Refused, {}, toString(std::move(E))});
  return Path;
}

} // namespace offloadcc
