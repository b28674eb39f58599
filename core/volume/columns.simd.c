#include "core/volume/columns.h"
#include "core/noise/noise.h"
#include "core/vector/vector.h"

#define LINE_STEEPNESS 4.5f /* What a pattern of noise typically climbs over one wavelength. */
#define HALL_WIDTH 4.0f     /* What a chamber adds to a tunnel's, in multiples of it. */
#define HALL_HEIGHT 1.7f
#define STEEPEST_LEDGE 4.0f

void KERNEL(caves_shape_level)(const terrain_columns *c, int level, const land *smooth,
                               const float *crossing, const float *allowed)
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

        /* A tunnel pinches out before it would run under water, or out of its biomes. */
        vfloat damp =
            1.0f -
            vsmoothstep((floor - vmax(vload(smooth->water_table + at), vall(lowest))) / p->height);
        across += damp * reach;
        if (allowed)
            across += (1.0f - vsmoothstep(2.0f * vload(allowed + at) - 1.0f)) * reach;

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

void KERNEL(columns_seal)(const terrain_columns *c, const float *firm)
{
    float reach = cave_reach(c);
    FOR_EACH_VECTOR (at, c->ground.area) {
        vfloat seal = vsmoothstep(vload(firm + at));
        if (c->overhang)
            vstore(c->overhang + at, vload(c->overhang + at) * (1.0f - seal));

        for (const cave_level *l = c->caves; l < c->caves + c->cave_levels; l++) {
            vfloat highest = vload(l->floor + at) + vload(l->roof + at) * reach;
            vfloat crust = vload(c->ground.height + at) - highest;
            vfloat shallow = vsmoothstep(1.0f - crust / c->cave_radius);
            vfloat across = vload(l->across + at) + seal * shallow * reach;
            vstore(l->across + at, vselect(across < reach, across, vall(INFINITY)));
        }
    }
}
