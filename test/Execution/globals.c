// RUN: %check-targets %s --gcc

// Globals and static locals have one copy, which the host and the device share.
#include "Inputs/results.h"

enum { N = 26 };

extern int defined_later;
int tentative;
static double scale = 1.5;
static struct { int launches; long values[N]; } state;
static int *cursor = &tentative;

static int next_ticket(void) {
  static int ticket = 100;
  return ticket++;
}

static int other_ticket(void) {
  static int ticket;
  return ticket -= 2;
}

// The host never calls this one.
static int device_total(int add) {
  static int history[3] = {1, 2, 3}, at;
  history[at++ % 3] += add;
  return history[0] + history[1] + history[2];
}

GPUKERN void fill(int *ticket) {
  static int calls;
  calls++;
  state.launches += 10;
  *ticket = next_ticket() + 1000 * device_total(calls);
  VECTORIZE_OVER(i, N);
    state.values[i] += i * scale + defined_later * calls + *cursor;
  END_VECTORIZE;
}

int defined_later = 7;

int main(void) {
  for (int round = 0; round < 3; round++) {
    int ticket;
    printf("host ticket %d\n", next_ticket());
    fill(&ticket);
    printf("device ticket %d, launches %d\n", ticket, state.launches);
    PRINT_INTEGERS(state.values, N);

    scale *= 2;
    state.launches++;
    __blockingoffload {
      tentative += other_ticket();
      defined_later++;
    };
    printf("%d %d %d\n", tentative, defined_later, other_ticket());
    if (round == 1)
      cursor = &defined_later;
  }
}
