/* core/noise/solid.simd.c: noise over a box.
 *
 * It is separable like that of a grid. Each line of the lattice along x has a level and two tilts
 * for every column. For one y, two sheets of such lines collapse into the strips of a flat
 * lattice. */
#include "core/noise/strips.h"

typedef struct {
    vfloat level, tilt_y, tilt_z;
} line;

/* A direction from the whole sphere. Its length makes an octave stay within -1 to 1. */
INLINE void sphere_gradient(vuint point, vfloat *x, vfloat *y, vfloat *z)
{
    vfloat up = vto_float((vint)((point ^ point >> 15) * 0x85ebca6bu)) * 0x1p-31f;
    vfloat around = vsqrt(1.0f - up * up) * 0.8165f;
    lattice_gradient(point, x, z);
    *x *= around;
    *z *= around;
    *y = up * 1.1547f;
}

/* The lines of one lattice y, for `rows` lattice rows. */
static void draw_sheet(const octave *o, uint32_t y, size_t rows, const columns *c, size_t count,
                       line *sheet)
{
    for (uint32_t row = 0; row < rows; row++) {
        vuint hash =
            vhash(vhash((vuint){0} + y + o->seed_x * 3) + lattice_cell(o->z) + row + o->seed_z);
        for (size_t i = 0; i < count; i++, sheet++) {
            vfloat west[3], east[3];
            sphere_gradient(lattice_point(c[i].west_line, hash), &west[0], &west[1], &west[2]);
            sphere_gradient(lattice_point(c[i].east_line, hash), &east[0], &east[1], &east[2]);
            *sheet =
                (line){vlerp(west[0] * c[i].fraction, east[0] * (c[i].fraction - 1), c[i].fade),
                       vlerp(west[1], east[1], c[i].fade), vlerp(west[2], east[2], c[i].fade)};
        }
    }
}

INLINE void collapse(const line *low, const line *high, float dy, size_t count, strip *s)
{
    float above = FADE(dy), below = 1 - above;
    for (size_t i = 0; i < count; i++) {
        s[i].north_level = s[i].south_level;
        s[i].north_tilt = s[i].south_tilt;
        s[i].south_level = (low[i].level + low[i].tilt_y * dy) * below +
                           (high[i].level + high[i].tilt_y * (dy - 1)) * above;
        s[i].south_tilt = low[i].tilt_z * below + high[i].tilt_z * above;
    }
}

void KERNEL(noise_in_box)(const octave *o, const float *base, box samples, float *scratch,
                          float *field)
{
    rect area = samples.area;
    size_t stride = rect_stride(area), count = round_up((size_t)area.width, LANES) / LANES;
    size_t rows = (uint32_t)(lattice_cell(o->z + (uint64_t)(area.height - 1) * o->step) -
                             lattice_cell(o->z)) +
                  2;
    strip *s = (strip *)scratch;
    columns *c = (columns *)(s + count);
    line *low = (line *)(c + count), *high = low + rows * count;
    place_columns(o, c, count);

    for (uint64_t k = 0, y = o->y; k < (uint64_t)samples.layers; k++, y += o->step_y) {
        uint32_t advance = k ? lattice_cell(y) - lattice_cell(y - o->step_y) : 2;
        if (advance == 1) {
            line *spare = low;
            low = high, high = spare;
        } else if (advance > 1) {
            draw_sheet(o, lattice_cell(y), rows, c, count, low);
        }
        if (advance > 0)
            draw_sheet(o, lattice_cell(y) + 1, rows, c, count, high);

        size_t next = 0;
        for (uint64_t j = 0, z = o->z; j < (uint64_t)area.height;
             j++, z += o->step, field += stride) {
            for (; next < (uint32_t)(lattice_cell(z) - lattice_cell(o->z)) + 2; next++)
                collapse(low + next * count, high + next * count, lattice_fraction(y), count, s);
            if (base)
                add_octave_to_row(o, NOISE_PLAIN, base, lattice_fraction(z), s, count, field);
            else
                add_octave_to_row(o, NOISE_PLAIN, NULL, lattice_fraction(z), s, count, field);
        }
    }
}
