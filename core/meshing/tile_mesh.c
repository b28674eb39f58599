#include "core/meshing/tile_mesh.h"

#include "core/surface/surface.h"

static void add_triangle(mesh *m, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = m->indices + m->index_count;
    corners[0] = a, corners[1] = b, corners[2] = c;
    m->index_count += 3;
}

static void add_grid(mesh *m, const surface *s, float spacing_m)
{
    uint32_t side = (uint32_t)s->area.width;
    for (uint32_t j = 0; j < side; j++)
        for (uint32_t i = 0; i < side; i++) {
            size_t at = j * rect_stride(s->area) + i;
            m->vertices[m->vertex_count++] =
                (mesh_vertex){{(float)i * spacing_m, s->height[at], (float)j * spacing_m},
                              {s->normal[0][at], s->normal[1][at], s->normal[2][at]},
                              s->packed_weights[at],
                              s->color[at]};
            if (i + 1 < side && j + 1 < side) {
                uint32_t v = j * side + i;
                add_triangle(m, v, v + side, v + 1);
                add_triangle(m, v + 1, v + side, v + side + 1);
            }
        }
}

/* The k-th sample of the border, clockwise from the north-west corner as seen from above. */
static uint32_t border_vertex(uint32_t cells, uint32_t k)
{
    uint32_t side = cells + 1, along = k % cells;
    switch (k / cells % 4) {
    case 0:
        return along;
    case 1:
        return along * side + cells;
    case 2:
        return cells * side + cells - along;
    default:
        return (cells - along) * side;
    }
}

static void add_skirt(mesh *m, uint32_t cells, float spacing_m)
{
    uint32_t first = (uint32_t)m->vertex_count, count = 4 * cells;
    float steepest = 0;
    for (uint32_t k = 0; k < count; k++)
        steepest = MAX(steepest, fabsf(m->vertices[border_vertex(cells, k)].position[1] -
                                       m->vertices[border_vertex(cells, k + 1)].position[1]));

    for (uint32_t k = 0; k < count; k++) {
        uint32_t top = border_vertex(cells, k), next_top = border_vertex(cells, k + 1);
        m->vertices[m->vertex_count] = m->vertices[top];
        m->vertices[m->vertex_count++].position[1] -= 2 * (spacing_m + steepest);
        add_triangle(m, top, next_top, first + k);
        add_triangle(m, next_top, first + (k + 1) % count, first + k);
    }
}

status tile_mesh(const world *wd, work *w, rect tile, mesh *out)
{
    double spacing_m = world_spacing(wd, tile.lod);
    size_t cells = (size_t)tile.width - 1;
    surface s;

    *out = (mesh){{(double)tile.x * spacing_m, 0, (double)tile.z * spacing_m},
                  .side_m = (float)((double)cells * spacing_m)};
    SCRATCH(w, out->vertices, (cells + 1) * (cells + 1) + 4 * cells);
    SCRATCH(w, out->indices, 6 * cells * (cells + 4));

    size_t mark = scratch_mark(w);
    TRY(surface_fill(wd, w, tile, SURFACE_COLOR, &s));
    add_grid(out, &s, (float)spacing_m);
    add_skirt(out, (uint32_t)cells, (float)spacing_m);
    scratch_release(w, mark);
    return STATUS_OK;
}
