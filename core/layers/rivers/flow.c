/* A priority flood (Barnes, Lehman and Mulla 2014) spreads inland from the outlets, always from the
 * lowest cell that it has reached. Cells wait by their own height and not by the water's, so inside
 * a hollow it runs down to the pit first. That leaves the path along which to breach the hollow
 * (Metz, Mitasova and Harmon 2011; Lindsay 2016). */
#include "core/layers/rivers/flow.h"

#include <string.h>

#include "core/base/hash.h"

#define HEIGHTS (UINT16_MAX + 1)

/* What s->spare holds while the flood runs. Above WAITING, a cell has turns left to miss. */
enum { UNSEEN, SETTLED, WAITING };

/* A queue for each height, linked through s->area. Cell 0 is in the ring, so it stands for none. */
typedef struct {
    cell heads[HEIGHTS], tails[HEIGHTS];
    uint64_t in_use[HEIGHTS / 64];
    int first_word; /* None before it is in use. */
} queues;

static void push(queues *q, const survey *s, cell c)
{
    int height = s->ground[c];
    s->area[c] = 0;
    *(q->heads[height] ? &s->area[q->tails[height]] : &q->heads[height]) = c;
    q->tails[height] = c;
    q->in_use[height / 64] |= (uint64_t)1 << height % 64;
    q->first_word = MIN(q->first_word, height / 64);
}

static cell pop(queues *q, const survey *s)
{
    while (!q->in_use[q->first_word])
        if (++q->first_word == HEIGHTS / 64)
            return 0;
    int height = q->first_word * 64 + __builtin_ctzll(q->in_use[q->first_word]);
    cell c = q->heads[height], next = q->heads[height] = s->area[c];
    if (!next)
        q->in_use[height / 64] &= ~((uint64_t)1 << height % 64);

    /* Cells of one height lie far apart, and waiting for them is most of the work. */
    for (int row = -1; row <= 1 && next; row++) {
        __builtin_prefetch(s->ground + next + row * s->width);
        __builtin_prefetch(s->spare + next + row * s->width);
        __builtin_prefetch(s->flow + next + row * s->width);
        __builtin_prefetch(s->area + next + row * s->width);
    }
    return c;
}

static void push_outlets(queues *q, const survey *s)
{
    for (cell c = 0; c < s->count; c++) {
        s->flow[c] = OUTLET;
        s->spare[c] = SETTLED;
        if (s->kind[c] == CELL_BEYOND)
            continue;
        unsigned kinds_beside = 0;
        FOR_EACH_NEIGHBOUR (k)
            kinds_beside |= 1u << s->kind[c + s->steps[k]];
        bool is_sea = s->kind[c] == CELL_SEA;
        if (kinds_beside & (is_sea ? 1u << CELL_LAND | 1u << CELL_FLAT_LAKE : 1u << CELL_BEYOND)) {
            s->spare[c] = WAITING;
            push(q, s, c);
        } else if (!is_sea) {
            s->spare[c] = UNSEEN;
        }
    }
}

/* On a flat the flood is slowed in patches of several sizes, so that its paths wind and merge. */
static int turns_to_miss(const survey *s, cell c, int neighbour)
{
    int column = column_of(s, c), row = row_of(s, c), turns = neighbour & 1;
    for (int scale = 0; scale <= 6; scale += 2)
        turns += (int)(hash_mix((uint64_t)(row >> scale) << 32 | (uint64_t)(column >> scale) << 3 |
                                (uint64_t)scale) &
                       1);
    return turns;
}

/* Of the neighbours that have their way out, the one that is steepest below c. Chance has a say, or
 * streams would run side by side down an even slope (Fairfield and Leymarie 1991). */
static int steepest_way(const survey *s, cell c, const float per_metre[NEIGHBOURS])
{
    uint64_t chances = hash_mix((uint64_t)c);
    int way = s->flow[c];
    float steepest = 0;
    FOR_EACH_NEIGHBOUR (k) {
        cell n = c + s->steps[k];
        int drop = (s->ground[c] - s->ground[n]) * (s->spare[n] == SETTLED);
        float slope = (float)drop * per_metre[k] * (float)(192 + (chances >> 8 * k & 255));
        way = slope > steepest ? k : way;
        steepest = MAX(slope, steepest);
    }
    return way;
}

status flow_route(survey *s)
{
    queues *q = pool_alloc(&s->memory, sizeof *q);
    if (!q)
        return STATUS_NO_MEMORY;
    float east = (float)s->cell_m[0], south = (float)s->cell_m[1], per_metre[NEIGHBOURS];
    FOR_EACH_NEIGHBOUR (k)
        per_metre[k] = 1 / (k & 1 ? sqrtf(east * east + south * south) : k & 2 ? south : east);

    push_outlets(q, s);
    uint16_t flood = 0;
    for (cell c; (c = pop(q, s));) {
        if (s->spare[c]-- > WAITING) {
            push(q, s, c);
            continue;
        }
        s->spill[c] = flood = MAX(flood, s->ground[c]);
        if (s->flow[c] != OUTLET)
            s->flow[c] = (uint8_t)steepest_way(s, c, per_metre);
        FOR_EACH_NEIGHBOUR (k) {
            cell n = c + s->steps[k];
            if (s->spare[n] != UNSEEN)
                continue;
            int turns = s->ground[n] == s->ground[c] ? turns_to_miss(s, n, k) : 0;
            s->flow[n] = (uint8_t)opposite(k);
            s->spare[n] = (uint8_t)(WAITING + turns);
            push(q, s, n);
        }
    }
    return STATUS_OK;
}

/* A cell hands on its area once all that drain to it have. s->spare counts those that have not. */
static void add_up_areas(const survey *s)
{
    enum { HANDED_ON = UINT8_MAX };
    memset(s->spare, 0, (size_t)s->count);
    for (cell c = 0; c < s->count; c++) {
        s->area[c] = 1;
        if (s->flow[c] != OUTLET)
            s->spare[downstream(s, c)]++;
    }
    for (cell start = 0; start < s->count; start++)
        for (cell c = start; s->spare[c] == 0 && s->flow[c] != OUTLET; c = downstream(s, c)) {
            s->spare[c] = HANDED_ON;
            s->area[downstream(s, c)] += s->area[c];
            s->spare[downstream(s, c)]--;
        }
}

/* Areas grow along every link, old or new, so no loop can form. */
static void join_largest_beside(const survey *s, cell c)
{
    FOR_EACH_NEIGHBOUR (k) {
        cell n = c + s->steps[k];
        if (s->area[n] > s->area[downstream(s, c)] && s->ground[n] <= s->ground[c] &&
            s->kind[n] == s->kind[c])
            s->flow[c] = (uint8_t)k;
    }
}

/* Of two diagonal links that cross, c's turns aside to the end of the other. */
static void uncross(const survey *s, cell c)
{
    int way = s->flow[c], left = way - 1, right = (way + 1) % NEIGHBOURS;
    cell a = c + s->steps[left], b = c + s->steps[right];
    if (s->flow[a] == (way + 2) % NEIGHBOURS && s->area[b] > s->area[c])
        s->flow[c] = (uint8_t)right;
    else if (s->flow[b] == (way + 6) % NEIGHBOURS && s->area[a] > s->area[c])
        s->flow[c] = (uint8_t)left;
}

void flow_gather(const survey *s, cell least_area)
{
    add_up_areas(s);
    for (cell c = 0; c < s->count; c++)
        if (s->area[c] >= least_area && s->flow[c] != OUTLET)
            join_largest_beside(s, c);
    for (cell c = 0; c < s->count; c++)
        if (s->area[c] >= least_area && s->flow[c] & 1)
            uncross(s, c);
    add_up_areas(s);
}
