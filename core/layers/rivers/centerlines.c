/* A river is a row of "bends", one for each cell that it runs through. It is traced from its mouth
 * up its largest branch, and the other branches become rivers in turn. So bends are counted
 * upstream, and a river comes after the one that it joins.
 *
 * The bends are then smoothed towards the valley's floor, laid on the ground, and given levels that
 * never rise downstream. */
#include "core/layers/rivers/centerlines.h"

#include "core/base/hash.h"
#include "core/layers/drainage/laws.h"
#include "core/layers/rivers/spline.h"

#define LINKS_PER_STRETCH 8
#define BELOW_GROUND_M 0.4f /* How far a river's level lies under the ground. */
#define LEVEL_ROUNDS 2

/* In cells. */
#define WIDEST_RADIUS 8
#define MOST_SHIFT 0.9f /* Of a bend from its cell. Other rivers are at least two away. */
#define PROBE 0.5f      /* How far to each side the ground is read, to find the valley's floor. */

#define SMOOTHING_ROUNDS 6
#define STIFFNESS 0.08f /* A bend slides a cell aside, down a slope that is this steep. */

typedef struct {
    cell cell;
    float column, row, level;
    bool is_confluence;
} bend;

/* Its first bend is its mouth, which it shares with the river that it joins. */
typedef struct {
    cell mouth, above_mouth;
    int32_t confluence; /* That river's bend, or -1. */
    int32_t first, count;
} river;

typedef struct {
    const dem *dem;
    cell least_area;
    float river_width;
    buffer bends, rivers;
} tracer;

static bend *bends_of(const tracer *t)
{
    return (bend *)t->bends.bytes;
}

static river *rivers_of(const tracer *t)
{
    return (river *)t->rivers.bytes;
}

static size_t river_count(const tracer *t)
{
    return BUFFER_COUNT(&t->rivers, river);
}

static int32_t add_bend(tracer *t, cell c)
{
    bend b = {c, (float)column_of(t->dem, c), (float)row_of(t->dem, c)};
    buffer_append(&t->bends, &b, sizeof b);
    return (int32_t)BUFFER_COUNT(&t->bends, bend) - 1;
}

/* The river that flows into c from a neighbour, or 0. */
static cell branch(const tracer *t, cell c, int neighbour)
{
    const dem *d = t->dem;
    cell n = c + d->steps[neighbour];
    return d->flow[n] == opposite(neighbour) && d->area[n] >= t->least_area ? n : 0;
}

/* Lists all branches into c but the largest, and returns that one, or 0. */
static cell follow_largest(tracer *t, cell c, int32_t confluence)
{
    cell largest = 0;
    FOR_EACH_NEIGHBOUR (k)
        if (t->dem->area[branch(t, c, k)] > t->dem->area[largest])
            largest = branch(t, c, k);
    FOR_EACH_NEIGHBOUR (k)
        if (branch(t, c, k) && branch(t, c, k) != largest)
            buffer_append(&t->rivers, &(river){c, branch(t, c, k), confluence}, sizeof(river));
    return largest;
}

static status trace(tracer *t)
{
    const dem *d = t->dem;
    for (cell c = 0; c < d->count; c++)
        if (d->area[c] >= t->least_area && d->flow[c] != OUTLET &&
            d->flow[downstream(d, c)] == OUTLET)
            buffer_append(&t->rivers, &(river){downstream(d, c), c, -1}, sizeof(river));

    for (size_t k = 0; k < river_count(t); k++) {
        river r = rivers_of(t)[k];
        r.first = add_bend(t, r.mouth);
        r.count = 1;
        for (cell c = r.above_mouth; c; r.count++)
            c = follow_largest(t, c, add_bend(t, c));
        rivers_of(t)[k] = r;
    }
    TRY(buffer_status(&t->rivers));
    return buffer_status(&t->bends);
}

/* The height between the cells, in metres. */
static float ground_between(const dem *d, float column, float row)
{
    int west = (int)floorf(column), north = (int)floorf(row), columns[4];
    float across[4];
    for (int k = 0; k < 4; k++)
        columns[k] = MAX(0, MIN(west - 1 + k, d->width - 3));
    for (int k = 0; k < 4; k++) {
        const uint16_t *g = d->ground + cell_at(d, 0, MAX(0, MIN(north - 1 + k, d->height - 3)));
        across[k] = spline(g[columns[0]], g[columns[1]], g[columns[2]], g[columns[3]],
                           column - (float)west);
    }
    return dem_metres(d, spline(across[0], across[1], across[2], across[3], row - (float)north));
}

/* Moves a bend across its river towards the valley's floor, by a damped step of Newton's method. */
static void seek_floor(const dem *d, bend *b)
{
    float x = b[1].row - b[-1].row, z = b[-1].column - b[1].column;
    float scale = PROBE / (sqrtf(x * x + z * z) + 1e-6f);
    x *= scale, z *= scale;

    float here = ground_between(d, b->column, b->row);
    float right = ground_between(d, b->column + x, b->row + z) - here;
    float left = ground_between(d, b->column - x, b->row - z) - here;
    float damping = STIFFNESS * longer_side(d) * PROBE * PROBE;
    float step = clamp((left - right) / 2 / (fmaxf(left + right, 0) + damping), -1, 1);
    b->column += x * step;
    b->row += z * step;
}

static void keep_near_its_cell(const dem *d, bend *b)
{
    float column = (float)column_of(d, b->cell), row = (float)row_of(d, b->cell);
    float x = b->column - column, z = b->row - row;
    float share = MOST_SHIFT / fmaxf(MOST_SHIFT, sqrtf(x * x + z * z));
    b->column = column + x * share;
    b->row = row + z * share;
}

/* Smoothing alone would cut corners, and climb the valley's sides. */
static void smooth_course(const tracer *t, const river *r)
{
    bend *mouth = bends_of(t) + r->first;
    if (r->confluence >= 0) {
        bends_of(t)[r->confluence].is_confluence = true;
        *mouth = bends_of(t)[r->confluence];
    }
    for (int round = 1; round <= SMOOTHING_ROUNDS; round++)
        for (bend *b = mouth + 1; b < mouth + r->count - 1; b++) {
            b->column = (b[-1].column + 2 * b->column + b[1].column) / 4;
            b->row = (b[-1].row + 2 * b->row + b[1].row) / 4;
            if (round < SMOOTHING_ROUNDS && !is_lake(t->dem, b->cell))
                seek_floor(t->dem, b);
            keep_near_its_cell(t->dem, b);
        }
}

/* Where the ground sags between two bends, both sink, or the river would need an embankment. */
static void lay_on_ground(const tracer *t, const river *r)
{
    bend *mouth = bends_of(t) + r->first, *spring = mouth + r->count - 1;
    for (bend *b = mouth; b <= spring; b++)
        b->level = ground_between(t->dem, b->column, b->row) - BELOW_GROUND_M;

    float sag_below = 0;
    for (bend *b = mouth; b <= spring; b++) {
        float sag = 0;
        if (b < spring)
            sag = (b->level + b[1].level) / 2 -
                  ground_between(t->dem, (b->column + b[1].column) / 2, (b->row + b[1].row) / 2);
        b->level -= fmaxf(0, fmaxf(sag, sag_below));
        sag_below = sag;
    }
}

/* A river keeps a lake's level as far as the sill beyond it, which the lake's discs still cover. */
static bool has_lake_level(const tracer *t, const river *r, const bend *b, float *level)
{
    const dem *d = t->dem;
    bool is_spring = b == bends_of(t) + r->first + r->count - 1;
    cell c = is_lake(d, b->cell) || is_spring ? b->cell : b[1].cell;
    if (!is_lake(d, c) || (c != b->cell && d->ground[b->cell] < d->spill[c]))
        return false;
    *level = dem_metres(d, d->spill[c]);
    return true;
}

/* Going down, a river is never higher than it has been, so it cuts through whatever dams it. Its
 * branches must have gone first. */
static void breach(const tracer *t, const river *r)
{
    bend *mouth = bends_of(t) + r->first;
    float level = INFINITY;
    for (int k = r->count - 1; k >= 0; k--) {
        if (!has_lake_level(t, r, mouth + k, &level))
            level = fminf(level, mouth[k].level);
        mouth[k].level = level;
    }
    if (r->confluence >= 0)
        bends_of(t)[r->confluence].level = fminf(bends_of(t)[r->confluence].level, level);
}

/* Rounds off the tops of steps. Then, going up, a river is never lower than it has been, so it
 * backs up behind a lake or the sea. The river that it joins must have gone first. */
static void smooth_levels(const tracer *t, const river *r)
{
    const dem *d = t->dem;
    bend *mouth = bends_of(t) + r->first, *spring = mouth + r->count - 1;
    if (r->confluence >= 0)
        mouth->level = bends_of(t)[r->confluence].level;
    else if (d->kind[r->mouth] == CELL_SEA || mouth->level < d->sea_level)
        mouth->level = d->sea_level;

    for (int round = 0; round < LEVEL_ROUNDS; round++)
        for (bend *b = mouth + 1; b < spring; b++)
            if (!has_lake_level(t, r, b, &b->level))
                b->level = fminf(b->level, (b[-1].level + 2 * b->level + b[1].level) / 4);
    for (bend *b = mouth + 1; b <= spring; b++)
        b->level = fmaxf(b->level, b[-1].level);
}

static river_vertex vertex_of(const tracer *t, const river *r, int k)
{
    const dem *d = t->dem;
    const bend *b = bends_of(t) + r->first + k;
    double drained_m2 = d->area[k ? b->cell : r->above_mouth] * d->cell_m[0] * d->cell_m[1];
    float radius = t->river_width / 2 * river_size(LENGTH_PER_ROOT * (float)sqrt(drained_m2));
    return (river_vertex){(float)(b->column * d->cell_m[0]), (float)(b->row * d->cell_m[1]),
                          b->level, fminf(radius, WIDEST_RADIUS * longer_side(d))};
}

static water_role end_of(const dem *d, const river *r)
{
    if (r->confluence >= 0)
        return is_lake(d, r->mouth) ? WATER_JOINS_LAKE : WATER_JOINS;
    return d->kind[r->mouth] == CELL_SEA ? WATER_JOINS_SEA : WATER_LEAVES_IMAGE;
}

/* The bend at which its line ends. Across a lake, only the largest river is drawn. */
static int last_drawn(const tracer *t, const river *r)
{
    const bend *mouth = bends_of(t) + r->first;
    int wet = 0;
    if (end_of(t->dem, r) != WATER_JOINS_LAKE)
        return 0;
    while (wet < r->count && is_lake(t->dem, mouth[wet].cell))
        wet++;
    return wet == r->count ? wet : MAX(0, wet - 2);
}

/* Stretches break at confluences, because coarse lods leave out the vertices inside them. */
static void add_stretches(const tracer *t, const river *r, piece_list *out)
{
    int last = last_drawn(t, r);
    for (int k = r->count - 1; k > last;) {
        water_piece piece = {hash_mix((uint64_t)r->above_mouth), .is_spring = k == r->count - 1};
        river_vertex vertices[LINKS_PER_STRETCH + 1];
        vertices[piece.count++] = vertex_of(t, r, k);
        do
            vertices[piece.count++] = vertex_of(t, r, --k);
        while (k > last && piece.count < COUNT_OF(vertices) &&
               !bends_of(t)[r->first + k].is_confluence);
        piece.end = (uint8_t)(k > last ? WATER_GOES_ON : end_of(t->dem, r));
        pieces_add(out, piece, vertices);
    }
}

static void shape(const tracer *t, piece_list *out)
{
    size_t count = river_count(t);
    for (size_t k = 0; k < count; k++) {
        smooth_course(t, &rivers_of(t)[k]);
        lay_on_ground(t, &rivers_of(t)[k]);
    }
    for (size_t k = count; k-- > 0;)
        breach(t, &rivers_of(t)[k]);
    for (size_t k = 0; k < count; k++) {
        smooth_levels(t, &rivers_of(t)[k]);
        add_stretches(t, &rivers_of(t)[k], out);
    }
}

status centerlines_add(const dem *d, cell least_area, float river_width, piece_list *out)
{
    tracer t = {d, least_area, river_width};
    status st = trace(&t);
    if (st == STATUS_OK)
        shape(&t, out);
    buffer_release(&t.bends);
    buffer_release(&t.rivers);
    return st;
}
