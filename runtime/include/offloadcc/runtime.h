/* The runtime's interface for programs. */
#ifndef OFFLOADCC_RUNTIME_H
#define OFFLOADCC_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the number of GPU threads for kernels that index their threads
 * themselves. It holds for the calling host thread until it is set again. */
void offloadcc_set_threads(int64_t count);

/* Tells the runtime of an allocation that it cannot find by itself. */
void offloadcc_register_memory(const void *start, size_t size);

/* Withdraws the registration that begins at `start`. */
void offloadcc_unregister_memory(const void *start);

#ifdef __cplusplus
}
#endif

#endif
