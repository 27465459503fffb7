// How a map is to run. A Map holds this as its text: "NAME=NUMBER ...".

#ifndef OFFLOADCC_IR_SCHEDULE_H
#define OFFLOADCC_IR_SCHEDULE_H

#include "offloadcc/IR/IR.h"
#include <map>

namespace offloadcc {

/// The value of each property. Until a target has the module, these are just
/// what the user set, and a name may be "TARGET.NAME". Afterwards they are all
/// of that target's properties, and no others.
using Schedule = std::map<std::string, int64_t, std::less<>>;

/// Nothing if the text is malformed.
std::optional<Schedule> parseSchedule(llvm::StringRef Text);
std::string printSchedule(const Schedule &Values);

/// One property of a map. Zero if it has none of that name.
int64_t scheduled(const Stmt &Map, llvm::StringRef Property);

} // namespace offloadcc

#endif
