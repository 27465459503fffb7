#ifndef OFFLOADCC_RUNTIME_CAPTURE_CAPTUREFILE_H
#define OFFLOADCC_RUNTIME_CAPTURE_CAPTUREFILE_H

#include "memory/Span.h"

#include <string>

namespace offloadcc::runtime {

/// One call of a kernel or block. Addresses are those of the process that made
/// it. docs/data.md gives the file's format.
struct CapturedCall {
  struct Memory {
    uint64_t Address;
    std::string Before, After;
  };
  struct Name {
    std::string Text;
    uint64_t Address;
    /// The end of the memory around it.
    uint64_t End;
  };

  std::string Entry, Location, Target;
  /// Of the program or library that holds the entry.
  uint64_t ModuleHash = 0, ModuleBase = 0;
  uint64_t EntryAddress = 0;
  std::optional<int64_t> ThreadCount;
  std::vector<uint64_t> Arguments;
  std::vector<Name> Names;
  /// Sorted and disjoint.
  std::vector<Memory> Data;
  /// All that the process had mapped, sorted.
  std::vector<Span> Mapped;
  std::string Output;
};

uint64_t hashBytes(std::string_view Bytes);

/// The file appears whole, or not at all, and only its owner can read it.
void writeCapture(const CapturedCall &Call, const std::string &Path);

/// Throws if the file is not a capture, is of another version, or is damaged.
CapturedCall readCapture(const std::string &Path);
/// The same for the bytes of that file.
CapturedCall parseCapture(std::string_view Bytes, const std::string &Path);

} // namespace offloadcc::runtime

#endif
