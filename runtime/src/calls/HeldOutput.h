#ifndef OFFLOADCC_RUNTIME_CALLS_HELDOUTPUT_H
#define OFFLOADCC_RUNTIME_CALLS_HELDOUTPUT_H

#include <cstdint>
#include <cstdio>
#include <iosfwd>
#include <string>
#include <vector>

namespace offloadcc::runtime {

/// The standard streams of C and of C++.
enum class Outlet : uint8_t { Stdout, Stderr, Cout, Cerr, Clog };

/// Null for those of C.
std::ostream *cxxStreamOf(Outlet To);

/// `Output` stands for `stdout`. If it is that of a HeldOutput, the text for
/// any other stream waits there too.
void deliver(std::FILE *Output, Outlet To, std::string_view Text,
             bool Flushes = false);

/// Text, and the stretches of it that are not for `stdout`.
struct Printed {
  struct Stretch {
    Outlet To;
    size_t Begin, End;
  };
  std::string Text;
  std::vector<Stretch> Others;

  void deliverTo(std::FILE *Output) const;
};

/// A stream that keeps what is printed to it for later.
class HeldOutput {
public:
  HeldOutput();
  HeldOutput(const HeldOutput &) = delete;
  HeldOutput &operator=(const HeldOutput &) = delete;
  ~HeldOutput();

  std::FILE *stream() const { return Stream; }
  /// All that has been printed so far.
  Printed contents() const;

private:
  friend void deliver(std::FILE *, Outlet, std::string_view, bool);

  std::vector<Printed::Stretch> Others;
  char *Bytes = nullptr;
  size_t Size = 0;
  std::FILE *Stream;
};

/// Prints all held output, oldest stream first. For a program that is about to
/// end with a failure.
void releaseHeldOutput();

} // namespace offloadcc::runtime

#endif
