// Prints results on the host. A test usually gives each iteration one row of a table.
#include "xobjects/headers/common.h"
#include <stdio.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

#define PRINT_VALUES(format, Type, values, count)                              \
  do {                                                                         \
    for (int at_ = 0; at_ < (count); at_++)                                    \
      printf(" " format, (Type)(values)[at_]);                                 \
    printf("\n");                                                              \
  } while (0)

#define PRINT_INTEGERS(values, count)                                          \
  do {                                                                         \
    printf(#values ":");                                                       \
    PRINT_VALUES("%ld", long, values, count);                                  \
  } while (0)

// For values that no rounding has touched.
#define PRINT_REALS(values, count)                                             \
  do {                                                                         \
    printf(#values ":");                                                       \
    PRINT_VALUES("%.17g", double, values, count);                              \
  } while (0)

#define PRINT_ROWS(format, Type, table)                                        \
  for (int row_ = 0; row_ < COUNT_OF(table); row_++) {                         \
    printf(#table "[%d]:", row_);                                              \
    PRINT_VALUES(format, Type, (table)[row_], COUNT_OF((table)[0]));           \
  }

#define PRINT_TABLE(table) PRINT_ROWS("%ld", long, table)
#define PRINT_REAL_TABLE(table) PRINT_ROWS("%.17g", double, table)
