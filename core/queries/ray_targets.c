#include "core/queries/ray_targets.h"

#include <string.h>

#include "core/base/hash.h"
#include "core/meshing/chunk_mesh.h"
#include "core/surface/ground.h"
#include "core/volume/chunks.h"

static memo_key key_for(const world *wd, memo_kind kind, int64_t x, int64_t y, int64_t z)
{
    uint64_t state = wd->edits ? wd->edits->state : 0;
    return (memo_key){wd->recipe->fingerprint, hash_with(wd->seed, state), kind + MEMO_KINDS * y, x,
                      z};
}

static bool may_keep(const world *wd)
{
    return !wd->edits || wd->edits->state;
}

status ray_column_at(const world *wd, work *w, int64_t x, int64_t z, const ray_column **out)
{
    memo_key key = key_for(wd, MEMO_RAY_COLUMN, x, 0, z);
    if (may_keep(wd) && (*out = work_recall(w, &key)))
        return STATUS_OK;

    rect area = rect_grown(chunk_samples(0, x, 0, z).area, 2);
    bool *is_hole;
    land ground;
    TRY(work_spend(w, 3 * rect_size(area)));
    TRY(chunks_find_holes(wd, w, (rect){0, x, z, 1, 1}, &is_hole));
    TRY(ground_fill(wd, w, area, false, &ground, NULL));

    ray_column *column = work_allocate(w, sizeof *column + rect_size(area) * sizeof(float));
    if (!(*out = column))
        return STATUS_NO_MEMORY;
    *column = (ray_column){area, is_hole != NULL, -INFINITY};
    memcpy(column->heights, ground.height, rect_size(area) * sizeof(float));
    FOR_EACH_CELL (i, y, j, box_of(area))
        column->top = MAX(column->top, ground.height[rect_index(area, i, j)]);
    if (may_keep(wd))
        memo_add(w->memo, &key, column);
    return STATUS_OK;
}

status ray_chunk_at(const world *wd, work *w, int64_t x, int64_t y, int64_t z,
                    const ray_chunk **out)
{
    memo_key key = key_for(wd, MEMO_RAY_CHUNK, x, y, z);
    if (may_keep(wd) && (*out = work_recall(w, &key)))
        return STATUS_OK;

    mesh m;
    TRY(chunk_mesh(wd, w, chunk_samples(0, x, y, z), true, &m));
    ray_chunk *chunk = work_allocate(w, sizeof *chunk + m.index_count * sizeof(float[3]));
    if (!(*out = chunk))
        return STATUS_NO_MEMORY;
    *chunk = (ray_chunk){{m.origin[0], m.origin[1], m.origin[2]}, m.index_count / 3};
    for (size_t k = 0; k < m.index_count; k++)
        memcpy(chunk->triangles[k / 3][k % 3], m.vertices[m.indices[k]].position, sizeof(float[3]));
    if (may_keep(wd))
        memo_add(w->memo, &key, chunk);
    return STATUS_OK;
}
