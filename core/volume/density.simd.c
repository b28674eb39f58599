#include "core/volume/density.h"
#include "core/noise/noise.h"
#include "core/vector/vector.h"

#define LINE_STEEPNESS 4.5f /* What a pattern of noise typically climbs over one wavelength. */
#define HALL_WIDTH 4.0f     /* What a chamber adds to a tunnel's, in multiples of it. */
#define HALL_HEIGHT 1.7f
#define FLOOR_BUMPS 0.25f /* Of those of the walls. */
#define STEEPEST_LEDGE 4.0f

void KERNEL(caves_shape_level)(const terrain_columns *c, int level, const land *smooth,
                               const float *crossing)
{
    const cave_params *p = c->world->recipe->volume.caves;
    cave_level l = c->caves[level];
    float open = -noise_threshold(p->entrances), hall_edge = noise_threshold(p->chambers);
    float per_noise = 2 * p->spacing / LINE_STEEPNESS / c->cave_radius,
          deepest = p->depth * (float)(level + 1);
    float reach = cave_reach(c), lowest = c->world->recipe->range.min + c->cave_bumps;

    FOR_EACH_VECTOR (at, c->ground.area) {
        vfloat hall = vsmoothstep((vload(l.roof + at) - hall_edge) * 1.2f + 0.3f);
        vfloat sunk = vsmoothstep((vload(l.floor + at) - open) * 0.6f + 0.1f);
        vfloat floor =
            vload(smooth->height + at) + p->height / 2 - sunk * (deepest + p->height / 2);
        vfloat across = vmin(vabs(vload(l.across + at)), vabs(vload(crossing + at))) * per_noise /
                        (1.0f + HALL_WIDTH * hall * sunk);

        /* A tunnel pinches out before it would run under water. */
        vfloat damp =
            1.0f -
            vsmoothstep((floor - vmax(vload(smooth->water_table + at), vall(lowest))) / p->height);
        across += damp * reach;

        vint felt = (across < reach) & (floor < vload(c->ground.height + at) + c->cave_bumps);
        vstore(l.floor + at, floor);
        vstore(l.roof + at, p->height * (1.0f + HALL_HEIGHT * hall * sunk));
        vstore(l.across + at, vselect(felt, across, vall(INFINITY)));
    }
}

void KERNEL(overhangs_shape)(const terrain_columns *c)
{
    const recipe *r = c->world->recipe;
    float least = tan_degrees(r->volume.overhangs->slope), depth = r->volume.overhangs->depth;

    /* Density is measured upwards, so moving a face sideways takes more of it the steeper it is. */
    FOR_EACH_VECTOR (at, c->ground.area) {
        vfloat up = vload(c->ground.normal[1] + at),
               slope = vsqrt(vmax(1.0f - up * up, vall(0))) / up;
        vfloat height = vload(c->ground.height + at),
               room = vmin(r->range.max - height, height - r->range.min);
        vfloat shift = 2.5f * depth * vsmoothstep((slope - least) * (2 / least)) *
                       vmin(slope, vall(STEEPEST_LEDGE));
        vstore(c->overhang + at, vmax(vmin(shift, room), vall(0)));
    }
}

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
