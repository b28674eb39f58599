/* The index codec remembers the last 16 edges and vertices, and is cheap for one that follows the
 * last that it had forgotten. So the triangles go along bands of a few rows, in each from west to
 * east. That takes a quarter of the bytes that the triangulation's own order does, and half of
 * those of meshopt_optimizeVertexCacheStrip, which is many times slower too. */
#include "server/meshopt/order.h"

#include <string.h>

#define BAND_ROWS 4
#define BAND_THIRDS (3 * BAND_ROWS) /* A centre lies on thirds of a sample. */
#define COLUMN_BITS 16

typedef struct {
    uint32_t key, triangle;
} entry;

/* Turns counts into where each bucket starts. */
static void add_up(uint32_t *counts, size_t buckets)
{
    for (uint32_t k = 0, sum = 0; k < buckets; k++) {
        uint32_t count = counts[k];
        counts[k] = sum;
        sum += count;
    }
}

/* A radix sort: by the centre's place within its band, and then by its band. */
status mesh_order_in_bands(mesh *m, work *w, double spacing_m)
{
    float per_m = (float)(1 / spacing_m);
    size_t count = m->surface_index_count / 3, cells = (size_t)(m->side_m * per_m + 0.5f);
    size_t columns = 3 * cells * BAND_THIRDS, bands = cells / BAND_ROWS;
    uint32_t *sorted, *samples, *keys, *starts;
    entry *by_column;
    SCRATCH(w, sorted, m->index_count);
    size_t saved = scratch_save(w);
    SCRATCH(w, samples, m->vertex_count);
    SCRATCH(w, keys, count);
    SCRATCH(w, by_column, count);
    SCRATCH(w, starts, columns + bands);
    uint32_t *band_starts = memset(starts, 0, (columns + bands) * sizeof *starts);
    band_starts += columns;

    for (size_t k = 0; k < m->vertex_count; k++) {
        const float *position = m->vertices[k].position;
        samples[k] = (uint32_t)(position[0] * per_m + 0.5f) | (uint32_t)(position[2] * per_m + 0.5f)
                                                                  << 16;
    }
    for (size_t k = 0; k < count; k++) {
        const uint32_t *corners = m->indices + 3 * k;
        uint32_t sum = samples[corners[0]] + samples[corners[1]] + samples[corners[2]];
        uint32_t x = sum & 0xffff, z = sum >> 16;
        uint32_t column = x * BAND_THIRDS + z % BAND_THIRDS, band = z / BAND_THIRDS;
        keys[k] = band << COLUMN_BITS | column;
        starts[column]++;
        band_starts[band]++;
    }
    add_up(starts, columns);
    add_up(band_starts, bands);

    for (uint32_t k = 0; k < count; k++)
        by_column[starts[keys[k] & 0xffff]++] = (entry){keys[k], k};
    for (const entry *e = by_column; e < by_column + count; e++)
        memcpy(sorted + 3 * (size_t)band_starts[e->key >> COLUMN_BITS]++,
               m->indices + 3 * (size_t)e->triangle, 3 * sizeof *sorted);
    memcpy(sorted + 3 * count, m->indices + 3 * count,
           (m->index_count - 3 * count) * sizeof *sorted);

    m->indices = sorted;
    scratch_restore(w, saved);
    return STATUS_OK;
}
