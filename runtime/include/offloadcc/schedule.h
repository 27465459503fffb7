/* OFFLOADCC_SCHEDULE(NAME, VALUE); in the body of a map sets a property of that
 * map's schedule. NAME is a property, or TARGET.PROPERTY for one target alone.
 * VALUE is an integer constant.
 *
 * OFFLOADCC_INDEPENDENT; in the body of a map or an independent loop promises
 * that its iterations are independent, so that nothing is tested.
 *
 * Any other compiler ignores both. */
#ifndef OFFLOADCC_SCHEDULE_H
#define OFFLOADCC_SCHEDULE_H

#ifdef __OFFLOADCC__

__attribute__((
    annotate("offloadcc.native"),
    error("OFFLOADCC_SCHEDULE must stand in the body of a map"))) void
__offloadcc_schedule(const char *name, __INT64_TYPE__ value);

#define OFFLOADCC_SCHEDULE(name, value)                                        \
  {                                                                            \
    enum { __offloadcc_value = (value) };                                      \
    __offloadcc_schedule(#name, __offloadcc_value);                            \
  }                                                                            \
  (void)0

/* The host may run a function that holds an independent loop. */
__attribute__((annotate("offloadcc.native"), always_inline,
               gnu_inline)) extern __inline__ void
__offloadcc_independent(void) {}

#define OFFLOADCC_INDEPENDENT __offloadcc_independent()

#else

#define OFFLOADCC_SCHEDULE(name, value) (void)0
#define OFFLOADCC_INDEPENDENT

#endif

#endif
