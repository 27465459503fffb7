#ifndef OFFLOADCC_RUNTIME_CALLS_HELDOUTPUT_H
#define OFFLOADCC_RUNTIME_CALLS_HELDOUTPUT_H

#include <cstdio>
#include <string>

namespace offloadcc::runtime {

/// A stream that keeps what is printed to it for later.
class HeldOutput {
public:
  HeldOutput();
  HeldOutput(const HeldOutput &) = delete;
  HeldOutput &operator=(const HeldOutput &) = delete;
  ~HeldOutput();

  std::FILE *stream() const { return Stream; }
  /// All that has been printed so far.
  std::string text() const;
  void print() const;

private:
  char *Bytes = nullptr;
  size_t Size = 0;
  std::FILE *Stream;
};

/// Prints all held output, oldest stream first. For a program that is about to
/// end with a failure.
void releaseHeldOutput();

} // namespace offloadcc::runtime

#endif
