// Prints the time of a block that walks a list, and the host memory that the
// first such block adds to the peak. The arguments are rounds and nodes.

#include "clock.h"

#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>

struct Node {
  Node *Next;
  long Value;
};

static long walk(Node *First) {
  long Total = 0;
  __blockingoffload {
    for (Node *Each = First; Each; Each = Each->Next)
      Total += ++Each->Value;
  }
  return Total;
}

static long peakBytes() {
  rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_maxrss * 1024;
}

static long residentBytes() {
  long Pages = 0;
  std::FILE *File = std::fopen("/proc/self/statm", "r");
  if (!File || std::fscanf(File, "%*d %ld", &Pages) != 1)
    std::exit(1);
  std::fclose(File);
  return Pages * 4096;
}

int main(int, char **Arguments) {
  const long Rounds = std::atol(Arguments[1]), Count = std::atol(Arguments[2]);
  Node Single{};
  walk(&Single);
  Node *First = nullptr;
  for (long I = 0; I < Count; ++I)
    First = new Node{First, 0};
  const long Before = residentBytes();
  long Added = 0;
  Best Time;
  for (long Round = 1; Round <= Rounds; ++Round) {
    long Total = 0;
    Time.time([&] { Total = walk(First); });
    if (Total != Round * Count)
      return 1;
    Added = Added ? Added : peakBytes() - Before;
  }
  std::printf("%.9f %ld\n", Time.Cpu, Added);
}
