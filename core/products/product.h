/* core/products/product.h: what a tile or a chunk can be asked for.
 *
 * To add a product, write one file and add its row to products.c. */
#pragma once
#include "core/base/box.h"
#include "core/products/formats/raster.h"
#include "core/schema/field.h"

#define JSON_TYPE "application/json"
#define JSON_LINES_TYPE "application/jsonl"
#define PNG_TYPE "image/png"
#define RAW_TYPE "application/octet-stream"

typedef struct product_request product_request;

/* Kinds of work, for a server that shares its time among them. */
typedef enum {
    WORK_OTHER,
    WORK_RASTER,
    WORK_MESH,
    WORK_OBJECTS,
    WORK_LARGE_MESH, /* From here on they are bulk work. */
    WORK_QUERY,
    WORK_REGION,
    WORK_KINDS
} work_kind;

typedef struct {
    const char *name, *media_type;
    help_text help;
    bool compresses; /* gzip pays for it. */
    bool is_mesh;
    work_kind kind;
    unsigned reads;        /* The edits that can change a tile of it: a sum of READS. */
    const schema *options; /* Optional. */

    /* Optional. Checks the options against the world and the lod. */
    status (*prepare)(product_request *r, int lod);

    /* It has one of these, or both. */
    status (*make_tile)(const product_request *r, const world *wd, work *w, rect tile, buffer *out);
    status (*make_chunk)(const product_request *r, const world *wd, work *w, box chunk,
                         buffer *out);

    raster_format raster; /* For make_raster_tile. */
} product;

extern const product *const products[]; /* Ends with NULL. */

int product_number(const product *p);
