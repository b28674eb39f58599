/* core/layers/height_map.h: from the pixels of an image file to heights.
 *
 * A decoder knows one file format, and hands the pixels to an `image_scan`. That knows what they
 * mean: which channel and encoding give the height, and which pixels are voids, which means that
 * they are transparent or have no data. */
#pragma once
#include "core/layers/picture.h"

#define MAX_HEIGHT 1e5

enum { CHANNEL_GREY, CHANNEL_RED, CHANNEL_GREEN, CHANNEL_BLUE, CHANNEL_ALPHA };
enum { VOIDS_NOT_GIVEN = -1, VOIDS_FILL, VOIDS_KEEP, VOIDS_BLACK };
enum {
    ENCODING_NOT_GIVEN = -1,
    ENCODING_RANGE,
    ENCODING_METRES,
    ENCODING_TERRARIUM,
    ENCODING_TERRAIN_RGB,
};

/* What a recipe says about how to read a file. */
typedef struct {
    int channel, encoding, voids;
    int width; /* Of a file with no header, or 0 if it is square. */
} image_options;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    const char *name; /* Of a file with no header, without its folder. Otherwise empty. */
} image_file;

typedef struct {
    picture picture; /* Every value is finite. */
    float lowest, highest;

    /* Eastward and southward. 0 if the format has no such size, and NAN if this file lacks it. */
    double pixel_size_m[2];

    bool is_coloured;      /* It was read as grey, but clearly is not. */
    bool has_transparency; /* It has transparent pixels, which were not filled. */
    bool is_translucent;   /* Its alpha, which is not the channel, is not opaque everywhere. */
} height_map;

typedef struct image_scan image_scan;

/* Calls scan_begin, and then scans each pixel once. */
typedef status image_decoder(const image_file *file, image_scan *scan);

status height_map_read(height_map *out, image_decoder *decode, const image_file *file,
                       image_options options, pool *memory, problem *p);

/* What a picture leaves in doubt, and its recipe does not settle. */
typedef struct {
    bool colour, transparency;
} ambiguity;

ambiguity ambiguity_of(const height_map *map, image_options options, bool channel_is_given);

/* The rest is for decoders. */

typedef struct {
    const char *format; /* For messages. */
    uint64_t width, height;
    int channels;       /* Grey; grey and alpha; RGB; or RGBA. */
    unsigned white;     /* The largest value that the file can store for a colour. */
    bool of_numbers;    /* It comes through scan_number, and not scan_colours. */
    bool marks_no_data; /* The file says that its transparent pixels are no data. */
    double pixel_size_m[2];
} image_header;

struct image_scan {
    image_options options;
    problem *problem;
    image_header header;
    size_t coloured_count;

    height_map *map;
    pool *memory;
    uint8_t *is_void;
    size_t void_count;
};

/* Pixels of one row, by their indices in the picture. */
typedef struct {
    int64_t first;
    int step, count;
} pixel_run;

static inline size_t run_index(pixel_run run, int n)
{
    return (size_t)(run.first + (int64_t)n * run.step);
}

/* Part of scan_begin, for a decoder that must know before it has the whole header. */
status scan_check_size(image_scan *s, const image_header *header);
status scan_begin(image_scan *s, const image_header *header);

/* Each pixel has the header's channels, stretched to run from 0 to WHITE. */
void scan_colours(image_scan *s, pixel_run run, const uint16_t *pixels);
void scan_number(image_scan *s, size_t index, double value, bool is_void);

/* Makes a void of a pixel that has been scanned. */
void scan_void(image_scan *s, size_t index);
