// A record of events that device code appends to, and objects that do so.
#include <cstdio>
#include <liboffload>

struct Trace {
  char text[600] = {};
  int length = 0;
  void add(char c) { text[length++] = c; }
  void add(char what, int id) { add(what), add(char('0' + id)), add(' '); }
};

struct Noisy {
  Noisy(Trace &trace, int id) : trace(trace), id(id) { trace.add('+', id); }
  Noisy(const Noisy &other) : trace(other.trace), id(other.id + 1) { trace.add('c', id); }
  Noisy(Noisy &&other) : trace(other.trace), id(other.id + 2) { trace.add('m', id); }
  ~Noisy() { trace.add('-', id); }
  explicit operator bool() const { return id % 2; }
  Trace &trace;
  int id;
};

/// Runs each case for a few arguments in one map, and prints what happened.
template <class... Cases> void run(Cases... cases) {
  static Trace traces[11];
  __blockingoffload {
    VECTORIZE_OVER(i, 11);
      OFFLOADCC_INDEPENDENT;
      traces[i].length = 0;
      ((cases(traces[i], int(i)), traces[i].add('|')), ...);
    END_VECTORIZE;
  }
  for (Trace &trace : traces)
    std::printf("%.*s\n", trace.length, trace.text);
}
#define CASE [](Trace & t, [[maybe_unused]] int i)
