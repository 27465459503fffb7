#ifndef OFFLOADCC_RUNTIME_PROCESS_DRIVERNEEDS_H
#define OFFLOADCC_RUNTIME_PROCESS_DRIVERNEEDS_H

namespace offloadcc::runtime {

/// While one exists the process has the settings that drivers take for granted:
/// a child, such as PoCL's linker, can be waited for, and a new thread has room
/// for a compiler. The calling thread must block SIGCHLD meanwhile, since a
/// handler could reap that child.
class DriverNeeds {
public:
  DriverNeeds();
  DriverNeeds(const DriverNeeds &) = delete;
  DriverNeeds &operator=(const DriverNeeds &) = delete;
  ~DriverNeeds();
};

} // namespace offloadcc::runtime

#endif
