// Temporaries, arguments and results: when they are made, elided and destroyed.
// RUN: %check-targets %s -- -std=c++17
#include "Inputs/trace.h"
#include <initializer_list>
#include <new>
#include <utility>

static Noisy make(Trace &t, int id) { return Noisy(t, id); }
static Noisy named(Trace &t, int i) {
  Noisy before(t, 1), result(t, 2), after(t, 3);
  if (i % 2)
    return result;
  result.id = 4;
  return result;
}
static Noisy either(Trace &t, int i) {
  Noisy a(t, 1), b(t, 2);
  if (i % 2)
    return a;
  return i % 3 ? make(t, 5) : (t.add('x'), Noisy(t, 6));
}
static int take(Noisy a, const Noisy &b) { return a.trace.add('t', a.id), b.id; }
static Noisy pass(Noisy a) { return a; }
static Noisy (*const makers[])(Trace &, int) = {make, named};

struct Anchored {
  Anchored() : self(this) {}
  Anchored(const Anchored &) : self(this) {}
  Anchored *self;
};
static Anchored anchored() { return {}; }

struct Holder {
  const Noisy &kept;
  int id;
};
struct Member {
  explicit Member(Trace &t) : id(Noisy(t, 1).id), made(make(t, 2)) { t.add('b'); }
  int id;
  Noisy made;
};

int main() {
  run(CASE { t.add('v', make(t, 1).id + Noisy(t, 2).id); },
      CASE { Noisy a = named(t, i), b = either(t, i); },
      CASE { take(make(t, 1), Noisy(t, 3)), t.add('x'); },
      CASE {
        Noisy a(t, 1);
        take(a, a);
        pass(pass(std::move(a)));
      },
      CASE { makers[i % 2](t, 1); });
  run(CASE { t.add('v', i % 2 ? Noisy(t, 1).id : i % 3 ? Noisy(t, 2).id : 0); },
      CASE { t.add('v', (i % 2 && Noisy(t, i % 4)) || (i > 4 && Noisy(t, 5))); },
      CASE { i % 2 && Noisy(t, 1); },
      CASE {
        const Noisy &a = make(t, Noisy(t, 1).id + 1);
        const int &part = Noisy(t, 3).id;
        Holder holder{Noisy(t, 4), Noisy(t, 5).id};
        const Noisy &chosen = i % 2 ? static_cast<const Noisy &>(Noisy(t, 6)) : a;
        t.add('v', part), t.add('v', holder.kept.id), t.add('v', chosen.id);
      },
      CASE {
        for (const Noisy &each : {Noisy(t, 1), Noisy(t, 2)})
          t.add('e', each.id);
      });
  run(CASE { Member member(t); },
      CASE {
        Anchored a = anchored(), b = a;
        t.add('a', (a.self == &a) + (b.self == &b));
      },
      CASE {
        alignas(Noisy) char room[sizeof(Noisy)];
        Noisy *a = new (room) Noisy(make(t, 1));
        a->~Noisy();
      },
      CASE {
        int v = ({
          Noisy a(t, 1);
          if (i == 3)
            return;
          a.id + Noisy(t, 2).id;
        });
        t.add('v', v);
      });
}
