// A member may point to an array of its own class, which C cannot spell.
// RUN: %check-targets %s
#include <cstdio>
#include <liboffload>

struct Self {
  Self (*pairs)[2];
  int value;
};
struct Whole;
struct Part {
  Whole (&wholes)[2];
};
struct Whole {
  Part part;
  int value;
};
static Whole (&of(Part &part))[2] { return *&part.wholes; }

int main() {
  Self rows[2][2] = {{{rows, 1}, {rows + 1, 2}}, {{rows, 3}, {rows, 4}}};
  Whole wholes[2] = {{{wholes}, 5}, {{wholes}, 6}};
  __blockingoffload {
    Self own[2] = {{rows, 7}, {&own, 8}};
    Self(*p)[2] = own[0].pairs;
    std::printf("%d %d %d\n", p[1][1].value, (*++p)[0].value, int(p - rows));
    Whole near[2] = {{{wholes}, 9}, {{near}, 10}};
    auto last = [&] { return of(near[0].part)[1].value + near[1].part.wholes[1].value; };
    std::printf("%d %d\n", (*own[1].pairs)[1].value, last());
  }
}
