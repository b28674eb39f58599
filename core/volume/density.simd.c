#include "core/volume/density.h"
#include "core/vector/vector.h"

#define FLOOR_BUMPS 0.25f /* Of those of the walls. */

void KERNEL(density_layer)(const terrain_columns *columns, float y_m, const float *ledges,
                           const float *bumps, float *out)
{
    terrain_columns c = *columns;
    FOR_EACH_VECTOR (at, c.ground.area) {
        vfloat density = vload(c.ground.height + at) - y_m;
        if (ledges)
            density += vload(c.overhang + at) * vload(ledges + at);

        /* A tunnel is an arch over a level floor. */
        for (int k = 0; bumps && k < c.cave_levels; k++) {
            vfloat across = vload(c.caves[k].across + at), up = y_m - vload(c.caves[k].floor + at);
            if (!vany((across < INFINITY) & (up > -(c.cave_skin + c.cave_bumps))))
                continue;
            vfloat rise = vmax(up, vall(0)) / vload(c.caves[k].roof + at),
                   bump = vload(bumps + at) * c.cave_bumps;
            vfloat rock = vmax((vsqrt(across * across + rise * rise) - 1.0f) * c.cave_radius + bump,
                               bump * FLOOR_BUMPS - up);
            density = vselect(rock < c.cave_skin, vmin(density, rock), density);
        }
        vstore(out + at, density);
    }
}

unsigned KERNEL(density_signs)(const float *density, box samples)
{
    rect rows = {.width = samples.area.width, .height = samples.area.height * samples.layers};
    vint air = {0}, rock = {0};
    for (int i = 0; i < rows.width; i += LANES) {
        vint inside = (vint)vlanes() < rows.width - i;
        for (size_t at = (size_t)i; at < rect_size(rows); at += rect_stride(rows)) {
            vint solid = vload(density + at) > 0;
            air |= inside & ~solid;
            rock |= inside & solid;
        }
    }
    return (unsigned)vany(air) | (unsigned)vany(rock) << 1;
}
