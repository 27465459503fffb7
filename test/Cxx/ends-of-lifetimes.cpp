// What the standard leaves to the compiler happens as on the host.
// RUN: %check-targets %s
// RUN: %check-targets %s --targets cpu_serial -- -fno-elide-constructors
#include "Inputs/trace.h"

struct [[clang::trivial_abi]] Handed {
  Handed(Trace &trace, int id) : trace(&trace), id(id) {}
  Handed(const Handed &other) : trace(other.trace), id(other.id + 1) {}
  ~Handed() { trace->add('~', id); }
  Trace *trace;
  int id;
};
static int take(Handed a, Noisy, Handed b) { return a.id + b.id; }
struct Taker {
  Taker(Handed a) { a.trace->add('t', a.id); }
  virtual void take(Handed a) { a.trace->add('v', a.id); }
};

struct Plain {
  int value;
};
struct AddAtEnd {
  ~AddAtEnd() { to += 2; }
  int &to;
};
static Plain named() {
  Plain result{1};
  AddAtEnd late{result.value};
  return result;
}
static int scalar() {
  int result = 1;
  AddAtEnd late{result};
  return result;
}
static Noisy elided(Trace &t) {
  Noisy result(t, 1);
  return result;
}

struct Anonymous {
  Anonymous(int &to) : late{to} {}
  struct {
    AddAtEnd late;
  };
};

int main() {
  run(CASE { t.add('r', take({t, 1}, {t, 2}, {t, 3})); },
      CASE {
        Taker taker(Handed(t, 4)), *other = &taker;
        Taker({t, 5}), other->take({t, 6}), t.add('e');
        void (*pointer)(Handed) = [](Handed) {};
        pointer({t, 7}), t.add('e');
      },
      CASE { t.add('n', named().value), t.add('s', scalar()), t.add('e', elided(t).id); },
      CASE {
        int ended = 0;
        { Anonymous object(ended); }
        t.add('a', ended);
      });
}
