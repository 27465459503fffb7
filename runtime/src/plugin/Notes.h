// Finding what OFFLOADCC_NOTE has marked in the program and its libraries.

#ifndef OFFLOADCC_RUNTIME_PLUGIN_NOTES_H
#define OFFLOADCC_RUNTIME_PLUGIN_NOTES_H

#include <cstdint>
#include <vector>

namespace offloadcc::runtime {

/// The objects of one kind, in the order in which their modules were loaded.
std::vector<const void *> notedObjects(uint32_t Kind);

/// Keeps the module that holds an object from being unloaded.
void keepLoaded(const void *Object);

} // namespace offloadcc::runtime

#endif
