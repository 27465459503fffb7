// A watch stops the program when an access reaches an array that the map stores to.
// RUN: offloadcc -O2 -Werror --offload-targets=cpu_openmp,opencl %s -o %t
// RUN: env OFFLOADCC_TARGET=cpu_openmp not %t 2>&1 | FileCheck %s
// RUN: env OFFLOADCC_TARGET=opencl not %t 2>&1 | FileCheck %s
// RUN: env OFFLOADCC_TARGET=cpu_openmp not %t members 2>&1 | FileCheck %s --check-prefix=MEMBERS
// RUN: env OFFLOADCC_TARGET=opencl not %t members 2>&1 | FileCheck %s --check-prefix=MEMBERS
#include <liboffload>
#include <stdio.h>

enum { N = 100 };
typedef struct Node {
  const struct Node *next;
  const int *value;
} Node;

// CHECK: apart: 3 3
GPUKERN void sum(const Node *lists, int *out) {
  VECTORIZE_OVER(i, N);
    int total = 0;
    for (const Node *node = lists + i; node; node = node->next)
      // CHECK-NEXT: error: {{.*}}watches.c:[[@LINE+1]]:{{[0-9]+}}: 'node.value' has reached 'out', so the iterations of this map may depend on each other; write a plain loop, or put OFFLOADCC_INDEPENDENT in the map if they do not
      total += *node->value;
    out[i] = total;
  END_VECTORIZE;
}

typedef struct {
  int before, force[2], after;
} Particle;

// The members that lie between the stored ones do not count.
// MEMBERS: between: 5 5
GPUKERN void forces(const Node *lists, Particle *all) {
  VECTORIZE_OVER(i, N);
    int total = 0;
    for (const Node *node = lists + i; node; node = node->next)
      // MEMBERS-NEXT: error: {{.*}}watches.c:[[@LINE+1]]:{{[0-9]+}}: 'node.value' has reached 'all'
      total += *node->value;
    all[i].force[0] = all[i].force[1] = total;
  END_VECTORIZE;
}

static void members(void) {
  static Particle all[N];
  static Node lists[N], tails[N];
  for (int i = 0; i < N; i++) {
    all[i] = (Particle){2, {0, 0}, 3};
    tails[i] = (Node){0, &all[N - 1 - i].after};
    lists[i] = (Node){tails + i, &all[i / 2].before};
  }
  forces(lists, all);
  printf("between: %d %d\n", all[0].force[0], all[N - 1].force[1]);
  fflush(stdout);
  lists[57].value = &all[20].force[1];
  forces(lists, all);
}

int main(int argc, char **argv) {
  if (argc > 1)
    members();
  static int all[N + 2] = {[0] = 1, [N + 1] = 2};
  static Node lists[N], tail = {0, all + N + 1};
  for (int i = 0; i < N; i++)
    lists[i] = (Node){&tail, all};
  // The elements on either side of the output do not count.
  sum(lists, all + 1);
  printf("apart: %d %d\n", all[1], all[N]);
  fflush(stdout);

  lists[57].value = all + N;
  sum(lists, all + 1);
  // CHECK-NOT: survived
  puts("survived");
}
