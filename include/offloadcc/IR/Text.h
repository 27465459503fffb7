// The text form of the IR, which docs/ir.md describes.

#ifndef OFFLOADCC_IR_TEXT_H
#define OFFLOADCC_IR_TEXT_H

#include "offloadcc/IR/IR.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <memory>

namespace offloadcc {

constexpr unsigned IRVersion = 2;

std::string writeModule(const Module &M);
/// The result is not yet verified.
llvm::Expected<std::unique_ptr<Module>> readModule(llvm::MemoryBufferRef Text);
/// A copy that shares nothing with M.
std::unique_ptr<Module> copyModule(const Module &M);

} // namespace offloadcc

#endif
