// Two OpenMP libraries in one process disagree on thread numbers, bind threads
// to the same cores, or abort. So device code uses the one that is there.

#ifndef OFFLOADCC_RUNTIME_OPENMP_OPENMPLIBRARY_H
#define OFFLOADCC_RUNTIME_OPENMP_OPENMPLIBRARY_H

namespace offloadcc::runtime {

/// GCC's interface, which LLVM's and Intel's libraries also have.
class OpenMPLibrary {
public:
  /// Finds the library at the first call, or loads one. It is never unloaded.
  static const OpenMPLibrary &get();

  /// Throws if the library lacks the function.
  void *find(const char *Name) const;

  /// Whether the library takes this thread for the leader of threads that were
  /// left behind by `fork`. It would wait for them forever.
  bool lostThreadsOfCaller() const;

  using Task = void(void *);
  void (*Parallel)(Task *, void *Data, unsigned Threads, unsigned Flags);
  void (*ParallelStart)(Task *, void *Data, unsigned Threads);
  void (*ParallelEnd)();
  int (*MaxThreads)();
  int (*TeamSize)();
  int (*ThreadNumber)();
  int (*Level)();
  int (*InParallel)();
  void (*SetThreads)(int);
  void (*Schedule)(unsigned *Kind, int *Chunk);

private:
  OpenMPLibrary();

  void *Handle;
  bool IsGnu;
};

} // namespace offloadcc::runtime

#endif
