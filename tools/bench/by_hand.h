// What the hand-written programs for CUDA and OpenCL share.
#ifndef BENCH_BY_HAND_H
#define BENCH_BY_HAND_H

#include <chrono>
#include <cstdint>
#include <type_traits>

struct Array {
    template <typename Element>
    Array(Element *start, int64_t count)
        : host((void *)start), bytes(count * sizeof *start), written(!std::is_const_v<Element>) {}

    void *host;
    size_t bytes;
    bool written;
};

template <typename Work> double microseconds(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const auto end = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::micro>(end - start).count();
}

#endif
