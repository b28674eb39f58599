/* core/objects/objects.c: placing objects so that none overlap, whichever tile is asked first.
 *
 * A scattered kind has a grid, and a hash gives each cell one candidate. Whether a candidate stands
 * is decided by its neighbours' hashes alone (Matérn 1960): it yields to a stronger one of its own
 * kind, and to a candidate of a wider kind that would stand there. Counted kinds are thrown like
 * darts, one lod-0 tile at a time, far enough inside it to touch nothing of another tile.
 *
 * So that every recipe fits in scratch, one kind's woods and one lod-0 tile's darts are held at a
 * time. The weakest kind therefore comes first, and each drops the objects that yield to it.
 */
#include "core/objects/objects.h"

#include <stdlib.h>
#include <string.h>

#include "core/objects/clearing.h"
#include "core/objects/footprints.h"
#include "core/objects/site.h"
#include "core/surface/pieces.h"

/* Tries for each counted object that is wanted. */
#define ATTEMPTS_PER_OBJECT 12

/* Samples of ground around a tile. A rival that lies further out gets a patch of its own. */
#define MAX_MARGIN 32

#define FEW_CELLS 8 /* Across a tile. So few candidates are quicker to try one by one. */

typedef struct {
    uint64_t hash;
    footprint at;
    int64_t x, z; /* The cell that its id names. */
} candidate;

typedef struct {
    const world *world;
    work *work;
    rect tile;
    const surface *ground;
    double west, north, east, south; /* A tile owns its west and north edge. */
    site sites[MAX_OBJECT_KINDS];    /* Counted kinds first, and then the wider first. */
    int counted_kinds, kinds;
    size_t most_darts; /* On one lod-0 tile. */

    /* Counted objects fill the list from its start, and scattered ones from its end backwards. */
    object_list *out;
    object *scattered, *end;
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

/* Which of its four quarters stands for a block of some level. */
static uint64_t quarter_of(uint64_t seed, int level, int64_t x, int64_t z)
{
    return hash_cell(seed + (uint64_t)level, x, z) & 3;
}

/* From a block of 2^level by 2^level cells to the one that stands for it. That also stands for
 * every smaller block that holds it. */
static void descend(uint64_t seed, int level, int64_t *x, int64_t *z)
{
    for (; level > 0; level--) {
        uint64_t quarter = quarter_of(seed, level, *x, *z);
        *x = *x * 2 + (int64_t)(quarter & 1);
        *z = *z * 2 + (int64_t)(quarter >> 1);
    }
}

static inline candidate candidate_of_id(const site *s, int64_t x, int64_t z, double cell_m)
{
    uint64_t hash = hash_cell(s->seed, x, z);
    return (candidate){hash,
                       {whole_millimetres(((double)x + hash_unit(hash, 0)) * cell_m),
                        whole_millimetres(((double)z + hash_unit(hash, 1)) * cell_m),
                        s->kind->radius * site_scale(s, hash)},
                       x,
                       z};
}

/* False if the cell has none, as may be with a key. */
static inline bool candidate_in(const site *s, int64_t x, int64_t z, candidate *out)
{
    const object_kind *k = s->kind;
    if (!k->key_hash) {
        *out = candidate_of_id(s, x, z, k->cell_m);
        return true;
    }
    uint64_t seed = ~s->seed;
    bool is_inherited =
        quarter_of(seed, k->levels + 1, x >> 1, z >> 1) == (uint64_t)((x & 1) | (z & 1) << 1);
    if (!is_inherited &&
        hash_unit(hash_cell(seed + (uint64_t)k->levels, x, z), 2) >= k->extra_share)
        return false;
    descend(seed, k->levels, &x, &z);
    *out = candidate_of_id(s, x, z, kind_finest_cell_m(k));
    return true;
}

static footprint footprint_of(const object *o)
{
    return (footprint){o->x, o->z, o->radius};
}

static bool suits(const site *s, const candidate *c, float *y)
{
    return site_suits(s, c->at.x, c->at.z, luck_of(c->hash), y);
}

/* The cells of a kind whose candidates could touch f. */
static rect cells_near(const site *s, footprint f)
{
    double reach = f.radius + s->kind->largest_radius + 2 * FOOTPRINT_GAP_M;
    double per_m = 1 / s->kind->cell_m;
    return rect_between(0, floor_int((f.x - reach) * per_m), floor_int((f.z - reach) * per_m),
                        floor_int((f.x + reach) * per_m), floor_int((f.z + reach) * per_m));
}

/* Of two candidates that overlap, the higher hash wins, whether or not the ground suits it. The
 * hash's top bits are also its luck. So at the edge of a wood, where only lucky candidates stand,
 * they seldom lose to one that does not. */
static bool yields_to_own_kind(const site *s, const candidate *c)
{
    rect cells = cells_near(s, c->at);
    for (int64_t z = cells.z; z < cells.z + cells.height; z++)
        for (int64_t x = cells.x; x < cells.x + cells.width; x++) {
            candidate rival;
            if (!s->kind->key_hash && hash_cell(s->seed, x, z) <= c->hash)
                continue; /* Which is quicker to see than where it is. */
            if (candidate_in(s, x, z, &rival) && rival.hash > c->hash &&
                footprints_overlap(c->at, rival.at))
                return true;
        }
    return false;
}

/* Whether an object of the wider kind stands on f. It sees only the rivals that lie on the site's
 * ground, and drop_for_distant_rivals deals with the rest. */
static bool yields_to_kind(const site *wider, footprint f)
{
    rect cells = cells_near(wider, f);
    for (int64_t z = cells.z; z < cells.z + cells.height; z++)
        for (int64_t x = cells.x; x < cells.x + cells.width; x++) {
            candidate rival;
            float y;
            if (candidate_in(wider, x, z, &rival) && footprints_overlap(f, rival.at) &&
                site_covers(wider, rival.at.x, rival.at.z) && suits(wider, &rival, &y) &&
                !yields_to_own_kind(wider, &rival))
                return true;
        }
    return false;
}

/* The samples around a tile that the rivals of its objects may need, if none is wider than this. */
static int margin_for(const world *wd, int lod, float radius)
{
    return (int)(2 * (radius + FOOTPRINT_GAP_M) / world_spacing(wd, lod)) + 2;
}

static status suits_own_patch(const placement *p, site s, const candidate *c, bool *suited)
{
    size_t saved = scratch_save(p->work);
    world natural = world_natural(p->world);
    rect cell = {p->tile.lod, floor_int(c->at.x * s.samples_per_m),
                 floor_int(c->at.z * s.samples_per_m), 2, 2};
    surface patch;
    float y;
    TRY(surface_fill(&natural, p->work, cell, SURFACE_TRAITS, &patch));
    TRY(site_prepare(&s, p->world, p->work, &patch, cell));
    *suited = suits(&s, c, &y);
    scratch_restore(p->work, saved);
    return STATUS_OK;
}

/* The first standing object, from `o` on, that touches f; or the list's end. */
static object *next_touching(const placement *p, object *o, footprint f)
{
    while (o < p->end && (o->variant == GONE || !footprints_overlap(footprint_of(o), f)))
        o++;
    return o;
}

/* Drops the objects that yield to a rival outside the filled ground. Only a very wide kind has
 * rivals that far out. */
static status drop_for_distant_rivals(const placement *p, const site *wider)
{
    double half_m = (p->east - p->west) / 2, widest = wider->kind->largest_radius;
    footprint whole = {p->west + half_m, p->north + half_m, (float)(1.01 * (half_m + widest))};
    rect cells = cells_near(wider, whole);

    for (int k = 0; k < cells.width * cells.height; k++) {
        candidate rival;
        if (!candidate_in(wider, cells.x + k % cells.width, cells.z + k / cells.width, &rival) ||
            site_covers(wider, rival.at.x, rival.at.z) || yields_to_own_kind(wider, &rival))
            continue;
        object *o = next_touching(p, p->scattered, rival.at);
        bool stands = false;
        if (o < p->end)
            TRY(suits_own_patch(p, *wider, &rival, &stands));
        for (; stands && o < p->end; o = next_touching(p, o, rival.at))
            o->variant = GONE;
    }
    return STATUS_OK;
}

static status drop_narrower(const placement *p, const site *wider)
{
    for (object *o = p->scattered; o < p->end; o++)
        if (o->variant != GONE && yields_to_kind(wider, footprint_of(o)))
            o->variant = GONE;
    bool reaches_afar = margin_for(p->world, p->tile.lod, wider->kind->largest_radius) > MAX_MARGIN;
    return reaches_afar ? drop_for_distant_rivals(p, wider) : STATUS_OK;
}

static object object_from(const site *s, const candidate *c, object_id id, float y)
{
    object o = {id, .x = c->at.x, .z = c->at.z, .y = y};
    o.id.key = s->kind->key_hash;
    site_choose_looks(s, c->hash, &o);
    return o;
}

static rect blocks_of_tile(const placement *p, const site *s)
{
    double block_m = s->kind->cell_m * (1 << p->tile.lod);
    return rect_between(p->tile.lod, floor_int(p->west / block_m), floor_int(p->north / block_m),
                        floor_int((p->east + 0.002) / block_m),
                        floor_int((p->south + 0.002) / block_m));
}

static bool is_on_tile(const placement *p, const candidate *c)
{
    return c->at.x >= p->west && c->at.x < p->east && c->at.z >= p->north && c->at.z < p->south;
}

/* Most kinds of a world with many biomes are, in most tiles. */
static bool is_out_of_its_biomes(const site *s)
{
    uint32_t biomes = s->kind->zone.biomes;
    if (!biomes || !s->ground->row_biomes)
        return false;
    for (int row = 0; row < s->ground->area.height; row++)
        if (s->ground->row_biomes[row] & biomes)
            return false;
    return true;
}

static status scatter(placement *p, site *s)
{
    size_t saved = scratch_save(p->work);
    rect blocks = blocks_of_tile(p, s);
    TRY(site_prepare(s, p->world, p->work, p->ground, p->ground->area));
    TRY(drop_narrower(p, s));

    for (int j = is_out_of_its_biomes(s) ? -1 : blocks.height - 1; j >= 0; j--)
        for (int i = blocks.width - 1; i >= 0; i--) {
            /* A coarse tile shows one cell of each block, which finer ones so show too. */
            int64_t x = blocks.x + i, z = blocks.z + j;
            descend(s->seed, blocks.lod, &x, &z);
            candidate c;
            float y;
            if (candidate_in(s, x, z, &c) && is_on_tile(p, &c) && suits(s, &c, &y) &&
                !yields_to_own_kind(s, &c))
                *--p->scattered = object_from(s, &c, (object_id){s->index, -1, c.x, c.z}, y);
        }
    scratch_restore(p->work, saved);
    return STATUS_OK;
}

/* Adds one kind to the darts of lod-0 tile (x, z), and those that this lod shows to the list. */
static status throw_darts(placement *p, site *s, int64_t x, int64_t z, footprint_grid *darts)
{
    const recipe *r = p->world->recipe;
    const int *limits = s->kind->per_tile;
    uint64_t seed = hash_cell(s->seed, x, z);
    int wanted = limits[0] + (int)(seed % (uint64_t)(limits[1] - limits[0] + 1));
    int attempts = (wanted + 2) * ATTEMPTS_PER_OBJECT;
    double side_m = r->tile_size * r->spacing, clearance = widest_scattered(r) + FOOTPRINT_GAP_M;
    size_t saved = scratch_save(p->work);
    TRY(work_spend(p->work, 10 * (size_t)attempts));
    TRY(site_prepare(s, p->world, p->work, p->ground, world_tile(p->world, 0, x, z)));

    for (int attempt = 0; attempt < attempts && wanted > 0; attempt++) {
        candidate c = {.hash = hash_with(seed, (uint64_t)attempt)};
        c.at.radius = s->kind->radius * site_scale(s, c.hash);
        double margin = c.at.radius + clearance, room = side_m - 2 * margin;
        c.at.x = whole_millimetres((double)x * side_m + margin + room * hash_unit(c.hash, 0));
        c.at.z = whole_millimetres((double)z * side_m + margin + room * hash_unit(c.hash, 1));

        float y;
        if (!suits(s, &c, &y) || footprints_touch(darts, c.at))
            continue;
        footprints_add(darts, c.at);
        wanted--;
        if (hash_with(c.hash, 0) >> 32 >= (uint64_t)1 << (32 - 2 * p->tile.lod))
            continue;
        if (p->out->items + p->out->count == p->scattered)
            return STATUS_TOO_COSTLY;
        p->out->items[p->out->count++] =
            object_from(s, &c, (object_id){s->index, attempt, x, z}, y);
    }
    scratch_restore(p->work, saved);
    return STATUS_OK;
}

/* The lod-0 tile that each scattered object lies in, counted row by row. */
static status locate_scattered(const placement *p, uint8_t **out)
{
    _Static_assert(1 << 2 * OBJECTS_MAX_LOD <= UINT8_MAX + 1, "a byte numbers the lod-0 tiles");
    int across = 1 << p->tile.lod;
    SCRATCH(p->work, *out, p->end - p->scattered);
    for (const object *o = p->scattered; o < p->end; o++) {
        int i = MIN(across - 1, (int)((o->x - p->west) / (p->east - p->west) * across));
        int j = MIN(across - 1, (int)((o->z - p->north) / (p->south - p->north) * across));
        (*out)[o - p->scattered] = (uint8_t)(j * across + i);
    }
    return STATUS_OK;
}

static status place_counted(placement *p)
{
    int across = 1 << p->tile.lod, size = p->world->recipe->tile_size;
    double side_m = size * p->world->recipe->spacing;
    footprint_grid darts;
    uint8_t *homes;
    TRY(footprints_create(&darts, p->work, side_m, p->most_darts));
    TRY(locate_scattered(p, &homes));
    const uint8_t *end = homes + (p->end - p->scattered);

    for (int t = 0; t < across * across; t++) {
        int64_t x = p->tile.x / size * across + t % across;
        int64_t z = p->tile.z / size * across + t / across;
        footprints_reset(&darts, (double)x * side_m, (double)z * side_m);
        for (int k = 0; k < p->counted_kinds; k++)
            TRY(throw_darts(p, &p->sites[k], x, z, &darts));

        for (const uint8_t *h = homes; (h = memchr(h, t, (size_t)(end - h))); h++)
            if (footprints_touch(&darts, footprint_of(&p->scattered[h - homes])))
                p->scattered[h - homes].variant = GONE;
    }
    return STATUS_OK;
}

static int by_precedence(const void *left, const void *right)
{
    const site *a = left, *b = right;
    if ((a->kind->cell_m > 0) != (b->kind->cell_m > 0))
        return a->kind->cell_m > 0 ? 1 : -1;
    if (a->kind->largest_radius != b->kind->largest_radius)
        return a->kind->largest_radius < b->kind->largest_radius ? 1 : -1;
    if (a->kind->key_hash != b->kind->key_hash)
        return a->kind->key_hash < b->kind->key_hash ? -1 : 1;
    return a->index - b->index;
}

/* Sorts the kinds, and takes the list from scratch. */
static status prepare(placement *p, const world *wd, work *w, rect tile, object_list *out)
{
    const recipe *r = wd->recipe;
    double spacing_m = world_spacing(wd, tile.lod);
    *p = (placement){wd,
                     w,
                     tile,
                     .west = (double)tile.x * spacing_m,
                     .north = (double)tile.z * spacing_m,
                     .east = (double)(tile.x + tile.width - 1) * spacing_m,
                     .south = (double)(tile.z + tile.height - 1) * spacing_m,
                     .out = out};
    *out = (object_list){
        .origin_x = p->west, .origin_z = p->north, .fraction = 1.0f / (float)(1 << 2 * tile.lod)};

    size_t most_scattered = 0;
    for (int k = 0; k < (int)r->objects.count; k++) {
        const object_kind *kind = &r->objects.items[k];
        if (kind->cell_m == 0 && kind->per_tile[1] == 0)
            continue;
        site *s = &p->sites[p->kinds++];
        *s = (site){kind, k, .seed = site_seed(wd, k)};
        if (kind->cell_m > 0) {
            rect blocks = blocks_of_tile(p, s);
            most_scattered += (size_t)blocks.width * (size_t)blocks.height;
        } else {
            p->most_darts += (size_t)kind->per_tile[1];
            p->counted_kinds++;
        }
    }
    qsort(p->sites, (size_t)p->kinds, sizeof *p->sites, by_precedence);

    /* A coarse tile shows as many darts as one of lod 0, by chance. The odds of passing this bound
     * are below e^-100. */
    size_t most = 2 * p->most_darts + 256 + most_scattered;
    SCRATCH(w, out->items, most);
    p->scattered = p->end = out->items + most;
    return STATUS_OK;
}

static status place(placement *p, const surface *ground)
{
    p->ground = ground;
    for (int k = p->kinds - 1; k >= p->counted_kinds; k--)
        TRY(scatter(p, &p->sites[k]));
    if (p->counted_kinds)
        TRY(place_counted(p));
    for (const object *o = p->scattered; o < p->end; o++)
        if (o->variant != GONE)
            p->out->items[p->out->count++] = *o;
    return STATUS_OK;
}

rect objects_ground(const world *wd, rect tile)
{
    int margin = margin_for(wd, tile.lod, widest_scattered(wd->recipe));
    return rect_grown(tile, MIN(margin, MAX_MARGIN));
}

status objects_place(const world *wd, work *w, rect tile, const surface *ground, object_list *out)
{
    placement p;
    TRY(prepare(&p, wd, w, tile, out));
    return place(&p, ground);
}

status objects_of_tile(const world *wd, work *w, rect tile, object_list *out)
{
    world natural = world_natural(wd);
    placement p;
    surface ground;
    TRY(prepare(&p, wd, w, tile, out));
    size_t saved = scratch_save(w);
    TRY(surface_fill_traits(&natural, w, objects_ground(wd, tile), &ground));
    TRY(place(&p, &ground));
    scratch_restore(w, saved);
    return objects_clear_features(wd, w, tile, out);
}

status objects_may_stand(const world *wd, work *w, rect tile, int kind, bool *may)
{
    site s = {&wd->recipe->objects.items[kind], kind, .seed = site_seed(wd, kind)};
    double side_m = (tile.width - 1) * wd->recipe->spacing;
    *may = s.kind->cell_m > 0 ? side_m > FEW_CELLS * s.kind->cell_m : s.kind->per_tile[1] > 0;
    if (*may || s.kind->cell_m == 0)
        return STATUS_OK;

    placement p = {wd, w, tile, .west = (double)tile.x * wd->recipe->spacing,
                   .north = (double)tile.z * wd->recipe->spacing};
    p.east = p.west + side_m, p.south = p.north + side_m;
    s.samples_per_m = 1 / wd->recipe->spacing;
    rect cells = blocks_of_tile(&p, &s);
    for (int k = 0; k < cells.width * cells.height && !*may; k++) {
        candidate c;
        if (candidate_in(&s, cells.x + k % cells.width, cells.z + k / cells.width, &c) &&
            is_on_tile(&p, &c))
            TRY(suits_own_patch(&p, s, &c, may));
    }
    return STATUS_OK;
}

rect object_tile(const world *wd, object_id id)
{
    const recipe *r = wd->recipe;
    if (r->objects.items[id.kind].cell_m == 0)
        return world_tile(wd, 0, id.x, id.z);
    site s = {&r->objects.items[id.kind], .seed = site_seed(wd, id.kind)};
    candidate c = candidate_of_id(&s, id.x, id.z, kind_finest_cell_m(s.kind));
    return world_tile(wd, 0, floor_int(c.at.x / (r->tile_size * r->spacing)),
                      floor_int(c.at.z / (r->tile_size * r->spacing)));
}
