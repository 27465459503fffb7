// The overload that a space chooses changes types, wherever they are deduced.
// RUN: %check-targets %s
#include <algorithm>
#include <cstdio>
#include <liboffload>
#include <type_traits>

int pick(void *) { return 1; }
__offload double pick(int *) { return 2.5; }

struct Near {
  int near;
};
struct Far {
  long far;
};
__offload Near look(const int *p) { return {*p}; }
__offload Far look(__outer const int *p) { return {*p * 10L}; }

int size(int) { return 4; }
int size(double) { return 8; }

auto deduced(int *p) { return pick(p); }
template <class T> auto twice(T *p) { return deduced(p) + pick(p); }
template <class T> auto declared(T *p) -> decltype(pick(p)) { return pick(p); }
template <class T> long either(T *p) {
  auto found = look(p);
  if constexpr (std::is_same_v<decltype(found), Near>)
    return found.near;
  else
    return found.far;
}
template <class T> int near(T *p) { return look(p).near; }

double counted(int *p) {
  static int calls;
  auto half = pick(p) / 2;
  return ++calls + half + size(half);
}
// This must not be found by the function above.
template <class T> int size(T &) { return -100; }

struct Halved {
  explicit Halved(int *p) : value(pick(p) / 2) {}
  auto again(int *p) const { return pick(p) / 2; }
  double value;
};
template <class T> struct Box {
  T item;
  auto get() { return pick(&item) / 2; }
};

int where(int *) { return 1; }
__offload int where(int *) { return 2; }
struct Defaulted {
  int *p;
  int found = where(p);
};
struct Made {
  explicit Made(int *) : on(1) {}
  __offload explicit Made(int *) : on(2) {}
  int on;
};
struct Inherits : Made {
  using Made::Made;
};
double member(int *p) {
  struct {
    decltype(pick(p)) value;
  } own = {1};
  return own.value / 2;
}

int outer = 7;
Box<int> outer_box;

int main() {
  auto on_host = pick(&outer);
  __blockingoffload {
    int local = 3;
    static_assert(std::is_same_v<decltype(pick(&local)), double>);
    static_assert(std::is_same_v<decltype(pick(&outer)), int>);
    std::printf("%d %d\n", on_host, size(on_host + 0));
    std::printf("%d %ld\n", look(&local).near, look(&outer).far);
    std::printf("%zu %zu\n", sizeof(deduced(&local)), sizeof(deduced(&outer)));
    std::printf("%g %d\n", twice(&local) / 2, twice(&outer) / 4);
    std::printf("%g %d\n", declared(&local) / 2, declared(&outer) / 2);
    std::printf("%ld %ld %d\n", either(&local), either(&outer), near(&local));
    std::printf("%g\n", counted(&local));
    std::printf("%g\n", counted(&outer));
    Halved a(&local), b(&outer);
    std::printf("%g %g %g %d\n", a.value, b.value, b.again(&local), a.again(&outer));
    Box<int> box;
    std::printf("%g %d\n", box.get(), outer_box.get());
  }
  __blockingoffload {
    int local = 3, *chosen = &outer;
    auto generic = [](auto *p) { return pick(p) / 2; };
    auto plain = [&](int *p) { return pick(p) / 2 + local; };
    std::printf("%g %d %g %d\n", generic(&local), generic(&outer), plain(&local), plain(chosen));
    auto captured = [chosen, value = pick(chosen)] { return size(value + 0) + pick(chosen); };
    std::printf("%d %d\n", captured(), std::max(pick(chosen), 0));
  }
  std::printf("%g\n", counted(&outer));
  __blockingoffload {
    int local = 0;
    Defaulted a{&local}, b{&outer};
    std::printf("%d %d %d %d %g %g\n", a.found, b.found, Inherits(&local).on, Inherits(&outer).on,
                member(&local), member(&outer));
  }

  double got[20];
  VECTORIZE_OVER(i, 20);
    int local = i;
    got[i] = look(&local).near + look(&outer).far + deduced(&local);
  END_VECTORIZE;
  std::printf("%g %g\n", got[0], got[19]);
}
