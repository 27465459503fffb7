// Exit handlers run from the latest to the earliest, so those of a driver would
// take it apart before the program's static destructors, which may still
// launch.

#ifndef OFFLOADCC_RUNTIME_PROCESS_DRIVEREXIT_H
#define OFFLOADCC_RUNTIME_PROCESS_DRIVEREXIT_H

namespace offloadcc::runtime {

/// Does the job of `__cxa_atexit`. At exit, a handler from a driver's library
/// waits until those of the program have run.
int registerExitHandler(void (*Function)(void *), void *Argument, void *Module);

} // namespace offloadcc::runtime

#endif
