#include "core/objects/scatter.h"

#include "core/objects/candidate.h"

/* A hash gives each cell of a kind's grid one candidate. Whether that stands is decided by its
 * neighbours' hashes alone (Matérn 1960), so every tile comes to the same answer. It yields to a
 * "rival" that it overlaps: a candidate of its own kind with a higher hash, or one of a wider kind
 * that stands. */

#define FEW_CELLS 8 /* Across a tile. So few candidates are quicker to try one by one. */

/* The cells of a kind whose candidates could touch f. */
static rect cells_near(const site *s, circle own)
{
    double reach = own.radius + s->kind->largest_radius + 2 * OBJECT_GAP_M;
    double per_m = 1 / s->kind->cell_m;
    return rect_between(0, floor_int((own.x - reach) * per_m), floor_int((own.z - reach) * per_m),
                        floor_int((own.x + reach) * per_m), floor_int((own.z + reach) * per_m));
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
                circles_overlap(c->at, rival.at))
                return true;
        }
    return false;
}

/* Whether an object of the wider kind stands on f. It sees only the rivals that lie on the site's
 * ground, and drop_for_distant_rivals deals with the rest. */
static bool yields_to_kind(const site *wider, circle own)
{
    rect cells = cells_near(wider, own);
    for (int64_t z = cells.z; z < cells.z + cells.height; z++)
        for (int64_t x = cells.x; x < cells.x + cells.width; x++) {
            candidate rival;
            float y;
            if (candidate_in(wider, x, z, &rival) && circles_overlap(own, rival.at) &&
                site_covers(wider, rival.at.x, rival.at.z) && candidate_suits(wider, &rival, &y) &&
                !yields_to_own_kind(wider, &rival))
                return true;
        }
    return false;
}

int scatter_margin(const world *wd, int lod, float radius)
{
    return (int)(2 * (radius + OBJECT_GAP_M) / world_spacing(wd, lod)) + 2;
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
    *suited = candidate_suits(&s, c, &y);
    scratch_restore(p->work, saved);
    return STATUS_OK;
}

/* The first standing object, from `o` on, that touches f; or the list's end. */
static object *next_touching(const placement *p, object *o, circle own)
{
    while (o < p->end && (o->variant == GONE || !circles_overlap(circle_of(o), own)))
        o++;
    return o;
}

/* Drops the objects that yield to a rival outside the filled ground. Only a very wide kind has
 * rivals that far out. */
static status drop_for_distant_rivals(const placement *p, const site *wider)
{
    double half_m = (p->east - p->west) / 2, widest = wider->kind->largest_radius;
    circle whole = {p->west + half_m, p->north + half_m, (float)(1.01 * (half_m + widest))};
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
        if (o->variant != GONE && yields_to_kind(wider, circle_of(o)))
            o->variant = GONE;
    bool reaches_afar =
        scatter_margin(p->world, p->tile.lod, wider->kind->largest_radius) > SCATTER_MAX_MARGIN;
    return reaches_afar ? drop_for_distant_rivals(p, wider) : STATUS_OK;
}

rect scatter_blocks(const placement *p, const site *s)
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

status scatter_kind(placement *p, site *s)
{
    size_t saved = scratch_save(p->work);
    rect blocks = scatter_blocks(p, s);
    TRY(site_prepare(s, p->world, p->work, p->ground, p->ground->area));
    TRY(drop_narrower(p, s));

    for (int j = is_out_of_its_biomes(s) ? -1 : blocks.height - 1; j >= 0; j--)
        for (int i = blocks.width - 1; i >= 0; i--) {
            /* A coarse tile shows one cell of each block, which finer ones so show too. */
            int64_t x = blocks.x + i, z = blocks.z + j;
            descend_to_cell(s->seed, blocks.lod, &x, &z);
            candidate c;
            float y;
            if (candidate_in(s, x, z, &c) && is_on_tile(p, &c) && candidate_suits(s, &c, &y) &&
                !yields_to_own_kind(s, &c))
                *--p->scattered = candidate_object(s, &c, (object_id){s->index, -1, c.x, c.z}, y);
        }
    scratch_restore(p->work, saved);
    return STATUS_OK;
}

status scatter_may_stand(const placement *p, site s, bool *may)
{
    *may = (p->tile.width - 1) * p->world->recipe->spacing > FEW_CELLS * s.kind->cell_m;
    s.samples_per_m = 1 / p->world->recipe->spacing;
    rect cells = scatter_blocks(p, &s);
    for (int k = 0; !*may && k < cells.width * cells.height; k++) {
        candidate c;
        if (candidate_in(&s, cells.x + k % cells.width, cells.z + k / cells.width, &c) &&
            is_on_tile(p, &c))
            TRY(suits_own_patch(p, s, &c, may));
    }
    return STATUS_OK;
}
