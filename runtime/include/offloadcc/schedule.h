/* OFFLOADCC_SCHEDULE(NAME, VALUE); in the body of a map sets a property of that
 * map's schedule. NAME is a property, or TARGET.PROPERTY for one target alone.
 * VALUE is an integer constant. Any other compiler ignores it. */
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

#else

#define OFFLOADCC_SCHEDULE(name, value) (void)0

#endif

#endif
