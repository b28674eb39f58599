/* core/noise/noise.simd.c: sums of octaves, on a grid and at shifted samples.
 *
 * A grid is separable. Along one lattice row the noise at distance dz from that row is
 * level + tilt * dz, where level and tilt depend on the column alone. So hashing happens once a
 * lattice row, and a row of samples costs four multiplications an octave. */
#include "core/noise/strips.h"
#include "core/vector/planes.h"

/* Makes the south row the north one, and lattice row `row` the south one. */
static void advance_strips(const octave *o, uint32_t row, const columns *c, strip *s, size_t count)
{
    vuint line = vhash((vuint){0} + row + o->seed_z);

    for (size_t i = 0; i < count; i++) {
        vfloat west_x, west_z, east_x, east_z;
        lattice_gradient(lattice_point(c[i].west_line, line), &west_x, &west_z);
        lattice_gradient(lattice_point(c[i].east_line, line), &east_x, &east_z);
        s[i].north_level = s[i].south_level;
        s[i].north_tilt = s[i].south_tilt;
        s[i].south_level = vlerp(west_x * c[i].fraction, east_x * (c[i].fraction - 1), c[i].fade);
        s[i].south_tilt = vlerp(west_z, east_z, c[i].fade);
    }
}

/* A few rows at a time, so that they and one octave's strips stay in the nearest cache. */
#define BAND_ROWS 8

INLINE void sum_on_grid(const octave_set *set, noise_form form, rect area, float *scratch,
                        float *plane)
{
    size_t stride = rect_stride(area), count = round_up((size_t)area.width, LANES) / LANES;
    strip *all_strips = (strip *)scratch;
    columns *all_columns = (columns *)(all_strips + count * (size_t)set->count);

    for (int band = 0; band < area.height; band += BAND_ROWS) {
        for (int k = 0; k < set->count; k++) {
            const octave *o = &set->octaves[k];
            strip *s = all_strips + count * (size_t)k;
            columns *c = all_columns + count * (size_t)k;

            if (band == 0) {
                place_columns(o, c, count);
                advance_strips(o, lattice_cell(o->z), c, s, count);
            }
            for (int j = band; j < MIN(band + BAND_ROWS, area.height); j++) {
                uint64_t z = o->z + (uint64_t)j * o->step;
                float *row = plane + (size_t)j * stride;
                if (j == 0 || lattice_cell(z) != lattice_cell(z - o->step))
                    advance_strips(o, lattice_cell(z) + 1, c, s, count);
                if (k == 0)
                    add_octave_to_row(o, form, &set->base, lattice_fraction(z), s, count, row);
                else
                    add_octave_to_row(o, form, NULL, lattice_fraction(z), s, count, row);
            }
        }
    }
}

void KERNEL(noise_on_grid)(const octave_set *set, rect area, float *scratch, float *plane)
{
    if (set->count == 0)
        plane_set(area, plane, set->base);
    else if (set->form == NOISE_PLAIN)
        sum_on_grid(set, NOISE_PLAIN, area, scratch, plane);
    else if (set->form == NOISE_RIDGED)
        sum_on_grid(set, NOISE_RIDGED, area, scratch, plane);
    else
        sum_on_grid(set, NOISE_BILLOW, area, scratch, plane);
}

/* A lattice cell for each lane, with the gradients at its corners: north-west, north-east,
 * south-west and south-east. */
typedef struct {
    vuint x, z;
    vfloat along_x[4], along_z[4];
} lattice_cells;

INLINE void enter_cells(lattice_cells *c, vuint x, vuint z)
{
    vuint west = vhash(x), east = vhash(x + 1), north = vhash(z), south = vhash(z + 1);
    c->x = x, c->z = z;
    lattice_gradient(lattice_point(west, north), &c->along_x[0], &c->along_z[0]);
    lattice_gradient(lattice_point(east, north), &c->along_x[1], &c->along_z[1]);
    lattice_gradient(lattice_point(west, south), &c->along_x[2], &c->along_z[2]);
    lattice_gradient(lattice_point(east, south), &c->along_x[3], &c->along_z[3]);
}

INLINE vfloat corner(const lattice_cells *c, int k, vfloat dx, vfloat dz)
{
    return c->along_x[k] * dx + c->along_z[k] * dz;
}

/* x and z are fractions of the cells. */
INLINE vfloat octave_at(const lattice_cells *c, vfloat x, vfloat z)
{
    vfloat fade_x = FADE(x);
    return vlerp(vlerp(corner(c, 0, x, z), corner(c, 1, x - 1, z), fade_x),
                 vlerp(corner(c, 2, x, z - 1), corner(c, 3, x - 1, z - 1), fade_x), FADE(z));
}

#define SHIFTED_ROWS 48 /* In a band, which stays in the nearest cache for all the octaves. */

/* Runs down one vector of columns, where most rows lie in the same cells as the last. */
INLINE void add_shifted(const octave *o, noise_form form, const noise_domain *domain, size_t i,
                        size_t first, size_t end, float *plane)
{
    const float *shift_x_m = domain->shift_x_m, *shift_z_m = domain->shift_z_m;
    size_t stride = rect_stride(domain->area);
    vuint unshifted;
    vfloat fractions;
    lattice_cells cells = {0};
    lattice_split(o->x + i * o->step, o->step, &unshifted, &fractions);

    for (size_t j = first, at = j * stride + i; j < end; j++, at += stride) {
        uint64_t row = o->z + j * o->step;
        vfloat x = fractions + vload(shift_x_m + at) * o->cells_per_m;
        vfloat z = lattice_fraction(row) + vload(shift_z_m + at) * o->cells_per_m;
        vint whole_x = vfloor(x), whole_z = vfloor(z);
        vuint cell_x = unshifted + o->seed_x + (vuint)whole_x;
        vuint cell_z = lattice_cell(row) + o->seed_z + (vuint)whole_z;
        if (j == first || vany(((cell_x ^ cells.x) | (cell_z ^ cells.z)) != 0))
            enter_cells(&cells, cell_x, cell_z);
        vfloat value = octave_at(&cells, x - vto_float(whole_x), z - vto_float(whole_z));
        vstore(plane + at, vload(plane + at) + lattice_shape(value, form) * o->amplitude);
    }
}

void KERNEL(noise_shifted)(const octave_set *set, const noise_domain *domain, float *plane)
{
    size_t width = (size_t)domain->area.width, height = (size_t)domain->area.height;
    plane_set(domain->area, plane, set->base);
    for (size_t band = 0; band < height; band += SHIFTED_ROWS)
        for (size_t i = 0; i < width; i += LANES)
            for (int k = 0; k < set->count; k++) {
                octave o = set->octaves[k]; /* A copy, which stores to the plane cannot change. */
                add_shifted(&o, set->form, domain, i, band, MIN(band + SHIFTED_ROWS, height),
                            plane);
            }
}
