/* It goes in rounds. In each, one thread takes the results of the round before, and the others make
 * the next ones. */
#include "server/commands/bake/ordered.h"

#define ROUND_SQUARES 32
#define ROUND_BYTES ((size_t)32 << 20)

typedef struct {
    size_t first, count;
    buffer results[ROUND_SQUARES];
} batch;

typedef struct {
    ordered_pass pass;
    batch *making, *taking;
} round_of_work;

static status take_all(const ordered_pass *pass, batch *made)
{
    for (buffer *result = made->results; result < made->results + made->count; result++) {
        TRY(buffer_status(result));
        if (result->size)
            TRY(pass->take(pass->context, result));
        buffer_release(result);
    }
    return STATUS_OK;
}

static status run_task(void *context, work *w, int number)
{
    const round_of_work *r = context;
    if (number == 0)
        return take_all(&r->pass, r->taking);

    rect all = r->pass.squares;
    int64_t square = (int64_t)r->making->first + number - 1;
    return r->pass.make(r->pass.context, w, all.x + square % all.width, all.z + square / all.width,
                        &r->making->results[number - 1]);
}

/* Rounds start small, and stay so while results are large, as those of dense objects are. */
static size_t next_count(const batch *last)
{
    size_t largest = 1;
    for (size_t k = 0; k < last->count; k++)
        largest = MAX(largest, last->results[k].size);
    return MIN(MIN(ROUND_SQUARES, 2 * last->count + 2), ROUND_BYTES / largest + 1);
}

status ordered_run(bake *b, ordered_pass pass)
{
    batch batches[2] = {0};
    round_of_work r = {pass, &batches[0], &batches[1]};
    status st;
    do {
        r = (round_of_work){pass, .making = r.taking, .taking = r.making};
        r.making->first = r.taking->first + r.taking->count;
        r.making->count = MIN(next_count(r.taking), square_count(pass.squares) - r.making->first);
        if ((st = team_run(&b->team, run_task, &r, 1 + (int)r.making->count)) == STATUS_OK)
            bake_advance(b, r.making->count);
    } while (st == STATUS_OK && r.making->count);

    for (int k = 0; k < 2 * ROUND_SQUARES; k++)
        buffer_release(&batches[k % 2].results[k / 2]);
    return st;
}
