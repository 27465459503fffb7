// Stands in for the runtime: it runs the first variant.
#include <offloadcc/abi.h>

void offloadcc_call_or_shorten(const offloadcc_signature *signature, void **arguments,
                               offloadcc_shortcut *shortcut) {
  signature->entry->variants[0].run(0, arguments);
}
