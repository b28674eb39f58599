/* core/products/formats/png_write.simd.c: PNG's Paeth filter, on whole vectors of bytes. */
#include "core/products/formats/png_write.h"
#include "core/vector/vector.h"

enum { FILTER_SUB = 1, FILTER_PAETH = 4 };

INLINE vbyte distance(vbyte a, vbyte b)
{
    return vmax_byte(a, b) - vmin_byte(a, b);
}

/* Of left, up and corner, the one nearest to left + up - corner.
 *
 * If left and up are on one side of the corner, that is the further of them. If not, it is the
 * further one only when it is at least twice as far as the other, and else the corner. */
INLINE vbyte paeth(vbyte left, vbyte up, vbyte corner)
{
    vbyte to_left = distance(left, corner), to_up = distance(up, corner);
    vbyte far = vmax_byte(to_left, to_up), near = vmin_byte(to_left, to_up);
    vbyte pick_left = (vbyte)(to_left == far);
    vbyte further = (left & pick_left) | (up & ~pick_left);
    vbyte pick_further = (vbyte)((left >= corner) == (up >= corner)) | (vbyte)(far - near >= near);
    return (further & pick_further) | (corner & ~pick_further);
}

void KERNEL(png_filter)(pixel_band band, size_t row_size, size_t pixel_size, uint8_t *out)
{
    for (int j = 0; j < band.rows; j++, out += row_size) {
        const uint8_t *row = band.pixels + (size_t)j * band.pitch;

        /* A band's first row leans on no other, so nothing is kept between bands. */
        const uint8_t *above = j ? row - band.pitch : row;
        *out++ = j ? FILTER_PAETH : FILTER_SUB;
        for (size_t i = 0; i < row_size; i += sizeof(vbyte)) {
            vbyte left = vload_byte(row + i - pixel_size);
            vbyte guess =
                j ? paeth(left, vload_byte(above + i), vload_byte(above + i - pixel_size)) : left;
            vstore_byte(out + i, vload_byte(row + i) - guess);
        }
        for (size_t i = 0; i < pixel_size; i++)
            out[i] = (uint8_t)(row[i] - (j ? above[i] : 0));
    }
}
