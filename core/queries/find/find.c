/* core/queries/find/find.c: a best-first search for places, from coarse lods to fine ones.
 *
 * A "lead" is an area that may hold a place. The first leads are the blocks of a quadtree, which
 * are finer the nearer they are. The kind's place_finder detects the samples of a lead that may be
 * places, and each small cell of such samples becomes a new lead, to be looked at again at a finer
 * lod. The nearest lead is always next, so the search ends with the last place that it needs. Only
 * what lod 0 confirms is given. */
#include "core/queries/find/find.h"

#include "core/vector/planes.h"

#define BLOCK_SIDE 64
#define CELL_SIDE 8
#define LODS_A_STEP 2
#define MAX_LEADS 32768
#define MAX_FILLS 4096

static const place_finder *const finders[] = {
    [PLACE_PEAK] = &peak_finder,
    [PLACE_FLAT] = &flat_finder,
    [PLACE_RIVER_MOUTH] = &river_mouth_finder,
    [PLACE_LAKE] = &lake_finder,
    [PLACE_COAST] = &coast_finder,
    [PLACE_BIOME] = &biome_finder,
    [PLACE_OBJECT] = &object_finder,
};

static void add_lead(place_search *s, lead l, double distance_m)
{
    s->is_exhausted |= s->lead_count == MAX_LEADS;
    if (s->is_exhausted || distance_m > s->query.radius)
        return;
    heap_push(&s->nearest, (float)distance_m, (uint32_t)s->lead_count);
    s->leads[s->lead_count++] = l;
}

static double distance_to(const place_search *s, const world *wd, rect area)
{
    double spacing_m = world_spacing(wd, area.lod);
    double west = (double)area.x * spacing_m - s->query.x, east = west + area.width * spacing_m;
    double north = (double)area.z * spacing_m - s->query.z, south = north + area.height * spacing_m;
    return length_2d(MAX(0, MAX(west, -east)), MAX(0, MAX(north, -south)));
}

static void add_blocks(place_search *s, const world *wd, rect area)
{
    FOR_EACH_CELL (x, y, z, box_of(rect_blocks(area, BLOCK_SIDE))) {
        rect block = {area.lod, x * BLOCK_SIDE, z * BLOCK_SIDE, BLOCK_SIDE, BLOCK_SIDE};
        add_lead(s, (lead){block, .is_block = true}, distance_to(s, wd, block));
    }
}

static bool is_too_coarse(const place_search *s, const world *wd, rect block)
{
    const place_finder *kind = finders[s->query.kind];
    return block.lod > world_lod_near(wd, kind->finest_m) &&
           world_spacing(wd, block.lod) * kind->acuity > distance_to(s, wd, block);
}

/* Whether the places so far rule out all that an area could give at this y. */
static bool is_taken(const place_search *s, const world *wd, rect area, double y)
{
    for (int k = 0; k < s->count && finders[s->query.kind]->is_one_per_level; k++)
        if (fabs(s->places[k].position.y - y) < 1e-3)
            return true;
    double spacing_m = world_spacing(wd, area.lod);
    return search_is_crowded(s, (double)area.x * spacing_m, (double)area.z * spacing_m,
                             (double)(area.x + area.width - 1) * spacing_m,
                             (double)(area.z + area.height - 1) * spacing_m);
}

typedef struct {
    box around; /* The samples that were detected. It has no layers if there are none. */
    found_place nearest;
} cell_hits;

static cell_hits hits_in(const place_search *s, const world *wd, rect cell, rect area,
                         const float *ys)
{
    double spacing_m = world_spacing(wd, area.lod);
    cell_hits hits = {.nearest.distance = INFINITY};
    FOR_EACH_CELL (i, layer, j, box_of(cell)) {
        rect sample = {area.lod, i, j, 1, 1};
        float y = ys[rect_index(area, i, j)];
        if (isnan(y) || is_taken(s, wd, sample, y))
            continue;
        hits.around = box_around(hits.around, box_of(sample));
        vec3 position = {(double)i * spacing_m, y, (double)j * spacing_m};
        double distance_m = length_2d(position.x - s->query.x, position.z - s->query.z);
        if (distance_m < hits.nearest.distance)
            hits.nearest = (found_place){position, distance_m};
    }
    return hits;
}

/* Detects possible places in an area, and makes leads of them, or at lod 0 offers the nearest. */
static status scan_area(place_search *s, const world *wd, work *w, rect area, float slack_m)
{
    const place_finder *kind = finders[s->query.kind];
    float *ys;
    TRY(work_spend(w, 20 * rect_size(area)));
    SCRATCH(w, ys, rect_size(area));
    plane_set(area, ys, NAN);
    TRY(kind->detect(s, wd, w, area, ys));

    if (area.lod == 0 && !kind->confirm) {
        cell_hits hits = hits_in(s, wd, area, area, ys);
        if (hits.around.layers)
            search_offer(s, wd, hits.nearest);
        return STATUS_OK;
    }
    int side = kind->is_single ? 1 : CELL_SIDE;
    FOR_EACH_CELL (x, y, z, box_of(rect_blocks(area, side))) {
        rect cell = {area.lod, x * side, z * side, side, side};
        cell_hits hits = hits_in(s, wd, rect_common(cell, area), area, ys);
        if (hits.around.layers)
            add_lead(s, (lead){hits.around.area, hits.nearest.position.y, slack_m},
                     hits.nearest.distance - slack_m);
    }
    return STATUS_OK;
}

static status follow(place_search *s, const world *wd, work *w, lead l)
{
    const place_finder *kind = finders[s->query.kind];
    rect area = l.area;
    if (l.is_block && is_too_coarse(s, wd, area)) {
        add_blocks(s, wd,
                   (rect){area.lod - 1, 2 * area.x, 2 * area.z, 2 * area.width, 2 * area.height});
        return STATUS_OK;
    }
    if (!l.is_block && is_taken(s, wd, area, l.y))
        return STATUS_OK;

    s->is_exhausted |= ++s->fills == MAX_FILLS;
    if (l.is_block)
        return scan_area(s, wd, w, area, (float)world_spacing(wd, area.lod));
    if (kind->confirm && (!kind->confirm_lod || area.lod <= kind->confirm_lod(wd)))
        return kind->confirm(s, wd, w, &l);
    return scan_area(s, wd, w, rect_at_lod(rect_grown(area, 1), MAX(0, area.lod - LODS_A_STEP)),
                     l.slack_m);
}

status find_begin(const find_query *query, const world *wd, pool *memory, place_search **out)
{
    place_search *s = *out = pool_alloc(memory, sizeof *s);
    if (!s || !(s->leads = pool_alloc(memory, MAX_LEADS * sizeof *s->leads)) ||
        !(s->nearest.entries = pool_alloc(memory, MAX_LEADS * sizeof *s->nearest.entries)))
        return STATUS_NO_MEMORY;
    s->query = *query;
    if (isnan(query->separation))
        s->query.separation =
            MAX(finders[query->kind]->separation, query->kind == PLACE_FLAT ? query->size : 0);
    s->searched_m = query->radius;

    double per_m = 1 / world_spacing(wd, MAX_LOD), reach_m = query->radius;
    add_blocks(s, wd,
               rect_between(MAX_LOD, floor_int((query->x - reach_m) * per_m),
                            floor_int((query->z - reach_m) * per_m),
                            floor_int((query->x + reach_m) * per_m),
                            floor_int((query->z + reach_m) * per_m)));
    return STATUS_OK;
}

status find_step(place_search *s, const world *wd, work *w)
{
    heap_entry next = s->nearest.count ? heap_pop(&s->nearest) : (heap_entry){INFINITY};
    if (s->count == s->query.count)
        s->searched_m = s->places[s->count - 1].distance;
    if ((s->is_done = next.key > s->searched_m))
        return STATUS_OK;

    size_t saved = scratch_save(w);
    TRY(follow(s, wd, w, s->leads[next.item]));
    scratch_restore(w, saved);
    if ((s->is_done = s->is_exhausted))
        s->searched_m = next.key;
    return STATUS_OK;
}
