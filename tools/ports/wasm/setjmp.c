/* tools/ports/wasm/setjmp.c: what clang's -wasm-enable-sjlj calls, by the names that it uses.
 *
 * A longjmp is an exception. Each function that has called setjmp catches it, asks whether the jump
 * is to itself, and otherwise throws it on. LLVM's WebAssemblyLowerEmscriptenEHSjLj.cpp has the
 * protocol. The table that it allocates for each such call serves here only as that call's name. */
#include "tools/ports/wasm/setjmp.h"

enum { LONGJMP_TAG = 1 };

void *saveSetjmp(jmp_buf to, int label, void *table, int size);
int testSetjmp(const struct jump *to, const void *table, int size);
int getTempRet0(void);
_Noreturn void __wasm_longjmp(jmp_buf to, int value);

void *saveSetjmp(jmp_buf to, int label, void *table, int size)
{
    (void)size;
    *to = (struct jump){to, table, label};
    return table;
}

int testSetjmp(const struct jump *to, const void *table, int size)
{
    (void)size;
    return to->frame == table ? to->label : 0;
}

/* The table's new size, which nothing above reads. */
int getTempRet0(void)
{
    return 0;
}

_Noreturn void __wasm_longjmp(jmp_buf to, int value)
{
    static struct {
        struct jump *to;
        int value;
    } thrown;
    thrown.to = to;
    thrown.value = value;
    __builtin_wasm_throw(LONGJMP_TAG, &thrown);
    __builtin_unreachable();
}
