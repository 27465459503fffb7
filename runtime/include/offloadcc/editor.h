/* Lets clangd, and other tools that are built on Clang, read a file with
 * blocks. A program that is compiled this way does not link. */
#if !defined(OFFLOADCC_EDITOR_H) && !defined(__OFFLOADCC__) &&                 \
    !defined(__blockingoffload) && defined(__clang__)
#define OFFLOADCC_EDITOR_H
#pragma clang system_header

/* These headers of libstdc++ have variables that are named __outer. */
#if defined(__cplusplus) && __cplusplus >= 201103L
extern "C++" {
#if __has_include(<scoped_allocator>)
#include <scoped_allocator>
#endif
#if __cplusplus >= 202002L && __has_include(<ranges>)
#include <ranges>
#endif
}
#endif

#define __outer

#ifdef __cplusplus

struct __offloadcc_editor_body {
  template <class Lambda> __offloadcc_editor_body(const Lambda &) {}
};
struct offloadcc_blocks_must_be_compiled_by_offloadcc {
  struct offloadcc_thread *operator=(__offloadcc_editor_body) const;
};

/* A name that stands for a macro before a list, and for something harmless
 * where there is none. */
typedef void __offloadcc_editor_list;
#define __offloadcc_editor_list(...) void
#define __blockingoffload                                                      \
  offloadcc_blocks_must_be_compiled_by_offloadcc() =                           \
      [&]()->__offloadcc_editor_list

/* The same for a block with a list, and a function. */
#define __cdecl(...) __blockingoffload
#define __offload __cdecl

#else

int offloadcc_blocks_must_be_compiled_by_offloadcc(void);
#define __blockingoffload(...)                                                 \
  if (offloadcc_blocks_must_be_compiled_by_offloadcc())

#endif

#endif
