// The bytes that are sure to have been written at a point in the code.

#ifndef OFFLOADCC_LIB_ANALYSIS_COVERS_H
#define OFFLOADCC_LIB_ANALYSIS_COVERS_H

#include "offloadcc/Analysis/Accesses.h"

namespace offloadcc {

class Covers {
public:
  /// What holds where no path leads.
  static Covers unreachable();

  void add(OuterRoot Root, ByteRange Bytes);
  /// Keeps what also holds on another path.
  void meet(const Covers &Other);
  /// Adds what a loop has written, given what holds at the end of each
  /// iteration. Its index takes every value from `Low` up to `High`.
  void addLoop(const Covers &Iteration, const Symbolic &Index,
               const Symbolic &Low, const Symbolic &High, Symbols &Terms);

  /// The invariant ranges within which a read of `Bytes` sees older data.
  std::vector<ByteRange> exposed(OuterRoot Root, const ByteRange &Bytes,
                                 Symbols &Terms) const;
  const std::vector<std::pair<OuterRoot, ByteRange>> &all() const {
    return Ranges;
  }

private:
  bool Reachable = true;
  std::vector<std::pair<OuterRoot, ByteRange>> Ranges;
};

/// Adds an invariant range to a short list, which may then hold more bytes.
void include(std::vector<ByteRange> &List, ByteRange Bytes, Symbols &Terms);

} // namespace offloadcc

#endif
