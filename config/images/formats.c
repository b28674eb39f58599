#include "config/images/formats.h"

#include <string.h>

#include "config/images/jpeg.h"
#include "config/images/raw.h"
#include "config/images/tiff.h"
#include "core/recipe/png_read.h"

#define MAGIC(text) (text), sizeof(text) - 1
#define CONVERT "convert it with `gdal_translate FILE heights.tif`"

/* A file with no header may begin with any heights, so a short magic number is no proof in one. */
#define CERTAIN_MAGIC_SIZE 8

static const struct {
    const char *magic;
    size_t size;
    image_decoder *decode;
    const char *refusal;
} formats[] = {
    {MAGIC("\x89PNG\r\n\x1a\n"), png_decode},
    {MAGIC("II*\0"), tiff_decode},
    {MAGIC("MM\0*"), tiff_decode},
    {MAGIC("II+\0"), tiff_decode}, /* BigTIFF */
    {MAGIC("MM\0+"), tiff_decode},
    {MAGIC("\xff\xd8\xff"), jpeg_decode},
    {MAGIC("version https://git-lfs"),
     .refusal = "this is a Git LFS pointer, and not the image itself: run `git lfs pull`"},
    {MAGIC("\x76\x2f\x31\x01"),
     .refusal = "this is an OpenEXR file, which terraind does not read: export or convert it to a "
                "32-bit float TIFF, a .f32 file or a 16-bit PNG"},
    {MAGIC("PK\3\4"), .refusal = "this is a ZIP archive: unpack it, and name the file inside"},
    {MAGIC("\x1f\x8b"), .refusal = "this is compressed with gzip: unpack it with `gunzip`"},
    {MAGIC("RIFF"), .refusal = "this looks like WebP, which terraind does not read: " CONVERT},
    {MAGIC("ncols"),
     .refusal = "this is an Esri ASCII grid, which terraind does not read: " CONVERT},
    {MAGIC("<"), .refusal = "this is HTML or XML, and not an image: if it was downloaded, get it "
                            "again, and if it is a GDAL .vrt, " CONVERT},
};

status image_decode(const image_file *file, image_scan *scan)
{
    bool is_raw = is_raw_name(file->name);
    if (file->size == 0)
        return refuse(scan->problem, STATUS_INVALID, "the file is empty");

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        size_t size = formats[i].size;
        if (size > file->size || memcmp(file->bytes, formats[i].magic, size) != 0 ||
            (is_raw && size < CERTAIN_MAGIC_SIZE))
            continue;
        return formats[i].decode ? formats[i].decode(file, scan)
                                 : refuse(scan->problem, STATUS_INVALID, "%s", formats[i].refusal);
    }
    if (is_raw)
        return raw_decode(file, scan);
    return refuse(scan->problem, STATUS_INVALID,
                  "this is not a PNG, TIFF or JPEG, nor a file whose name ends in .hgt, .r16, .raw "
                  "or .f32; if GDAL knows its format, " CONVERT);
}
