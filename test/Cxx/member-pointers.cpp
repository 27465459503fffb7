// RUN: %check-targets %s
#include "Inputs/trace.h"
#include <functional>

struct Pad {
  virtual int other() { return 0; }
  long pad = 0;
};
struct Base {
  int x = 1, y = 2;
  int plain(int k) { return x + k; }
  virtual int changed(int k) { return y + k; }
};
struct Derived : Pad, Base {
  int z = 3;
  int own(int k) { return z + k; }
  int changed(int k) override { return z * 2 + k; }
};

using Method = int (Derived::*)(int);
static Method methods[] = {&Base::plain, &Base::changed, &Derived::own, nullptr};
static int Derived::*fields[] = {&Base::x, &Base::y, &Derived::z, nullptr};
static Derived outer;

struct Settings {
  int count;
  int Base::*chosen;
};
template <int Base::*Field, int (Base::*Call)(int)> int fixed(Base &b) {
  return (b.*Call)(b.*Field);
}

int main() {
  run(CASE {
        Derived own;
        own.z = 2;
        Derived *object = i % 3 ? &own : &outer;
        if (Method method = methods[i % 4])
          t.add('m', (object->*method)(1));
        if (int Derived::*field = fields[i % 4])
          t.add('f', object->*field), own.*field = 5;
        t.add('=', (methods[i % 4] == &Derived::own) + 2 * (fields[i % 4] != nullptr));
        t.add('s', own.x + own.y);
      },
      CASE {
        Derived own;
        int (Base::*method)(int) = i % 2 ? &Base::plain : &Base::changed;
        int Base::*field = i % 3 ? &Base::y : nullptr;
        Method wider = method;
        int Derived::*further = field;
        t.add('c', (own.*wider)(0)), t.add('d', further ? own.*further : 9);
        t.add('b', (static_cast<Base &>(own).*static_cast<int (Base::*)(int)>(wider))(1));
        t.add('i', std::invoke(method, own, 1) + std::invoke(&Base::x, &own));
        t.add('t', fixed<&Base::y, &Base::changed>(own));
      },
      CASE {
        Settings none{}, several[3] = {{1, &Base::x}};
        t.add('z', !none.chosen + !several[i % 3].chosen);
      });
}
