/* core/products/formats/png_write.simd.c: PNG's filters, on whole vectors of bytes. */
#include "core/products/formats/png_write.h"
#include "core/vector/vector.h"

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

INLINE void filter_row(png_filter_type type, const uint8_t *row, const uint8_t *above,
                       size_t row_size, size_t pixel_size, uint8_t *out)
{
    *out++ = (uint8_t)type;
    for (size_t i = 0; i < row_size; i += sizeof(vbyte)) {
        vbyte left = vload_byte(row + i - pixel_size), up = vload_byte(above + i);
        vbyte guess = type == FILTER_SUB  ? left
                      : type == FILTER_UP ? up
                                          : paeth(left, up, vload_byte(above + i - pixel_size));
        vstore_byte(out + i, vload_byte(row + i) - guess);
    }
    for (size_t i = 0; type != FILTER_UP && i < pixel_size; i++)
        out[i] = (uint8_t)(row[i] - (type == FILTER_SUB ? 0 : above[i]));
}

filtered_rows KERNEL(png_filter)(const png_writer *png, png_filter_type type, pixel_band band,
                                 int from, int to, uint8_t *out)
{
    size_t row_size = (size_t)png->width * png->kind;
    filtered_rows rows = {out, (row_size + 1) * (size_t)(to - from), row_size + 1, png->kind};

    for (int j = from; j < to; j++, out += row_size + 1) {
        const uint8_t *row = band.pixels + (size_t)j * band.pitch;

        /* A band's first row leans on no other, so nothing is kept between bands. */
        if (j == 0)
            filter_row(FILTER_SUB, row, row, row_size, rows.pixel_size, out);
        else if (type == FILTER_UP)
            filter_row(FILTER_UP, row, row - band.pitch, row_size, rows.pixel_size, out);
        else
            filter_row(FILTER_PAETH, row, row - band.pitch, row_size, rows.pixel_size, out);
    }
    return rows;
}
