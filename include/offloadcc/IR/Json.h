// The forms of the IR's text as JSON, which docs/plugins.md describes.

#ifndef OFFLOADCC_IR_JSON_H
#define OFFLOADCC_IR_JSON_H

#include "offloadcc/IR/Schedule.h"
#include "llvm/Support/JSON.h"

namespace offloadcc {

using ScheduleSaver = llvm::function_ref<llvm::json::Object(const Schedule &)>;
using ScheduleLoader =
    llvm::function_ref<llvm::Expected<Schedule>(const llvm::json::Object &)>;

llvm::json::Array formsOf(const Module &M, ScheduleSaver Save);
/// The result is not yet verified.
llvm::Expected<std::unique_ptr<Module>> moduleOf(const llvm::json::Array &Forms,
                                                 ScheduleLoader Load);

} // namespace offloadcc

#endif
