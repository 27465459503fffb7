// The classes and the host's data that the programs of object_programs.py use.

#include "xobjects/headers/common.h"
#include <array>
#include <cstdio>
#include <list>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

using U = unsigned;

/// A checksum in which order counts.
struct Log {
  U add(U v) { return sum = sum * 31 + v; }
  U sum = 1;
};
struct MergeAtEnd {
  ~MergeAtEnd() { into.add(from.sum); }
  Log &into, &from;
};

/// Logs all that happens to it, and changes `*at` when it ends.
struct Obj {
  Obj(Log &log, U v, U *at) : log(&log), v(v), at(at) { log.add(v); }
  Obj(const Obj &from) : log(from.log), v(from.v), at(from.at) { note(1); }
  Obj(Obj &&from) : log(from.log), v(from.v++), at(from.at) { note(2); }
  Obj &operator=(const Obj &from) { return take(from, 3); }
  Obj &operator=(Obj &&from) { return take(from, 4); }
  ~Obj() { *at += note(self == this ? 5 : 6) & 7; }
  U note(U what) const { return log->add(what + 8 * v); }
  Obj &take(const Obj &from, U how) {
    at = from.at;
    v = from.v + note(how) % 4;
    return *this;
  }
  Obj next() const { return {*log, v + 1, at}; }
  U &target() const { return *at; }
  explicit operator bool() const { return note(7) & 4; }

  Log *log;
  U v, *at;
  const Obj *self = this;
};
struct Delegating : Obj {
  using Obj::Obj;
  Delegating(Obj from) : Delegating(*from.log, from.v, from.at) { note(8); }
  ~Delegating() { note(9); }
  Obj member = next();
};
struct Aggregate {
  Obj first;
  const Obj &extended;
  Obj last = first.next();
};

/// No link is ever null.
struct Node {
  Node *hop(U n) { return n & 1 ? next : this; }
  U v;
  Node *next;
  U *at;
};
struct Padded {
  Padded(U *at) : at(at) {}
  U *at;
  char tag = 1;
};
/// Its first member lies in the padding of its base.
struct Overlapping : Padded {
  Overlapping(U *at, U *other) : Padded(at), other(other) {}
  char more = 2;
  U *other;
};
union Either {
  U *at;
  Node *node;
};
struct Bits {
  U part(U n) const { return (n & 1 ? +low : +high) + *at; }
  U low : 5, high : 13;
  U *at;
};
struct Pair {
  U mixed() const { return first * 5 + second; }
  U first, second;
};

struct Shape {
  Shape(Log &log, U *at) : log(log), at(at) { log.add(kind()); }
  virtual ~Shape() { log.add(kind()); }
  virtual U kind() const { return 1; }
  virtual U *pick(U *) { return at; }
  Log &log;
  U *at;
};
struct Round : virtual Shape {
  Round(Log &log, U *at) : Shape(log, at) { log.add(kind()); }
  ~Round() { log.add(kind() + radius); }
  U kind() const override { return 2; }
  U radius = 7;
};
struct Filled : virtual Shape {
  Filled(Log &log, U *at) : Shape(log, at) { log.add(kind()); }
  U *pick(U *given) override { return fill & 1 ? &fill : given; }
  U fill = 9;
};
struct Disc : Filled, Round {
  Disc(Log &log, U *at) : Shape(log, at), Filled(log, at), Round(log, at) {}
  U kind() const override { return radius + fill; }
};
inline U *radiusOr(Shape *shape, U *other) {
  Round *round = dynamic_cast<Round *>(shape);
  return round ? &round->radius : other;
}

struct Tree {
  Tree(U depth, U v) : v(v) {
    for (U side = 0; depth && side <= v % 3 && side < 2; side++)
      child[side] = std::make_unique<Tree>(depth - 1, v * 7 + side);
  }
  U *find(U path) {
    Tree *at = this;
    for (; at->child[path & 1]; path >>= 1)
      at = at->child[path & 1].get();
    return &at->v;
  }
  U v;
  std::unique_ptr<Tree> child[2];
};

template <class T> T *first(T *a, T *) { return a; }
template <class T> T *second(T *, T *b) { return b; }
template <class T> T &choose(U n, T &a, T &b) { return n & 1 ? a : b; }
template <class T> U aim(T *&slot, T *at) { return (slot = at) != nullptr; }

/// Data of the host that leads only to itself, so an iteration can own one.
struct World {
  World(U seed, Node &a, Node &b)
      : values{seed, 2, 3, 4}, numbers(5, seed * 3), tree(new Tree(3, seed)),
        kept(log, seed, values), chooser(seed & 1 ? first<U> : second<U>) {
    nodes.resize(2);
    a = {seed + 5, &nodes[0], &numbers[4]};
    b = {6, seed & 1 ? &b : &a, tree->find(seed)};
    nodes[0] = {7, &nodes[1], &a.v};
    nodes[1] = {8, &b, &list.back()};
    shapes[0] = std::make_unique<Disc>(log, &b.v);
    shapes[1] = std::make_unique<Filled>(log, &nodes[1].v);
    ring = &a;
  }
  U checksum() {
    Log all = log;
    for (U k = 0; k < 4; k++)
      for (U v : {values[k], numbers[k], numbers[4], *tree->find(k * 5),
                  *slots[k & 1], nodes[k & 1].v, *nodes[k & 1].at, ring->v,
                  *ring->at, *shapes[k & 1]->pick(values)})
        all.add(v), ring = ring->next;
    for (U v : {list.front(), list.back(), kept.v, *kept.at, **indirect})
      all.add(v);
    return all.sum;
  }

  Log log;
  U values[4];
  std::vector<U> numbers;
  std::vector<Node> nodes;
  std::list<U> list = {10, 11};
  std::unique_ptr<Tree> tree;
  std::unique_ptr<Shape> shapes[2];
  Obj kept;
  U *(*chooser)(U *, U *);
  U *slots[2] = {&values[1], &numbers[1]}, **indirect = &slots[1];
  Node *ring;
};

/// What the iterations of a map share.
struct Totals {
  void raise(U v) { most = v > most ? v : most; }
  Totals &operator^=(U v) { return bits ^= v, *this; }
  void print() const {
    std::printf(" %u %u %u %u %u\n", sums[0], sums[1], most, bits, last);
  }
  U sums[2] = {}, most = 0, bits = 0, last = 0;
};
struct AddAtEnd {
  ~AddAtEnd() { total += v; }
  U &total;
  U v;
};
struct KeepAtEnd {
  ~KeepAtEnd() { totals->last = v; }
  Totals *totals;
  U v;
};
