// Every kind of function can be overloaded by space.
// RUN: %check-targets %s
#include <cstdio>
#include <liboffload>

typedef __outer int *OuterInts;

namespace deep {
int where(int *, int *) { return 0; }
__offload int where(int *, int *) { return 1; }
__offload int where(__outer int *, int *);
__offload int where(int *, OuterInts) { return 3; }
__offload int where(int __outer *first, int *) { return 2 + 0 * *first; }

int nested(int **) { return 0; }
__offload int nested(int **) { return 1; }
__offload int nested(__outer int **) { return 2; }
__offload int nested(__outer int *__outer *) { return 3; }

int bound(const int &) { return 0; }
__offload int bound(__outer const int &) { return 2; }
} // namespace deep

// A better conversion beats `__offload`.
int ranked(int *) { return 0; }
__offload int ranked(const int *) { return 1; }

template <class T> int generic(T *) { return 0; }
template <class T> __offload int generic(T *) { return 1; }
__offload template <class T> int generic(__outer T *) { return 2; }

int kept(int *) { return 4; }
__offload int kept(__outer int *) = delete;

struct Copied {
  Copied() = default;
  Copied(const Copied &) = default;
  __offload Copied(const Copied &) : on(2) {}
  int on = 1;
};

template <class... T> void sum(int *to, T... terms) {
  offloadThreadJoin(__offload(to, terms...) { *to = (0 + ... + terms); });
}

static inline __offload int only(int x) { return x + 1; }
template <class T> T through(T x) { return only(x); }

struct Cell {
  Cell() : made(0) {}
  __offload Cell() : made{1} {}
  explicit Cell(int *) : made(2) {}
  __offload explicit Cell(__outer int *) : made(3) {}

  int &operator[](int) { return made; }
  __offload double operator[](int) __outer { return made + 0.5; }
  int operator()(int = 1) const { return 0; }
  __offload int operator()(int k = 5) const { return k; }
  operator int() const { return 0; }
  __offload operator int() const __outer { return 6; }
  int later() const;
  __offload int later() const __outer;
  int checked() const __outer { return made; }
  static int shared(int *) { return 0; }
  __offload static int shared(int *) { return 1; }
  int made;
};
int Cell::later() const { return 0; }
__offload int Cell::later() const __outer { return only(7); }
int operator+(const Cell &, const Cell &) { return 0; }
__offload int operator+(const Cell &, __outer const Cell &) { return 1; }
int operator-(const Cell &) { return 0; }
__offload int operator-(const Cell &) { return 1; }

struct Reader {
  virtual int read() const = 0;
};
struct Own : Reader {
  int read() const override { return generic(&value); }
  int value = 0;
};
struct Span {
  int *first;
  int where() const { return generic(first); }
};
static int *identity(int *p) { return p; }
static int viaPointer(int *p) { return generic(p); }
static int depth(int *p, int n) { return n ? generic(p) + viaPointer(p) : 0; }

GPUKERN void kernel(int *p) { *p = only(generic(p)); }

int outer, *outer_pointer = &outer;

int main() {
  Cell cell;
  Own own;
  int scalar = 0;
  int (*function)(int *) = viaPointer;
  std::printf("%d %d %d %d\n", deep::where(&outer, &outer), generic(&outer), cell.made, cell());
  __blockingoffload {
    using namespace deep;
    int local = 0, *to_local = &local, *to_outer = &outer;
    std::printf("%d %d %d %d\n", where(&local, &local), where(&outer, &local),
                where(&local, &outer), where(&outer, &outer));
    std::printf("%d %d %d\n", nested(&to_local), nested(&to_outer), nested(&outer_pointer));
    std::printf("%d %d %d %d\n", bound(local), bound(outer), bound(1), bound(scalar));
    std::printf("%d %d\n", ranked(&local), ranked(static_cast<const int *>(&local)));
    std::printf("%d %d %d %d\n", generic(&local), generic<int>(&outer), generic("text"), through(1));
    Cell a, b(&local), c(&outer);
    std::printf("%d %d %d\n", a.made, b.made, c.made);
    std::printf("%d %g %d %d\n", a[0]++, cell[0], a(), cell(2));
    std::printf("%d %d %d %d %d\n", int(a), int(cell), a.later(), cell.later(), cell.checked());
    std::printf("%d %d %d %d\n", a + cell, cell + a, -a, -cell);
    std::printf("%d %d\n", Cell::shared(&local), a.shared(&outer));
    Own mine;
    const Reader &near = mine, &far = own;
    std::printf("%d %d %d %d\n", near.read(), far.read(), function(&local), function(&outer));
    std::printf("%d %d %d %d\n", Span{&local}.where(), Span{&outer}.where(),
                generic(identity(&local)), depth(identity(&outer), 1));
    __outer int *unset = nullptr;
    Copied pair[2];
    auto [first, second] = pair;
    std::printf("%d %d %d\n", generic(unset), kept(&local), second.on);
  }
  int result = 0;
  kernel(&result);
  [&, copy = 2] {
    __blockingoffload { result += only(copy) + generic(&scalar); }
  }();
  int *to = &scalar;
  offloadThreadJoin(__offload(to) { *to = generic(to); });
  std::printf("%d %d\n", result, scalar);
  sum(to), sum(&result, 1, 2.5, 'a');
  std::printf("%d %d\n", result, scalar);
}
