// Which OpenMP library device code uses. The results are handles for `dlsym`.

#ifndef OFFLOADCC_RUNTIME_OPENMP_LIBRARYCHOICE_H
#define OFFLOADCC_RUNTIME_OPENMP_LIBRARYCHOICE_H

namespace offloadcc::runtime {

/// The library that the process has, or null.
void *findLoadedOpenMP();

/// For a process that has none. Throws if the machine has none either.
void *loadOpenMP();

} // namespace offloadcc::runtime

#endif
