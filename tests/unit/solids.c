#include "tests/unit/solids.h"

#include <string.h>

#include "core/meshing/tile_mesh.h"

#define MAX_FACETS (1 << 19)

float *density_over(const world *wd, box samples)
{
    terrain_columns columns;
    float *density;
    assert_ok(columns_survey(wd, test_work(), samples.area, &columns));
    assert_ok(density_fill(&columns, test_work(), samples, &density));
    return density;
}

float density_at(const world *wd, int lod, int64_t x, int64_t y, int64_t z)
{
    size_t saved = scratch_save(test_work());
    float density = *density_over(wd, (box){{lod, x, z, 1, 1}, y, 1});
    scratch_restore(test_work(), saved);
    return density;
}

ray_hit cast_ray(const world *wd, vec3 origin, vec3 way)
{
    ray_hit hit;
    assert_ok(ray_cast(wd, test_work(), &(ray){origin, vec3_unit(way), 1000}, &hit));
    return hit;
}

void solid_add_mesh(solid *s, const mesh *m)
{
    vec3 origin = {m->origin[0], m->origin[1], m->origin[2]};
    if (!s->facets)
        s->facets = test_memory(MAX_FACETS, sizeof *s->facets);
    assert_in_range(s->count + m->index_count / 3, 0, MAX_FACETS);

    for (size_t k = 0; k < m->index_count; k += 3) {
        facet *f = &s->facets[s->count++];
        f->is_skirt = k >= m->surface_index_count;
        for (int c = 0; c < 3; c++)
            f->corners[c] =
                vec3_along(origin, vec3_from(m->vertices[m->indices[k + c]].position), 1);
    }
}

void solid_add_chunks(solid *s, const world *wd, box chunks, bool bare)
{
    FOR_EACH_CELL (x, y, z, chunks) {
        size_t saved = scratch_save(test_work());
        mesh m;
        assert_ok(chunk_mesh(wd, test_work(), chunk_samples(chunks.area.lod, x, y, z), bare, &m));
        solid_add_mesh(s, &m);
        scratch_restore(test_work(), saved);
    }
}

void solid_add_tile(solid *s, const world *wd, rect tile, bool bare)
{
    size_t saved = scratch_save(test_work());
    bool *holes;
    chunk_list list;
    mesh m;
    assert_ok(chunks_find_holes(wd, test_work(), tile_columns(tile), &holes));
    assert_ok(tile_mesh(wd, test_work(), tile, (tile_mesh_options){0, bare, holes}, &m));
    solid_add_mesh(s, &m);
    assert_ok(chunks_list(wd, test_work(), tile_columns(tile), &list));
    for (const chunk_address *c = list.items; c < list.items + list.count; c++)
        solid_add_chunks(s, wd, (box){{tile.lod, c->x, c->z, 1, 1}, c->y, 1}, bare);
    scratch_restore(test_work(), saved);
}

vec3 facet_normal(const facet *f)
{
    return vec3_cross(vec3_minus(f->corners[1], f->corners[0]),
                      vec3_minus(f->corners[2], f->corners[0]));
}

static int by_bits(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(solid_edge));
}

size_t solid_open_edges(const solid *s, solid_edge **out)
{
    size_t count = 3 * s->count, open = 0;
    solid_edge *edges = test_memory(count + 1, sizeof *edges);
    *out = test_memory(count + 1, sizeof **out);
    for (size_t k = 0; k < count; k++)
        edges[k] =
            (solid_edge){s->facets[k / 3].corners[k % 3], s->facets[k / 3].corners[(k + 1) % 3]};
    qsort(edges, count, sizeof *edges, by_bits);

    for (const solid_edge *e = edges; e < edges + count; e++) {
        assert_that(by_bits(e, e + 1) != 0, "two facets run from %g, %g, %g along one edge",
                    e->from.x, e->from.y, e->from.z);
        if (!bsearch(&(solid_edge){e->to, e->from}, edges, count, sizeof *edges, by_bits))
            (*out)[open++] = *e;
    }
    return open;
}

static bool in_end_face(double from, double to, int64_t first, int count, double side_m)
{
    return from == to &&
           (from == (double)first * side_m || from == (double)(first + count) * side_m);
}

void assert_closed_within(const solid *s, const world *wd, box chunks)
{
    double side_m = CHUNK_CELLS * world_spacing(wd, chunks.area.lod);
    solid_edge *open;
    size_t count = solid_open_edges(s, &open);
    assert_true(s->count > 0);
    for (const solid_edge *e = open; e < open + count; e++)
        assert_that(in_end_face(e->from.x, e->to.x, chunks.area.x, chunks.area.width, side_m) ||
                        in_end_face(e->from.y, e->to.y, chunks.y, chunks.layers, side_m) ||
                        in_end_face(e->from.z, e->to.z, chunks.area.z, chunks.area.height, side_m),
                    "the surface is open at %g, %g, %g", e->from.x, e->from.y, e->from.z);
}

static bool holds(const facet *f, vec3 normal, vec3 point)
{
    for (int c = 0; c < 3; c++) {
        vec3 side = vec3_minus(f->corners[(c + 1) % 3], f->corners[c]);
        if (vec3_dot(vec3_cross(side, vec3_minus(point, f->corners[c])), normal) < 0)
            return false;
    }
    return true;
}

const facet *solid_hit(const solid *s, vec3 origin, vec3 way, double *distance)
{
    const facet *nearest = NULL;
    *distance = INFINITY;
    way = vec3_unit(way);
    for (const facet *f = s->facets; f < s->facets + s->count; f++) {
        vec3 normal = facet_normal(f);
        double closing = vec3_dot(way, normal);
        double along = vec3_dot(vec3_minus(f->corners[0], origin), normal) / closing;
        if (along >= 0 && along < *distance && !(f->is_skirt && closing > 0) &&
            holds(f, normal, vec3_along(origin, way, along)))
            nearest = f, *distance = along;
    }
    return nearest;
}
