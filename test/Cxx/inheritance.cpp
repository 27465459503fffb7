// Multiple and virtual inheritance, on objects built on either side.
// RUN: %check-targets %s
#include "Inputs/trace.h"
#include <new>
#include <typeinfo>

struct Root {
  explicit Root(Trace &t, int v = 1) : t(t), value(v) { t.add('R', name()); }
  virtual ~Root() { t.add('r', name()); }
  virtual int name() const { return 1; }
  virtual Root *self() { return this; }
  Trace &t;
  int value;
};
struct Left : virtual Root {
  explicit Left(Trace &t) : Root(t, 2) { t.add('L', name()), t.add('v', value); }
  ~Left() override { t.add('l', name()), t.add('v', value); }
  int name() const override { return left; }
  int left = 2;
};
struct Right : virtual Root {
  explicit Right(Trace &t) : Root(t, 3) { t.add('G', name()), t.add('v', value); }
  ~Right() override { t.add('g', name()); }
  Right *self() override { return this; }
  virtual int side() const { return right; }
  char right = 3;
};
struct Both : Left, Right {
  explicit Both(Trace &t) : Root(t, 4), Left(t), Right(t) { t.add('B', name()); }
  int name() const override { return both; }
  int side() const override { return Right::side() + left; }
  Both *self() override { return this; }
  char both = 7;
};

struct Plain {
  long pad = 9;
};
struct First {
  virtual int first() const = 0;
  int a = 1;
};
struct Second {
  virtual int second(int) const { return b; }
  int b = 2;
};
struct Mixed final : Plain, First, Second {
  int first() const override { return c; }
  int second(int x) const override { return a + b + c + x; }
  int c = 3;
};

struct Data {
  int shared;
};
struct Up : virtual Data {
  int up;
};
struct Down : virtual Data {
  int down;
};
struct Sum : Up, Down {
  Sum() : Data{5}, Up(), Down() {}
};

static void describe(Trace &t, Root &root) {
  t.add('n', root.name());
  t.add('s', root.self() == &root);
  Right *right = dynamic_cast<Right *>(&root);
  t.add('d', right ? right->side() + (right->self() == right) : 0);
  t.add('x', dynamic_cast<Left *>(right) != nullptr);
  t.add('w', (char *)&root != dynamic_cast<void *>(&root));
  t.add('t', (typeid(root) == typeid(Both)) + 2 * (typeid(root) == typeid(Left)));
  t.add(typeid(root).name()[1]);
}

static Trace ignored;
static Left host_left(ignored);
static Both host_both(ignored);
static Right host_right(ignored);
static Root *const built[] = {&host_left, &host_both, &host_right};
static constexpr Mixed constant;

int main() {
  run(CASE { describe(t, *built[i % 3]); },
      CASE {
        Both both(t);
        Left left(t);
        describe(t, i % 2 ? static_cast<Root &>(both) : left);
      });
  run(CASE {
        Mixed own;
        own.c = i % 3;
        const Second &second = i % 2 ? own : constant;
        t.add('m', second.second(1));
        t.add('f', dynamic_cast<const First &>(second).first());
        t.add('p', static_cast<const Mixed &>(second).pad);
        Mixed *none = i == 20 ? &own : nullptr;
        t.add('0', static_cast<Second *>(none) == nullptr);
      },
      CASE {
        Sum sum, copy = sum;
        Down &down = copy;
        down.shared += i % 3;
        t.add('u', static_cast<Up &>(copy).shared + copy.up + sum.down);
      },
      CASE {
        alignas(Both) char room[sizeof(Both)];
        Right *right = new (room) Both(t);
        right->~Right();
      });

  // The host calls through an object that only the device has constructed.
  struct Late : Second {
    int second(int x) const override { return 40 + x; }
  };
  alignas(Late) char room[sizeof(Late)];
  Second *late = nullptr;
  __blockingoffload { late = new (room) Late; }
  std::printf("%d\n", late->second(2));
}
