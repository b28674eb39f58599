/* core/objects/objects.c: places the objects of a tile so that none overlap, whichever tile is
 * asked for first.
 *
 * The scattered kinds go first (scatter.c), and then the counted ones (counted.c). They go from the
 * kind that yields to all others to the one that yields to none, and each drops the objects that
 * yield to it. That way only one kind's noise is in scratch at a time, so every recipe fits. */
#include "core/objects/objects.h"

#include <stdlib.h>

#include "core/objects/candidate.h"
#include "core/objects/counted.h"
#include "core/objects/near_features.h"
#include "core/objects/scatter.h"
#include "core/surface/pieces.h"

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

/* Sorts the kinds, and allocates the list in scratch. */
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
            rect blocks = scatter_blocks(p, s);
            most_scattered += (size_t)blocks.width * (size_t)blocks.height;
        } else {
            p->most_darts += (size_t)kind->per_tile[1];
            p->counted_kinds++;
        }
    }
    qsort(p->sites, (size_t)p->kinds, sizeof *p->sites, by_precedence);

    /* On average a coarse tile shows as many counted objects as one of lod 0. The odds of passing
     * this bound are below e^-100. */
    size_t most = 2 * p->most_darts + 256 + most_scattered;
    SCRATCH(w, out->items, most);
    p->scattered = p->end = out->items + most;
    return STATUS_OK;
}

static status place(placement *p, const surface *ground)
{
    p->ground = ground;
    for (int k = p->kinds - 1; k >= p->counted_kinds; k--)
        TRY(scatter_kind(p, &p->sites[k]));
    if (p->counted_kinds)
        TRY(counted_place(p));
    for (const object *o = p->scattered; o < p->end; o++)
        if (o->variant != GONE)
            p->out->items[p->out->count++] = *o;
    return STATUS_OK;
}

rect objects_ground(const world *wd, rect tile)
{
    int margin = scatter_margin(wd, tile.lod, largest_scattered_radius(wd->recipe));
    return rect_grown(tile, MIN(margin, SCATTER_MAX_MARGIN));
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
    *may = s.kind->per_tile[1] > 0;
    if (s.kind->cell_m == 0)
        return STATUS_OK;

    double side_m = (tile.width - 1) * wd->recipe->spacing;
    placement p = {wd, w, tile, .west = (double)tile.x * wd->recipe->spacing,
                   .north = (double)tile.z * wd->recipe->spacing};
    p.east = p.west + side_m, p.south = p.north + side_m;
    return scatter_may_stand(&p, s, may);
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
