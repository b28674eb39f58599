/* tools/ports/wasm/qsort.c: heapsort, in a fifth of the code of wasi-libc's smoothsort. */
#include <stdlib.h>

typedef struct {
    char *items;
    size_t size;
    int (*compare)(const void *, const void *);
} sorting;

static void swap(const sorting *s, size_t a, size_t b)
{
    for (char *x = s->items + a * s->size, *y = s->items + b * s->size, *end = x + s->size;
         x < end;) {
        char held = *x;
        *x++ = *y;
        *y++ = held;
    }
}

static int is_less(const sorting *s, size_t a, size_t b)
{
    return s->compare(s->items + a * s->size, s->items + b * s->size) < 0;
}

static void sift_down(const sorting *s, size_t parent, size_t count)
{
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && is_less(s, child, child + 1);
        if (!is_less(s, parent, child))
            return;
        swap(s, parent, child);
    }
}

void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    sorting s = {items, size, compare};
    for (size_t parent = count / 2; parent--;)
        sift_down(&s, parent, count);
    while (count > 1) {
        swap(&s, 0, --count);
        sift_down(&s, 0, count);
    }
}
