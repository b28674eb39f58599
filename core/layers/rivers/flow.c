/* A priority flood (Barnes, Lehman and Mulla 2014) spreads inland from the outlets, always from the
 * lowest cell that it has reached. Cells wait by their own height and not by the water's, so inside
 * a hollow it runs down to the pit first. That leaves the path along which to breach the hollow
 * (Metz, Mitasova and Harmon 2011; Lindsay 2016). */
#include "core/layers/rivers/flow.h"

#include <string.h>

#include "core/base/hash.h"

#define HEIGHTS (UINT16_MAX + 1)

/* What d->spare holds while the flood runs. WAITING + n means that a cell goes to the back of its
 * queue n more times. */
enum { UNSEEN, SETTLED, WAITING };

/* A queue for each height, linked through d->area. Cell 0 is in the ring, so it stands for none. */
typedef struct {
    cell heads[HEIGHTS], tails[HEIGHTS];
    uint64_t in_use[HEIGHTS / 64];
    int first_word; /* None before it is in use. */
} queues;

static void push(queues *q, const dem *d, cell c)
{
    int height = d->ground[c];
    d->area[c] = 0;
    *(q->heads[height] ? &d->area[q->tails[height]] : &q->heads[height]) = c;
    q->tails[height] = c;
    q->in_use[height / 64] |= (uint64_t)1 << height % 64;
    q->first_word = MIN(q->first_word, height / 64);
}

static cell pop(queues *q, const dem *d)
{
    while (!q->in_use[q->first_word])
        if (++q->first_word == HEIGHTS / 64)
            return 0;
    int height = q->first_word * 64 + __builtin_ctzll(q->in_use[q->first_word]);
    cell c = q->heads[height], next = q->heads[height] = d->area[c];
    if (!next)
        q->in_use[height / 64] &= ~((uint64_t)1 << height % 64);

    /* Cells of one height lie far apart, and waiting for them is most of the work. */
    for (int row = -1; row <= 1 && next; row++) {
        __builtin_prefetch(d->ground + next + row * d->width);
        __builtin_prefetch(d->spare + next + row * d->width);
        __builtin_prefetch(d->flow + next + row * d->width);
        __builtin_prefetch(d->area + next + row * d->width);
    }
    return c;
}

static void push_outlets(queues *q, const dem *d)
{
    for (cell c = 0; c < d->count; c++) {
        d->flow[c] = OUTLET;
        d->spare[c] = SETTLED;
        if (d->kind[c] == CELL_BEYOND)
            continue;
        unsigned kinds_beside = 0;
        FOR_EACH_NEIGHBOUR (k)
            kinds_beside |= 1u << d->kind[c + d->steps[k]];
        bool is_sea = d->kind[c] == CELL_SEA;
        if (kinds_beside & (is_sea ? 1u << CELL_LAND | 1u << CELL_FLAT_LAKE : 1u << CELL_BEYOND)) {
            d->spare[c] = WAITING;
            push(q, d, c);
        } else if (!is_sea) {
            d->spare[c] = UNSEEN;
        }
    }
}

/* On a flat the flood is slowed in patches of several sizes, so that its paths wind and merge. */
static int turns_to_miss(const dem *d, cell c, int neighbour)
{
    int column = column_of(d, c), row = row_of(d, c), turns = neighbour & 1;
    for (int scale = 0; scale <= 6; scale += 2)
        turns += (int)(hash_mix((uint64_t)(row >> scale) << 32 | (uint64_t)(column >> scale) << 3 |
                                (uint64_t)scale) &
                       1);
    return turns;
}

/* Of the neighbours that have their way out, the one that is steepest below c. Chance has a say, or
 * streams would run side by side down an even slope (Fairfield and Leymarie 1991). */
static int steepest_way(const dem *d, cell c, const float per_metre[NEIGHBOURS])
{
    uint64_t chances = hash_mix((uint64_t)c);
    int way = d->flow[c];
    float steepest = 0;
    FOR_EACH_NEIGHBOUR (k) {
        cell n = c + d->steps[k];
        int drop = (d->ground[c] - d->ground[n]) * (d->spare[n] == SETTLED);
        float slope = (float)drop * per_metre[k] * (float)(192 + (chances >> 8 * k & 255));
        way = slope > steepest ? k : way;
        steepest = MAX(slope, steepest);
    }
    return way;
}

status flow_route(dem *d)
{
    queues *q = pool_alloc(&d->memory, sizeof *q);
    if (!q)
        return STATUS_NO_MEMORY;
    float east = (float)d->cell_m[0], south = (float)d->cell_m[1], per_metre[NEIGHBOURS];
    FOR_EACH_NEIGHBOUR (k)
        per_metre[k] = 1 / (k & 1 ? sqrtf(east * east + south * south) : k & 2 ? south : east);

    push_outlets(q, d);
    uint16_t flood = 0;
    for (cell c; (c = pop(q, d));) {
        if (d->spare[c]-- > WAITING) {
            push(q, d, c);
            continue;
        }
        d->spill[c] = flood = MAX(flood, d->ground[c]);
        if (d->flow[c] != OUTLET)
            d->flow[c] = (uint8_t)steepest_way(d, c, per_metre);
        FOR_EACH_NEIGHBOUR (k) {
            cell n = c + d->steps[k];
            if (d->spare[n] != UNSEEN)
                continue;
            int turns = d->ground[n] == d->ground[c] ? turns_to_miss(d, n, k) : 0;
            d->flow[n] = (uint8_t)opposite(k);
            d->spare[n] = (uint8_t)(WAITING + turns);
            push(q, d, n);
        }
    }
    return STATUS_OK;
}

/* A cell hands on its area once all that drain to it have. d->spare counts those that have not. */
static void add_up_areas(const dem *d)
{
    enum { HANDED_ON = UINT8_MAX };
    memset(d->spare, 0, (size_t)d->count);
    for (cell c = 0; c < d->count; c++) {
        d->area[c] = 1;
        if (d->flow[c] != OUTLET)
            d->spare[downstream(d, c)]++;
    }
    for (cell start = 0; start < d->count; start++)
        for (cell c = start; d->spare[c] == 0 && d->flow[c] != OUTLET; c = downstream(d, c)) {
            d->spare[c] = HANDED_ON;
            d->area[downstream(d, c)] += d->area[c];
            d->spare[downstream(d, c)]--;
        }
}

/* Areas grow along every link, old or new, so no loop can form. */
static void join_largest_beside(const dem *d, cell c)
{
    FOR_EACH_NEIGHBOUR (k) {
        cell n = c + d->steps[k];
        if (d->area[n] > d->area[downstream(d, c)] && d->ground[n] <= d->ground[c] &&
            d->kind[n] == d->kind[c])
            d->flow[c] = (uint8_t)k;
    }
}

/* Of two diagonal links that cross, c's turns aside to the end of the other. */
static void uncross(const dem *d, cell c)
{
    int way = d->flow[c], left = way - 1, right = (way + 1) % NEIGHBOURS;
    cell a = c + d->steps[left], b = c + d->steps[right];
    if (d->flow[a] == (way + 2) % NEIGHBOURS && d->area[b] > d->area[c])
        d->flow[c] = (uint8_t)right;
    else if (d->flow[b] == (way + 6) % NEIGHBOURS && d->area[a] > d->area[c])
        d->flow[c] = (uint8_t)left;
}

void flow_gather(const dem *d, cell least_area)
{
    add_up_areas(d);
    for (cell c = 0; c < d->count; c++)
        if (d->area[c] >= least_area && d->flow[c] != OUTLET)
            join_largest_beside(d, c);
    for (cell c = 0; c < d->count; c++)
        if (d->area[c] >= least_area && d->flow[c] & 1)
            uncross(d, c);
    add_up_areas(d);
}
