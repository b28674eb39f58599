/* tools/ports/wasm/setjmp.h: the header that wasi-libc lacks. clang rewrites each call of these two
 * into calls of the functions in setjmp.c. */
#pragma once

typedef struct jump {
    struct jump *self; /* clang reads this word, and gives it to testSetjmp. */
    const void *frame; /* Tells one call of a function from another. */
    int label;         /* Which of that function's setjmps it was. */
} jmp_buf[1];

__attribute__((returns_twice)) int setjmp(jmp_buf to);
_Noreturn void longjmp(jmp_buf to, int value);
