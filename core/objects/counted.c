#include "core/objects/counted.h"

#include <string.h>

#include "core/objects/candidate.h"

/* Dart throwing, one lod-0 tile at a time: random places are tried in turn, and each is kept if the
 * ground suits it and it touches none before it. They lie far enough inside the tile to touch
 * nothing of another. */

/* Tries for each object that is wanted. */
#define ATTEMPTS_PER_OBJECT 12

/* Places one kind on lod-0 tile (x, z). All of them go into `darts`, and those that this lod shows
 * into the list: one in four for each lod. */
static status throw_kind(placement *p, site *s, int64_t x, int64_t z, circle_grid *darts)
{
    const recipe *r = p->world->recipe;
    const int *limits = s->kind->per_tile;
    uint64_t seed = hash_cell(s->seed, x, z);
    int wanted = limits[0] + (int)(seed % (uint64_t)(limits[1] - limits[0] + 1));
    int attempts = (wanted + 2) * ATTEMPTS_PER_OBJECT;
    double side_m = r->tile_size * r->spacing,
           clearance = largest_scattered_radius(r) + OBJECT_GAP_M;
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
        if (!candidate_suits(s, &c, &y) || circle_grid_touches(darts, c.at))
            continue;
        circle_grid_add(darts, c.at);
        wanted--;
        if (hash_with(c.hash, 0) >> 32 >= (uint64_t)1 << (32 - 2 * p->tile.lod))
            continue;
        if (p->out->items + p->out->count == p->scattered)
            return STATUS_TOO_COSTLY;
        p->out->items[p->out->count++] =
            candidate_object(s, &c, (object_id){s->index, attempt, x, z}, y);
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

status counted_place(placement *p)
{
    int across = 1 << p->tile.lod, size = p->world->recipe->tile_size;
    double side_m = size * p->world->recipe->spacing;
    circle_grid darts;
    uint8_t *homes;
    TRY(circle_grid_create(&darts, p->work, side_m, p->most_darts));
    TRY(locate_scattered(p, &homes));
    const uint8_t *end = homes + (p->end - p->scattered);

    for (int t = 0; t < across * across; t++) {
        int64_t x = p->tile.x / size * across + t % across;
        int64_t z = p->tile.z / size * across + t / across;
        circle_grid_reset(&darts, (double)x * side_m, (double)z * side_m);
        for (int k = 0; k < p->counted_kinds; k++)
            TRY(throw_kind(p, &p->sites[k], x, z, &darts));

        for (const uint8_t *h = homes; (h = memchr(h, t, (size_t)(end - h))); h++)
            if (circle_grid_touches(&darts, circle_of(&p->scattered[h - homes])))
                p->scattered[h - homes].variant = GONE;
    }
    return STATUS_OK;
}
