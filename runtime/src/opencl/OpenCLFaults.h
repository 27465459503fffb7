#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLFAULTS_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLFAULTS_H

namespace offloadcc::runtime {

/// PoCL runs kernels on threads of this process, where a fault is a signal.
/// While one of these exists, such a signal ends the program with a message.
/// A fault in any other code goes to the handler that the program had.
class KernelsRunningHere {
public:
  KernelsRunningHere();
  KernelsRunningHere(const KernelsRunningHere &) = delete;
  KernelsRunningHere &operator=(const KernelsRunningHere &) = delete;
  ~KernelsRunningHere();
};

} // namespace offloadcc::runtime

#endif
