// Usage: PROGRAM [SCALE [NAME]]. Each line has a name, the microseconds for one repetition, and a
// checksum. With a scale of zero the problems are tiny, and no time is printed.
#include "../by_hand.h"
#include "patterns.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

static double scale = 1;
static std::string wanted;

static int scaled(double size, int least, double power = 1) {
    return std::max(least, int(size * std::pow(scale, power)));
}

static unsigned mixed(unsigned k) { return (k * 2654435761u >> 13) * 40503u >> 8; }

template <typename T, typename Rule> static std::vector<T> filled(size_t count, Rule rule) {
    std::vector<T> all(count);
    for (size_t k = 0; k < count; k++) all[k] = rule(k);
    return all;
}

// The first array holds the result.
template <typename Work, typename Result, typename... Arrays>
static void measure(const char *name, int repeats, Work work, Result &result, Arrays &...others) {
    const auto all = [&](auto act) { act(result), (act(others), ...); };
    all([](auto &array) { keep(array.data(), array.size() * sizeof array[0]); });
    double best = INFINITY;
    for (int round = 0; round < (scale ? 6 : 1); round++)
        best = std::min(best, microseconds([&] { work(scale ? repeats : 2); }) / repeats);
    all([](auto &array) { release(array.data()); });
    double checksum = 0;
    for (size_t k = 0; k < result.size(); k++) checksum += double(result[k]) * (1 + k % 7);
    scale ? printf("%s\t%f\t%.12g\n", name, best, checksum) : printf("%s\t%.4g\n", name, checksum);
}

static bool runs(const char *name) { return std::string(name).find(wanted) != std::string::npos; }

static void sums(const char *name, int n) {
    if (!runs(name)) return;
    auto x = filled<double>(n, [](size_t k) { return mixed(k) % 1000 * 0.125; });
    std::vector<double> total(1);
    measure(name, 50, [&](int repeats) { sum(repeats, n, x.data(), total.data()); }, total, x);
}

static void sparseRows(const char *name, int rows, int mean) {
    if (!runs(name)) return;
    std::vector<int> starts(1);
    for (int row = 0; row < rows; row++) starts.push_back(starts.back() + mean / 2 + mixed(row) % (mean + 1));
    std::vector<int> columns;
    for (int row = 0; row < rows; row++)
        for (int k = 0; k < starts[row + 1] - starts[row]; k++) columns.push_back((row + 3 * k) % rows);
    auto values = filled<double>(columns.size(), [](size_t k) { return mixed(k) % 64 * 0.25; });
    auto x = filled<double>(rows, [](size_t k) { return k % 9 * 0.5; });
    std::vector<double> y(rows);
    measure(name, 20, [&](int repeats) {
        sparse(repeats, rows, starts.data(), columns.data(), values.data(), x.data(), y.data());
    }, y, starts, columns, values, x);
}

static void softmaxRows(const char *name, int rows, int width) {
    if (!runs(name)) return;
    auto x = filled<float>(size_t(rows) * width, [](size_t k) { return mixed(k) % 512 / 64.0f; });
    std::vector<float> y(x.size());
    measure(name, 20, [&](int repeats) { softmax(repeats, rows, width, x.data(), y.data()); }, y, x);
}

static void solver(const char *name, int n) {
    if (!runs(name)) return;
    auto b = filled<double>(n * n, [](size_t k) { return mixed(k) % 100 * 0.01; });
    std::vector<double> x(b.size()), r(x), p(x), q(x);
    measure(name, 100, [&](int steps) {
        solve(steps, n, b.data(), x.data(), r.data(), p.data(), q.data());
    }, x, b, r, p, q);
}

int main(int argc, char **argv) {
    if (argc > 1) scale = atof(argv[1]);
    if (argc > 2) wanted = argv[2];
    sums("sum", scaled(1 << 27, 700));
    sums("small sum", scaled(1 << 16, 30));
    if (runs("scan") || runs("histogram")) {
        const int n = scaled(1 << 27, 700);
        auto x = filled<int>(n, [](size_t k) { return mixed(k) % 256; });
        std::vector<int> counts(256);
        if (runs("histogram"))
            measure("histogram", 10, [&](int repeats) { histogram(repeats, n, x.data(), counts.data()); }, counts, x);
        for (int &each : x) each %= 16;
        std::vector<int> before(n);
        if (runs("scan"))
            measure("scan", 10, [&](int repeats) { scan(repeats, n, x.data(), before.data()); }, before, x);
    }
    sparseRows("sparse, rows of 100", scaled(1 << 19, 9), 100);
    sparseRows("sparse, rows of 4", scaled(1 << 23, 40), 4);
    softmaxRows("softmax, rows of 1,024", scaled(1 << 16, 3), scale ? 1024 : 70);
    softmaxRows("softmax, 256 long rows", scaled(256, 2), scale ? 50000 : 300);
    if (runs("stencil")) {
        const int n = scaled(512, 7, 1.0 / 3);
        auto from = filled<float>(size_t(n) * n * n, [](size_t k) { return mixed(k) % 100; });
        std::vector<float> to(from.size());
        measure("3-D stencil", 20, [&](int repeats) { stencil(repeats, n, from.data(), to.data()); }, to, from);
    }
    solver("solver", scaled(2048, 9, 0.5));
    solver("small solver", scaled(256, 5, 0.5));
}
