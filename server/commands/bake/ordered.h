/* server/commands/bake/ordered.h: results that are made on all threads, and taken in order, so that
 * files are the same however many threads there are. */
#pragma once
#include "server/commands/bake/bake.h"

typedef struct {
    rect squares; /* By their indices. They are taken row by row. */

    /* Several run at once. `out` is empty. */
    status (*make)(void *context, work *w, int64_t x, int64_t z, buffer *out);

    /* One runs at a time, beside those. It gets no empty result. */
    status (*take)(void *context, buffer *made);
    void *context;
} ordered_pass;

/* Each square is a step of the progress bar. */
status ordered_run(bake *b, ordered_pass pass);

static inline size_t square_count(rect squares)
{
    return (size_t)squares.width * (size_t)squares.height;
}
