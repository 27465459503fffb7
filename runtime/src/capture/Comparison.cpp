#include "capture/Comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace offloadcc::runtime {

/// Small integers read as subnormal numbers, and must not pass for close ones.
template <typename Real>
static bool isClose(const char *Expected, const char *Actual,
                    double Tolerance) {
  Real First, Second;
  std::memcpy(&First, Expected, sizeof First);
  std::memcpy(&Second, Actual, sizeof Second);
  return std::isnormal(First) && std::isnormal(Second) &&
         std::abs(First - Second) <=
             Tolerance * std::max(std::abs(First), std::abs(Second));
}

Comparison::Comparison(uint64_t Address, std::string_view Expected,
                       std::string_view Actual, Leeway Tolerance) {
  const auto Passes = [&]<typename Real>(size_t At, Real) {
    const size_t Into = (Address + At) % sizeof(Real);
    return Into <= At && At - Into + sizeof(Real) <= Expected.size() &&
           isClose<Real>(&Expected[At - Into], &Actual[At - Into],
                         Tolerance.Relative);
  };
  for (size_t At = 0; At < Expected.size(); ++At) {
    if (Expected[At] == Actual[At])
      continue;
    if (Tolerance.Relative > 0 &&
        (Tolerance.Floats ? Passes(At, 0.0F) : Passes(At, 0.0)))
      ++Tolerated;
    else if (Different++ == 0)
      First = At;
  }
}

} // namespace offloadcc::runtime
