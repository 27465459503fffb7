// Stands in for the runtime: it runs the first variant.
#include <offloadcc/abi.h>

void offloadcc_call(const offloadcc_signature *signature, void **arguments) {
  signature->entry->variants[0].run(0, arguments);
}
