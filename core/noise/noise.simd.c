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

INLINE vfloat corner(vuint line_x, vuint line_z, vfloat dx, vfloat dz)
{
    vfloat x, z;
    lattice_gradient(lattice_point(line_x, line_z), &x, &z);
    return x * dx + z * dz;
}

/* x and z are in cells, from the given ones. */
INLINE vfloat octave_at(vuint cell_x, vuint cell_z, vfloat x, vfloat z)
{
    vint whole_x = vfloor(x), whole_z = vfloor(z);
    x -= vto_float(whole_x);
    z -= vto_float(whole_z);
    cell_x += (vuint)whole_x;
    cell_z += (vuint)whole_z;

    vuint west = vhash(cell_x), east = vhash(cell_x + 1);
    vuint north = vhash(cell_z), south = vhash(cell_z + 1);
    vfloat fade_x = FADE(x);
    return vlerp(vlerp(corner(west, north, x, z), corner(east, north, x - 1, z), fade_x),
                 vlerp(corner(west, south, x, z - 1), corner(east, south, x - 1, z - 1), fade_x),
                 FADE(z));
}

void KERNEL(noise_shifted)(const octave_set *set, const noise_domain *domain, float *scratch,
                           float *plane)
{
    rect area = domain->area;
    size_t stride = rect_stride(area), count = round_up((size_t)area.width, LANES) / LANES;
    vfloat *fractions = (vfloat *)scratch;
    vuint *cells = (vuint *)(fractions + count);

    plane_set(area, plane, set->base);
    for (const octave *o = set->octaves; o < set->octaves + set->count; o++) {
        for (size_t i = 0; i < count; i++)
            lattice_split(o->x + i * LANES * o->step, o->step, &cells[i], &fractions[i]);

        for (size_t j = 0; j < (size_t)area.height; j++) {
            uint64_t z = o->z + j * o->step;
            for (size_t i = 0, at = j * stride; i < count; i++, at += LANES) {
                vfloat value =
                    octave_at(cells[i] + o->seed_x, (vuint){0} + lattice_cell(z) + o->seed_z,
                              fractions[i] + vload(domain->shift_x_m + at) * o->cells_per_m,
                              lattice_fraction(z) + vload(domain->shift_z_m + at) * o->cells_per_m);
                vstore(plane + at,
                       vload(plane + at) + lattice_shape(value, set->form) * o->amplitude);
            }
        }
    }
}
