/* config/images/jpeg.c: JPEG, by libjpeg. */
#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

#include "config/images/jpeg.h"

/* Each scan of a progressive file costs a pass over the image, however few bytes it has. */
#define MAX_SCANS 100

typedef struct {
    struct jpeg_decompress_struct jpeg; /* Comes first: it is what callbacks get. */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    image_scan *scan;
    status failure;
} reading;

static void give_up(reading *r, const char *reason)
{
    r->failure = refuse(r->scan->problem, STATUS_INVALID, "the JPEG cannot be read: %s", reason);
    if (r->errors.msg_code == JERR_OUT_OF_MEMORY)
        r->failure = STATUS_NO_MEMORY;
    longjmp(r->escape, 1);
}

static void fail(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    give_up((reading *)jpeg, message);
}

/* libjpeg only warns of a file that is cut short or damaged, and makes up the pixels that it lacks.
 */
static void warn(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR)
        fail(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    reading *r = (reading *)jpeg;
    if (r->jpeg.input_scan_number > MAX_SCANS)
        give_up(r, "it has too many progressive scans");
}

static status read_pixels(reading *r)
{
    j_decompress_ptr jpeg = &r->jpeg;
    bool is_grey = jpeg->num_components == 1;
    jpeg->out_color_space = is_grey ? JCS_GRAYSCALE : JCS_RGB;
    jpeg->dct_method = JDCT_ISLOW; /* In integers, and so the same on every machine. */
    image_header header = {"JPEG", jpeg->image_width, jpeg->image_height, is_grey ? 1 : 3, 255};
    TRY(scan_begin(r->scan, &header));
    jpeg_start_decompress(jpeg);

    size_t count = header.width * (size_t)header.channels;
    JSAMPROW bytes = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, count);
    uint16_t *row = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, count * sizeof *row);
    for (uint64_t j = 0; j < header.height; j++) {
        jpeg_read_scanlines(jpeg, &bytes, 1);
        for (size_t n = 0; n < count; n++)
            row[n] = (uint16_t)(bytes[n] * 257);
        scan_colours(r->scan, (pixel_run){(int64_t)(j * header.width), 1, (int)header.width}, row);
    }
    return STATUS_OK;
}

static status decode(reading *r, const image_file *file)
{
    if (setjmp(r->escape))
        return r->failure;
    jpeg_create_decompress(&r->jpeg);
    r->jpeg.progress = &r->progress;
    jpeg_mem_src(&r->jpeg, file->bytes, file->size);
    jpeg_read_header(&r->jpeg, TRUE);
    if (r->jpeg.num_components == 4)
        give_up(r, "it is CMYK; save it as grey");
    return read_pixels(r);
}

status jpeg_decode(const image_file *file, image_scan *scan)
{
    if (scan->options.encoding > ENCODING_METRES)
        return refuse(scan->problem, STATUS_INVALID,
                      "the encoding needs exact colours, which a JPEG has lost: use the PNG that "
                      "it was made from");

    reading r = {.progress = {limit_scans}, .scan = scan};
    r.jpeg.err = jpeg_std_error(&r.errors);
    r.errors.error_exit = fail;
    r.errors.emit_message = warn;
    status st = decode(&r, file);
    jpeg_destroy_decompress(&r.jpeg);
    return st;
}
