/* core/objects/objects.c: placing objects so that none overlap, whichever tile is asked first.
 *
 * A scattered kind has a grid, and a hash gives each cell one candidate. Whether a candidate stands
 * is decided by its neighbours' hashes alone (Matérn 1960): it yields to a stronger one of its own
 * kind, and to a candidate of a wider kind that would stand there. Counted kinds are thrown like
 * darts, one lod-0 tile at a time, far enough inside it to touch nothing of another tile. */
#include "core/objects/site.h"

#include <stdlib.h>

/* Tries for each counted object that is wanted. */
#define ATTEMPTS_PER_OBJECT 12

typedef struct {
    uint64_t hash;
    double x, z;
    float radius;
} candidate;

typedef struct {
    const world *world;
    rect tile;
    double west, north, east, south; /* A tile owns its west and north edge. */
    site sites[MAX_OBJECT_KINDS];    /* Counted kinds first, and then the wider first. */
    int counted_kinds, kinds;

    object *counted; /* Those of all the lod-0 tiles, thinned or not, tile by tile. */
    size_t *counted_starts;
    object_list *out;
} placement;

static float widest_scattered(const recipe *r)
{
    float widest = 0;
    for (const object_kind *k = r->objects.items; k < r->objects.items + r->objects.count; k++)
        if (k->cell_m > 0)
            widest = MAX(widest, k->largest_radius);
    return widest;
}

static float luck_of(uint64_t hash)
{
    return hash_unit(hash, 3);
}

static candidate candidate_in(const site *s, int64_t x, int64_t z)
{
    uint64_t hash = hash_cell(s->seed, x, z);
    return (candidate){hash, whole_millimetres(((double)x + hash_unit(hash, 0)) * s->kind->cell_m),
                       whole_millimetres(((double)z + hash_unit(hash, 1)) * s->kind->cell_m),
                       s->kind->radius * site_scale(s, hash)};
}

/* The cells of a kind whose candidates could touch c. */
static rect cells_near(const site *s, const candidate *c)
{
    double reach = c->radius + s->kind->largest_radius + 2 * FOOTPRINT_GAP_M;
    double per_m = 1 / s->kind->cell_m;
    return rect_between(0, floor_int((c->x - reach) * per_m), floor_int((c->z - reach) * per_m),
                        floor_int((c->x + reach) * per_m), floor_int((c->z + reach) * per_m));
}

static bool touches(const candidate *a, const candidate *b)
{
    return footprints_overlap(a->x - b->x, a->z - b->z, a->radius + b->radius);
}

/* Strength is the luck, so that the lucky few at the edge of a wood lose to nothing absent. */
static bool yields_to_own_kind(const site *s, const candidate *c)
{
    rect cells = cells_near(s, c);
    for (int64_t z = cells.z; z < cells.z + cells.height; z++)
        for (int64_t x = cells.x; x < cells.x + cells.width; x++) {
            if (hash_cell(s->seed, x, z) <= c->hash)
                continue;
            candidate rival = candidate_in(s, x, z);
            if (touches(c, &rival))
                return true;
        }
    return false;
}

static bool yields_to_kind(const site *wider, const candidate *c)
{
    rect cells = cells_near(wider, c);
    for (int64_t z = cells.z; z < cells.z + cells.height; z++)
        for (int64_t x = cells.x; x < cells.x + cells.width; x++) {
            candidate rival = candidate_in(wider, x, z);
            float y;
            if (touches(c, &rival) &&
                site_suits(wider, rival.x, rival.z, luck_of(rival.hash), &y) &&
                !yields_to_own_kind(wider, &rival))
                return true;
        }
    return false;
}

static bool touches_any(const object *first, const object *end, const candidate *c)
{
    for (const object *o = first; o < end; o++)
        if (footprints_overlap(o->x - c->x, o->z - c->z, o->radius + c->radius))
            return true;
    return false;
}

static bool yields(const placement *p, const site *s, const candidate *c)
{
    if (yields_to_own_kind(s, c))
        return true;
    for (const site *wider = p->sites + p->counted_kinds; wider < s; wider++)
        if (yields_to_kind(wider, c))
            return true;
    if (p->counted_kinds == 0)
        return false;

    int across = 1 << p->tile.lod;
    int i = MIN(across - 1, (int)((c->x - p->west) / (p->east - p->west) * across));
    int j = MIN(across - 1, (int)((c->z - p->north) / (p->south - p->north) * across));
    const size_t *starts = p->counted_starts + j * across + i;
    return touches_any(p->counted + starts[0], p->counted + starts[1], c);
}

/* A coarse tile shows one cell of each block of 2^lod by 2^lod. Every block picks one of its four
 * quarters, so what a coarser lod shows, a finer one shows too. */
static void descend(uint64_t seed, int lod, int64_t *x, int64_t *z)
{
    for (; lod > 0; lod--) {
        uint64_t pick = hash_cell(seed + (uint64_t)lod, *x, *z);
        *x = *x * 2 + (int64_t)(pick & 1);
        *z = *z * 2 + (int64_t)(pick >> 1 & 1);
    }
}

static object object_from(const site *s, const candidate *c, object_id id, float y)
{
    object o = {id, .x = c->x, .z = c->z, .y = y};
    site_dress(s, c->hash, &o);
    return o;
}

static rect blocks_of_tile(const placement *p, const site *s)
{
    double block_m = s->kind->cell_m * (1 << p->tile.lod);
    return rect_between(p->tile.lod, floor_int(p->west / block_m), floor_int(p->north / block_m),
                        floor_int((p->east + 0.002) / block_m),
                        floor_int((p->south + 0.002) / block_m));
}

static void scatter(placement *p, const site *s)
{
    rect blocks = blocks_of_tile(p, s);
    for (int j = 0; j < blocks.height; j++)
        for (int i = 0; i < blocks.width; i++) {
            object_id id = {s->index, -1, blocks.x + i, blocks.z + j};
            descend(s->seed, blocks.lod, &id.x, &id.z);
            candidate c = candidate_in(s, id.x, id.z);
            float y;
            if (c.x >= p->west && c.x < p->east && c.z >= p->north && c.z < p->south &&
                site_suits(s, c.x, c.z, luck_of(c.hash), &y) && !yields(p, s, &c))
                p->out->items[p->out->count++] = object_from(s, &c, id, y);
        }
}

/* Adds one kind's objects to those of lod-0 tile (x, z), which start at `first`. */
static object *throw_darts(placement *p, const site *s, int64_t x, int64_t z, object *first,
                           object *end)
{
    const recipe *r = p->world->recipe;
    const int *limits = s->kind->per_tile;
    uint64_t seed = hash_cell(s->seed, x, z);
    int wanted = limits[0] + (int)(seed % (uint64_t)(limits[1] - limits[0] + 1));
    int attempts = (wanted + 2) * ATTEMPTS_PER_OBJECT;
    double side_m = r->tile_size * r->spacing, clearance = widest_scattered(r) + FOOTPRINT_GAP_M;

    for (int attempt = 0; attempt < attempts && wanted > 0; attempt++) {
        candidate c = {.hash = hash_with(seed, (uint64_t)attempt)};
        c.radius = s->kind->radius * site_scale(s, c.hash);
        double margin = c.radius + clearance, room = side_m - 2 * margin;
        c.x = whole_millimetres((double)x * side_m + margin + room * hash_unit(c.hash, 0));
        c.z = whole_millimetres((double)z * side_m + margin + room * hash_unit(c.hash, 1));

        float y;
        if (!site_suits(s, c.x, c.z, luck_of(c.hash), &y) || touches_any(first, end, &c))
            continue;
        *end = object_from(s, &c, (object_id){s->index, attempt, x, z}, y);
        if (hash_with(c.hash, 0) >> 32 < (uint64_t)1 << (32 - 2 * p->tile.lod))
            p->out->items[p->out->count++] = *end;
        end++;
        wanted--;
    }
    return end;
}

static void place_counted(placement *p)
{
    int across = 1 << p->tile.lod, size = p->world->recipe->tile_size;
    object *end = p->counted;

    for (int t = 0; t < across * across; t++) {
        object *first = end;
        for (int k = 0; k < p->counted_kinds; k++)
            end = throw_darts(p, &p->sites[k], p->tile.x / size * across + t % across,
                              p->tile.z / size * across + t / across, first, end);
        p->counted_starts[t] = (size_t)(first - p->counted);
        p->counted_starts[t + 1] = (size_t)(end - p->counted);
    }
}

static int by_precedence(const void *left, const void *right)
{
    const site *a = left, *b = right;
    if ((a->kind->cell_m > 0) != (b->kind->cell_m > 0))
        return a->kind->cell_m > 0 ? 1 : -1;
    if (a->kind->largest_radius != b->kind->largest_radius)
        return a->kind->largest_radius < b->kind->largest_radius ? 1 : -1;
    return a->index - b->index;
}

static status prepare(placement *p, work *w, const surface *ground)
{
    const recipe *r = p->world->recipe;
    size_t fine_tiles = (size_t)1 << 2 * p->tile.lod, most_counted = 0, most_scattered = 0;

    for (int k = 0; k < (int)r->objects.count; k++) {
        const object_kind *kind = &r->objects.items[k];
        if (kind->cell_m == 0 && kind->per_tile[1] == 0)
            continue;
        site *s = &p->sites[p->kinds++];
        TRY(site_prepare(s, p->world, w, ground, k));
        if (kind->cell_m > 0) {
            rect blocks = blocks_of_tile(p, s);
            most_scattered += (size_t)blocks.width * (size_t)blocks.height;
        } else {
            most_counted += (size_t)kind->per_tile[1] * fine_tiles;
            p->counted_kinds++;
        }
    }
    qsort(p->sites, (size_t)p->kinds, sizeof *p->sites, by_precedence);
    SCRATCH(w, p->counted, most_counted);
    SCRATCH(w, p->counted_starts, fine_tiles + 1);
    SCRATCH(w, p->out->items, most_counted + most_scattered);
    return STATUS_OK;
}

rect objects_ground(const world *wd, rect tile)
{
    double reach_m = 2 * (widest_scattered(wd->recipe) + FOOTPRINT_GAP_M);
    return rect_grown(tile, (int)(reach_m / world_spacing(wd, tile.lod)) + 2);
}

status objects_place(const world *wd, work *w, rect tile, const surface *ground, object_list *out)
{
    double spacing_m = world_spacing(wd, tile.lod);
    placement p = {wd,
                   tile,
                   .west = (double)tile.x * spacing_m,
                   .north = (double)tile.z * spacing_m,
                   .east = (double)(tile.x + tile.width - 1) * spacing_m,
                   .south = (double)(tile.z + tile.height - 1) * spacing_m,
                   .out = out};
    *out = (object_list){
        .origin_x = p.west, .origin_z = p.north, .fraction = 1.0f / (float)(1 << 2 * tile.lod)};

    TRY(prepare(&p, w, ground));
    place_counted(&p);
    for (int k = p.counted_kinds; k < p.kinds; k++)
        scatter(&p, &p.sites[k]);
    return STATUS_OK;
}

status objects_of_tile(const world *wd, work *w, rect tile, object_list *out)
{
    world unedited = world_unedited(wd);
    surface ground;
    TRY(surface_fill(&unedited, w, objects_ground(wd, tile), SURFACE_TRAITS, &ground));
    return objects_place(wd, w, tile, &ground, out);
}

rect object_tile(const world *wd, object_id id)
{
    const recipe *r = wd->recipe;
    if (r->objects.items[id.kind].cell_m == 0)
        return world_tile(wd, 0, id.x, id.z);
    candidate c = candidate_in(&(site){&r->objects.items[id.kind], .seed = site_seed(wd, id.kind)},
                               id.x, id.z);
    return world_tile(wd, 0, floor_int(c.x / (r->tile_size * r->spacing)),
                      floor_int(c.z / (r->tile_size * r->spacing)));
}
