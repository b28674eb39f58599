#include "core/volume/density.h"
#include "core/vector/vector.h"

#define BLUNT_DEPTH 4 /* In cells. A sample that is further from the surface stays as it is. */

/* Objects stay on ground that differs this little from the heights. */
#define PLAIN_M (1.0f / 256)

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

/* A sample sinks to the mean of itself and its six neighbours. That rounds off what juts out, and
 * leaves flat and hollow places alone. */
void KERNEL(density_blunt)(const terrain_columns *c, const mesh_field *voxels, int layer)
{
    rect area = voxels->samples.area;
    double spacing_m = world_spacing(c->world, area.lod);
    const ptrdiff_t steps[3] = {1, (ptrdiff_t)rect_stride(area), (ptrdiff_t)rect_size(area)};
    size_t first = (size_t)layer * rect_size(area);
    const float *density = voxels->density + first;
    float *out = voxels->blunted + first, depth_m = BLUNT_DEPTH * (float)spacing_m;
    float y_m = (float)((double)(voxels->samples.y + layer) * spacing_m), reach = cave_reach(c);

    for (int i = 0; i < area.width; i += LANES) {
        vint x = (vint)vlanes() + i, inner = (x > 0) & (x < area.width - 1);
        for (ptrdiff_t j = 0, at = i; j < area.height; j++, at += steps[1]) {
            const float *d = density + at;
            vfloat own = vload(d), sum = own;
            vint wears = inner & (vabs(own) < depth_m);
            vstore(out + at, own);
            if (j == 0 || j == area.height - 1 || !vany(wears))
                continue;

            /* Away from a cave's mouth, the plain ground must still meet its tile and bear its
             * objects. What a brush built keeps its shape. */
            vfloat height = vload(c->ground.height + at);
            vint differs = vabs(own - (height - y_m)) > PLAIN_M;
            for (const cave_level *l = c->caves; l < c->caves + c->cave_levels; l++)
                differs |= (vload(l->across + at) < INFINITY) &
                           (vload(l->floor + at) + vload(l->roof + at) * reach > height);
            wears &= differs;
            if (voxels->edits)
                wears &= (vint)vload_uint((const uint32_t *)voxels->edits + first + at) <= 0;

            vint is_thin = {0};
            for (int axis = 0; axis < 3; axis++) {
                vfloat before = vload(d - steps[axis]), after = vload(d + steps[axis]);
                sum += before + after;
                is_thin |= vmax(before, after) <= 0;
            }
            /* Only rock with air on both sides may go, so a chunk that is all rock stays so. */
            vfloat worn = vmin(own, sum * (1.0f / 7));
            worn = vselect((own > 0) & ~is_thin, vmax(worn, own * 0.125f), worn);
            vstore(out + at, vselect(wears, worn, own));
        }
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
    return (vany(air) ? SIGN_AIR : 0) | (vany(rock) ? SIGN_ROCK : 0);
}
