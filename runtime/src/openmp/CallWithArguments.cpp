// C++ cannot make a call whose number of arguments is known only at run time.
// Each version keeps the stack aligned to 16 bytes, copies the arguments for
// which there is no register to it, and loads the others.

#include "openmp/CallWithArguments.h"

__asm__(R"(
  .pushsection .text
  .p2align 4
  .globl call_with_arguments
  .hidden call_with_arguments
  .type call_with_arguments, %function
call_with_arguments:
  .cfi_startproc
)"
#ifdef __x86_64__
        R"(
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  mov %rdi, %r11
  mov %rsi, %r10
  cmp $6, %rdx
  jle 2f
  test $1, %dl
  jz 1f
  push %rax
1:
  push -8(%r10,%rdx,8)
  dec %rdx
  cmp $6, %rdx
  jg 1b
2:
  mov (%r10), %rdi
  mov 8(%r10), %rsi
  mov 16(%r10), %rdx
  mov 24(%r10), %rcx
  mov 32(%r10), %r8
  mov 40(%r10), %r9
  call *%r11
  leave
  .cfi_def_cfa %rsp, 8
  ret
)"
#elif defined(__aarch64__)
        R"(
  stp x29, x30, [sp, #-16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov x29, sp
  .cfi_def_cfa_register x29
  mov x16, x0
  mov x9, x1
  subs x2, x2, #8
  b.le 2f
  add x10, x2, #1
  and x10, x10, #-2
  sub sp, sp, x10, lsl #3
  add x10, x9, #64
1:
  subs x2, x2, #1
  ldr x11, [x10, x2, lsl #3]
  str x11, [sp, x2, lsl #3]
  b.gt 1b
2:
  ldp x0, x1, [x9]
  ldp x2, x3, [x9, #16]
  ldp x4, x5, [x9, #32]
  ldp x6, x7, [x9, #48]
  blr x16
  mov sp, x29
  ldp x29, x30, [sp], #16
  .cfi_def_cfa sp, 0
  ret
)"
#else
#error "the runtime supports x86-64 and AArch64"
#endif
        R"(
  .cfi_endproc
  .size call_with_arguments, . - call_with_arguments
  .popsection
)");
