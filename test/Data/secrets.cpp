// A capture holds only what the call can use, and only its owner can read it.
// RUN: offloadcc++ -O1 --offload-targets=cpu_serial,opencl %s -o %t
// DEFINE: %{call} =
// DEFINE: %{capture} = env TOKEN=SECRET-environment OFFLOADCC_CAPTURE=%t.capture OFFLOADCC_CAPTURE_CALL=%{call}
// DEFINE: %{check} = not grep -ao 'SECRET[-a-z]*' %t.capture && grep -aq WANTED %t.capture && \
// DEFINE:   offloadcc-replay %t.capture %t --target=cpu_serial && offloadcc-replay %t.capture %t --target=opencl
// DEFINE: %{both} = %{capture} OFFLOADCC_TARGET=cpu_serial %t SECRET-argument && %{check} && \
// DEFINE:   %{capture} OFFLOADCC_TARGET=opencl %t SECRET-argument && %{check}

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <liboffload>
#include <vector>

char before[32] = "SECRET-global", text[32] = "WANTED", after[32] = "SECRET-global";
static int step = 1;
char *volatile unrelatedBlock;

// A proven range of a frame, of a block and of a global.
// REDEFINE: %{call} = proven
// RUN: %{both}
GPUKERN void proven(int n, char *out, const char *in) {
  VECTORIZE_OVER(i, n);
    out[i] = in[i] + text[i] + step;
  END_VECTORIZE;
}

// No range is proven, so the allocation counts: a block, a variable, a frame, a string of the environment.
// REDEFINE: %{call} = unproven#1
// RUN: %{both}
// REDEFINE: %{call} = unproven#2
// RUN: %{both}
// REDEFINE: %{call} = unproven#3
// RUN: %{both}
// REDEFINE: %{call} = unproven#4
// RUN: export NAME=WANTED && %{both}
GPUKERN void unproven(const char *in, int *length) {
  while (in[*length])
    ++*length;
}

struct Node {
  Node *next;
  std::vector<char> name;
};

// Pointers in data, and one that the host reads.
// REDEFINE: %{call} = secrets.cpp:%(line+3)
// RUN: %{both}
static void walk(Node *first, std::vector<int> &sums) {
  __blockingoffload {
    for (Node *node = first; node; node = node->next)
      sums[1] += node->name[0] + step;
  }
}

// Neither a generous umask nor the file that is replaced widens the mode.
// REDEFINE: %{call} = proven
// RUN: chmod 666 %t.capture && sh -c 'umask 0 && %{capture} %t' && stat -c %%a %t.capture | grep -x 600
// RUN: sh -c 'umask 022 && %{capture} OFFLOADCC_TARGET=cpu_serial %t' && stat -c %%a %t.capture | grep -x 600

[[gnu::noinline]] static void fill(volatile char *into, size_t size, const char *with) {
  for (size_t i = 0; i < size; ++i)
    into[i] = with[i % std::strlen(with)];
}

/// Leaves secrets in the blocks that are handed out next.
static void litter() {
  for (size_t size = 24; size < 200; size += 16) {
    char *block = static_cast<char *>(std::malloc(size));
    fill(block, size, "SECRET-freed");
    std::free(block);
  }
}

[[gnu::noinline]] static void measureInOwnFrame(int *length) {
  char own[64] = "WANTED";
  unproven(own, length);
}

int main() {
  char local[64], in[64];
  fill(local, sizeof local, "SECRET-local");
  fill(in, sizeof in, "SECRET-tail");
  std::strcpy(in, "WANTED!");
  char *volatile block = unrelatedBlock = static_cast<char *>(std::malloc(64));
  fill(block, 64, "SECRET-heap");
  char *out = static_cast<char *>(std::malloc(64));
  fill(out, 64, "SECRET-overwritten");
  step = 2;
  proven(8, out, in);

  litter();
  char *reused = static_cast<char *>(std::realloc(std::strcpy(static_cast<char *>(std::malloc(100)), "WANTED"), 180));
  int *lengths = static_cast<int *>(std::calloc(4, sizeof(int)));
  unproven(reused, lengths);
  unproven(text, lengths + 1);
  measureInOwnFrame(lengths + 2);
  if (const char *name = std::getenv("NAME"))
    unproven(name, lengths + 3);

  litter();
  Node *list = new Node{new Node{nullptr, {'W', 'A', 'N', 'T', 'E', 'D'}}, {'x'}};
  list->name.reserve(100);
  std::vector<int> sums(2);
  walk(list, sums);
  return sums[1] != 'W' + 'x' + 4 || local[0] != before[0] || block[0] != after[0];
}
