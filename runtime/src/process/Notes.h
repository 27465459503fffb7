// Finding what our ELF notes mark in the program and its libraries.

#ifndef OFFLOADCC_RUNTIME_PROCESS_NOTES_H
#define OFFLOADCC_RUNTIME_PROCESS_NOTES_H

#include <cstdint>
#include <string>
#include <vector>

namespace offloadcc::runtime {

/// The objects of one kind, in the order in which their modules were loaded.
std::vector<const void *> notedObjects(uint32_t Kind);

/// The targets that some kernel or block was built for, in the order of the
/// build.
std::vector<std::string> notedTargets();

/// Keeps the module that holds an object from being unloaded.
void keepLoaded(const void *Object);

} // namespace offloadcc::runtime

#endif
