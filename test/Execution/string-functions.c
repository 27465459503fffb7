// RUN: %check-targets %s
// C++ declares some of them otherwise.
// RUN: %check-targets %s --targets cpu_serial -- -O0 -xc++

#define _GNU_SOURCE 1
#include "Inputs/results.h"
#include <string.h>

enum { N = 6 };
static char texts[N][16] = {"", "a", "a,b;;c", ";;", "banana", "\xe9t\xe9,nan"};
static char built[N][64];
static long out[N][16];

static long position(const void *found, const char *in) { return found ? (const char *)found - in : -1; }

GPUKERN void compute(void) {
  VECTORIZE_OVER(i, N);
    const char *text = texts[i];
    long *r = out[i];
    *r++ = strnlen(text, 3);
    *r++ = position(strchr(text, 'a'), text) + 100 * position(memchr(text, 'n', 5), text);
    *r++ = position(strrchr(text, 'a'), text) + 100 * position(strrchr(text, 0), text);
    *r++ = position(memrchr(text, 0xe9, 4), text);
    *r++ = position(strstr(text, "nan"), text) + 100 * position(strstr(text, ""), text);
    *r++ = position(memmem(text, 16, "a\0", 2), text);
    *r++ = strspn(text, "ab;");
    *r++ = strcspn(text, ",n");
    *r++ = position(strpbrk(text, ";n"), text);

    char own[64], *rest = own;
    memset(own, '#', sizeof own);
    *r++ = position(stpncpy(own, text, 4), own) + own[3] + own[4];
    *r++ = position(memccpy(own, text, ';', 8), own);
    strcpy(own, text);
    for (char *token; (token = strsep(&rest, ",;"));)
      *r = *r * 10 + strlen(token) + 1;
    *++r = position(stpcpy(own, text), own);
    strncpy((char *)mempcpy(built[i], "<", 1), text, 3);
    for (char *token = strtok_r(own, ",;", &rest); token; token = strtok_r(0, ",;", &rest))
      strncat(strcat(built[i], "|"), token, 4);
  END_VECTORIZE;
}

int main(void) {
  compute();
  PRINT_TABLE(out);
  for (int i = 0; i < N; i++)
    puts(built[i]);
}
