/* core/objects/candidate.h: a place at which an object may stand. One hash gives its position, its
 * size and its luck.
 *
 * A scattered kind has a grid, with one candidate in each cell. For a kind with a key, the grids of
 * all densities are nested, so that a change of density moves no object: each cell takes the
 * candidate of one of its quarters, and so on down to the finest grid. */
#pragma once
#include "core/objects/circles.h"
#include "core/objects/site.h"

typedef struct {
    uint64_t hash;
    circle at;
    int64_t x, z; /* The cell that its id names. */
} candidate;

/* From 0 to 1, for site_suits. */
static inline float candidate_luck(uint64_t hash)
{
    return hash_unit(hash, 3);
}

/* Which of its four quarters stands for a block of some level. */
static inline uint64_t quarter_of(uint64_t seed, int level, int64_t x, int64_t z)
{
    return hash_cell(seed + (uint64_t)level, x, z) & 3;
}

/* From a block of 2^level by 2^level cells to the one that stands for it. That also stands for
 * every smaller block that holds it. */
static inline void descend_to_cell(uint64_t seed, int level, int64_t *x, int64_t *z)
{
    for (; level > 0; level--) {
        uint64_t quarter = quarter_of(seed, level, *x, *z);
        *x = *x * 2 + (int64_t)(quarter & 1);
        *z = *z * 2 + (int64_t)(quarter >> 1);
    }
}

/* x and z name a cell of the finest grid, whose side is cell_m. */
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

/* The candidate of a cell of the kind's grid. With a key, a cell has one only if it shares it with
 * the next coarser grid, or else by a chance of `extra_share`. False if it has none. */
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
    descend_to_cell(seed, k->levels, &x, &z);
    *out = candidate_of_id(s, x, z, kind_finest_cell_m(k));
    return true;
}

static inline circle circle_of(const object *o)
{
    return (circle){o->x, o->z, o->radius};
}

static inline bool candidate_suits(const site *s, const candidate *c, float *y)
{
    return site_suits(s, c->at.x, c->at.z, candidate_luck(c->hash), y);
}

static inline object candidate_object(const site *s, const candidate *c, object_id id, float y)
{
    object o = {id, .x = c->at.x, .z = c->at.z, .y = y};
    o.id.key = s->kind->key_hash;
    site_choose_looks(s, c->hash, &o);
    return o;
}
