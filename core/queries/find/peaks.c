/* core/queries/find/peaks.c: a peak is the highest ground within the separation, and every way from
 * it to higher ground drops by the prominence. */
#include "core/queries/find/search.h"
#include "core/surface/surface.h"

#define BLOCK_MARGIN 6
#define BLURRED_SHARE 0.6f /* Of a prominence, that a coarse lod must still show. */
#define CLIMB_REACH 6
#define MAX_CLIMBS 12
#define VIEW_REACH 32
#define WIDEST_VIEW_M 16000

typedef enum { SUMMIT_STANDS, SUMMIT_IS_OVERTOPPED, SUMMIT_REACHES_EDGE } verdict;

typedef struct {
    const surface *ground;
    uint32_t *seen_by, *queue; /* The first is a plane of the last flood to reach each sample. */
    uint32_t number;
} flood;

static status flood_create(flood *f, work *w, const surface *ground)
{
    *f = (flood){ground};
    SCRATCH(w, f->seen_by, rect_size(ground->area));
    SCRATCH(w, f->queue, rect_size(ground->area));
    memset(f->seen_by, 0, rect_size(ground->area) * sizeof *f->seen_by);
    return STATUS_OK;
}

/* Spreads from a sample over the ground that is less than `drop` below `top`. */
static verdict flood_from(flood *f, size_t start, float top, float drop)
{
    rect area = f->ground->area;
    int stride = (int)rect_stride(area), steps[] = {-1, 1, -stride, stride};
    verdict found = SUMMIT_STANDS;
    f->queue[0] = (uint32_t)start;
    f->seen_by[start] = ++f->number;

    for (size_t next = 0, count = 1; next < count; next++) {
        int at = (int)f->queue[next], i = at % stride, j = at / stride;
        if (i == 0 || j == 0 || i == area.width - 1 || j == area.height - 1) {
            found = SUMMIT_REACHES_EDGE;
            continue;
        }
        for (size_t k = 0; k < COUNT_OF(steps); k++) {
            int to = at + steps[k];
            if (f->ground->height[to] > top)
                return SUMMIT_IS_OVERTOPPED;
            if (f->seen_by[to] != f->number && f->ground->height[to] > top - drop)
                f->seen_by[to] = f->number, f->queue[count++] = (uint32_t)to;
        }
    }
    return found;
}

/* Whether no neighbour is higher. On level ground, only a north-western corner counts. */
static bool is_top(const float *height, ptrdiff_t stride)
{
    ptrdiff_t steps[] = {1, stride - 1, stride, stride + 1};
    for (size_t k = 0; k < COUNT_OF(steps); k++)
        if (height[steps[k]] > *height || height[-steps[k]] >= *height)
            return false;
    return true;
}

static status detect_peaks(const place_search *s, const world *wd, work *w, rect area, float *y)
{
    surface ground;
    flood f;
    TRY(surface_fill(wd, w, rect_grown(area, BLOCK_MARGIN), SURFACE_WATER, &ground));
    TRY(flood_create(&f, w, &ground));
    FOR_EACH_CELL (i, layer, j, box_of(area)) {
        size_t at = rect_index(ground.area, i, j);
        float top = ground.height[at];
        if (isnan(ground.water[at]) &&
            is_top(ground.height + at, (ptrdiff_t)rect_stride(ground.area)) &&
            flood_from(&f, at, top, BLURRED_SHARE * s->query.prominence) != SUMMIT_IS_OVERTOPPED)
            y[rect_index(area, i, j)] = top;
    }
    return STATUS_OK;
}

typedef struct {
    rect sample;
    float height;
    bool is_found;
} summit;

static rect sample_at_lod(rect sample, int lod)
{
    int64_t from = (int64_t)1 << sample.lod, half = (int64_t)1 << lod >> 1;
    return (rect){lod, (sample.x * from + half) >> lod, (sample.z * from + half) >> lod, 1, 1};
}

/* Moves to the highest sample nearby until there is none higher, and then on to a finer lod. */
static status climb(const world *wd, work *w, summit *s)
{
    for (int climbs = 0; climbs < MAX_CLIMBS && !s->is_found; climbs++) {
        rect from = s->sample, *top = &s->sample;
        surface ground;
        TRY(surface_fill(wd, w, rect_grown(from, CLIMB_REACH), SURFACE_WATER, &ground));
        s->height = ground.height[rect_index(ground.area, from.x, from.z)];
        FOR_EACH_CELL (i, layer, j, box_of(ground.area))
            if (ground.height[rect_index(ground.area, i, j)] > s->height)
                s->height = ground.height[rect_index(ground.area, i, j)], top->x = i, top->z = j;

        if (length_2d((double)(top->x - from.x), (double)(top->z - from.z)) > CLIMB_REACH - 2)
            continue;
        if (!isnan(ground.water[rect_index(ground.area, top->x, top->z)]))
            break;
        s->is_found = from.lod == 0;
        *top = sample_at_lod(*top, MAX(0, from.lod - 2));
    }
    return STATUS_OK;
}

static bool has_higher_within(const surface *ground, rect middle, float top, double radius)
{
    FOR_EACH_CELL (i, layer, j, box_of(ground->area))
        if (ground->height[rect_index(ground->area, i, j)] > top &&
            length_2d((double)(i - middle.x), (double)(j - middle.z)) <= radius)
            return true;
    return false;
}

/* Clears is_found unless the summit is a peak. It looks at ever coarser lods, until the ground has
 * dropped by the prominence all round. */
static status judge(const find_query *q, const world *wd, work *w, summit *s)
{
    for (int lod = world_lod_near(wd, 8); lod <= MAX_LOD; lod += 2) {
        rect middle = sample_at_lod(s->sample, lod);
        double spacing_m = world_spacing(wd, lod), view_m = VIEW_REACH * spacing_m;
        surface ground;
        flood f;
        TRY(surface_fill(wd, w, rect_grown(middle, VIEW_REACH), SURFACE_HEIGHT, &ground));
        TRY(flood_create(&f, w, &ground));

        /* A coarse lod lacks the summit's own detail, and may put it higher. */
        size_t at = rect_index(ground.area, middle.x, middle.z);
        float top = s->height;
        FOR_EACH_CELL (i, layer, j, box_of(rect_grown(middle, 1)))
            top = MAX(top, ground.height[rect_index(ground.area, i, j)]);
        verdict found = flood_from(&f, at, top, q->prominence + (top - s->height));
        s->is_found = found != SUMMIT_IS_OVERTOPPED &&
                      !has_higher_within(&ground, middle, top, q->separation / spacing_m);
        if (!s->is_found || view_m >= WIDEST_VIEW_M ||
            (found == SUMMIT_STANDS && view_m >= q->separation))
            break;
    }
    return STATUS_OK;
}

static status confirm_peak(place_search *s, const world *wd, work *w, const lead *l)
{
    summit top = {sample_at_lod(l->area, MAX(0, l->area.lod - 2))};
    TRY(climb(wd, w, &top));
    if (top.is_found)
        TRY(judge(&s->query, wd, w, &top));
    double spacing_m = wd->recipe->spacing;
    vec3 position = {(double)top.sample.x * spacing_m, top.height,
                     (double)top.sample.z * spacing_m};
    if (top.is_found)
        search_offer(s, wd, (found_place){position});
    return STATUS_OK;
}

const place_finder peak_finder = {250, 24, 16, detect_peaks, confirm_peak, .is_single = true};
