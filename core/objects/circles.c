#include "core/objects/circles.h"

#include <string.h>

#define CIRCLES_PER_CELL 4

/* A circle that is d cells wide is listed in at most (d + 2)^2 cells, which is at most
 * 2 d^2 + 8. As none overlap, their d^2 add up to at most 4 / pi times the number of cells. */
status circle_grid_create(circle_grid *grid, work *w, double side_m, size_t most)
{
    int across = 1 + (int)sqrt((double)most / CIRCLES_PER_CELL);
    size_t cells = (size_t)across * (size_t)across;
    *grid = (circle_grid){.cells_per_m = across / side_m, .across = across};
    SCRATCH(w, grid->firsts, cells);
    SCRATCH(w, grid->links, 1 + 3 * cells + 8 * most);
    return STATUS_OK;
}

void circle_grid_reset(circle_grid *grid, double west, double north)
{
    grid->west = west;
    grid->north = north;
    grid->last_link = 0;
    memset(grid->firsts, 0, (size_t)grid->across * (size_t)grid->across * sizeof *grid->firsts);
}

static int64_t cell_at(const circle_grid *grid, double from_corner_m)
{
    return MAX(0, MIN(grid->across - 1, (int64_t)(from_corner_m * grid->cells_per_m)));
}

/* Two circles that overlap share a cell, however their radii were rounded. */
static rect cells_under(const circle_grid *grid, circle c)
{
    double x = c.x - grid->west, z = c.z - grid->north;
    double reach = 1.01 * (c.radius + OBJECT_GAP_M / 2);
    return rect_between(0, cell_at(grid, x - reach), cell_at(grid, z - reach),
                        cell_at(grid, x + reach), cell_at(grid, z + reach));
}

void circle_grid_add(circle_grid *grid, circle c)
{
    rect cells = cells_under(grid, c);
    for (int64_t z = cells.z; z < cells.z + cells.height; z++)
        for (int64_t x = cells.x; x < cells.x + cells.width; x++) {
            uint32_t *first = &grid->firsts[z * grid->across + x];
            grid->links[++grid->last_link] = (circle_link){c, *first};
            *first = grid->last_link;
        }
}

bool circle_grid_touches(const circle_grid *grid, circle c)
{
    rect cells = cells_under(grid, c);
    for (int64_t z = cells.z; z < cells.z + cells.height; z++)
        for (int64_t x = cells.x; x < cells.x + cells.width; x++)
            for (uint32_t at = grid->firsts[z * grid->across + x]; at; at = grid->links[at].next)
                if (circles_overlap(grid->links[at].circle, c))
                    return true;
    return false;
}
