#include "core/objects/footprints.h"

#include <string.h>

#define FOOTPRINTS_PER_CELL 4

/* A footprint that is d cells wide is listed in at most (d + 2)^2 cells, which is at most
 * 2 d^2 + 8. As none overlap, their d^2 add up to at most 4 / pi times the number of cells. */
status footprints_create(footprint_grid *grid, work *w, double side_m, size_t most)
{
    int across = 1 + (int)sqrt((double)most / FOOTPRINTS_PER_CELL);
    size_t cells = (size_t)across * (size_t)across;
    *grid = (footprint_grid){.cells_per_m = across / side_m, .across = across};
    SCRATCH(w, grid->firsts, cells);
    SCRATCH(w, grid->links, 1 + 3 * cells + 8 * most);
    return STATUS_OK;
}

void footprints_reset(footprint_grid *grid, double west, double north)
{
    grid->west = west;
    grid->north = north;
    grid->last_link = 0;
    memset(grid->firsts, 0, (size_t)grid->across * (size_t)grid->across * sizeof *grid->firsts);
}

static int64_t cell_at(const footprint_grid *grid, double from_corner_m)
{
    return MAX(0, MIN(grid->across - 1, (int64_t)(from_corner_m * grid->cells_per_m)));
}

/* Two footprints that overlap share a cell, however their radii were rounded. */
static rect cells_under(const footprint_grid *grid, footprint f)
{
    double x = f.x - grid->west, z = f.z - grid->north;
    double reach = 1.01 * (f.radius + FOOTPRINT_GAP_M / 2);
    return rect_between(0, cell_at(grid, x - reach), cell_at(grid, z - reach),
                        cell_at(grid, x + reach), cell_at(grid, z + reach));
}

void footprints_add(footprint_grid *grid, footprint f)
{
    rect cells = cells_under(grid, f);
    for (int64_t z = cells.z; z < cells.z + cells.height; z++)
        for (int64_t x = cells.x; x < cells.x + cells.width; x++) {
            uint32_t *first = &grid->firsts[z * grid->across + x];
            grid->links[++grid->last_link] = (footprint_link){f, *first};
            *first = grid->last_link;
        }
}

bool footprints_touch(const footprint_grid *grid, footprint f)
{
    rect cells = cells_under(grid, f);
    for (int64_t z = cells.z; z < cells.z + cells.height; z++)
        for (int64_t x = cells.x; x < cells.x + cells.width; x++)
            for (uint32_t at = grid->firsts[z * grid->across + x]; at; at = grid->links[at].next)
                if (footprints_overlap(grid->links[at].footprint, f))
                    return true;
    return false;
}
