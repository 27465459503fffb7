// What each followed scalar holds on one path through an iteration.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_TRACEVALUES_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_TRACEVALUES_H

#include "Terms.h"

namespace offloadcc {

/// The Id of a base, and an offset.
using CellKey = std::pair<unsigned, int64_t>;

/// The offset under which a variable keeps what was stored nobody knows where.
constexpr int64_t Anywhere = INT64_MIN;

/// A sorted array, since every branch copies it.
class HeldValues {
public:
  struct Entry {
    CellKey Key;
    const Term *Value;
    bool operator==(const Entry &) const = default;
  };

  llvm::ArrayRef<Entry> all() const { return Entries; }
  llvm::ArrayRef<Entry> partsOf(const Term *Local) const {
    size_t First = position({Local->Id, Anywhere});
    return all().slice(First, position({Local->Id + 1, Anywhere}) - First);
  }
  /// Null if it holds nothing.
  const Term *lookup(CellKey Key) const {
    size_t I = position(Key);
    return I < Entries.size() && Entries[I].Key == Key ? Entries[I].Value
                                                       : nullptr;
  }

  void set(CellKey Key, const Term *Value) {
    Entry *At = Entries.begin() + position(Key);
    if (At != Entries.end() && At->Key == Key)
      At->Value = Value;
    else
      Entries.insert(At, {Key, Value});
  }
  void forget(const Term *Local) {
    llvm::ArrayRef<Entry> Parts = partsOf(Local);
    Entries.erase(Parts.begin(), Parts.end());
  }

  /// For each key of either, what `Join` gives for it and the two values. A
  /// missing value is null, and so is a result that is to be left out. Where
  /// the two agree, that value stays.
  template <typename Joiner>
  HeldValues joined(const HeldValues &Other, Joiner Join) const {
    HeldValues Result;
    Result.Entries.reserve(Entries.size());
    for (llvm::ArrayRef<Entry> A = all(), B = Other.all();
         !A.empty() || !B.empty();) {
      CellKey Key = B.empty() || (!A.empty() && A[0].Key < B[0].Key) ? A[0].Key
                                                                     : B[0].Key;
      const Term *Ours = take(A, Key), *Theirs = take(B, Key);
      if (const Term *Value = Ours == Theirs ? Ours : Join(Key, Ours, Theirs))
        Result.Entries.push_back({Key, Value});
    }
    return Result;
  }

private:
  size_t position(CellKey Key) const {
    return llvm::partition_point(Entries,
                                 [&](const Entry &E) { return E.Key < Key; }) -
           Entries.begin();
  }
  static const Term *take(llvm::ArrayRef<Entry> &Rest, CellKey Key) {
    return !Rest.empty() && Rest[0].Key == Key ? Rest.consume_front().Value
                                               : nullptr;
  }

  llvm::SmallVector<Entry, 0> Entries;
};

} // namespace offloadcc

#endif
