/* server/products/product.h: what a tile or a chunk can be asked for.
 *
 * To add a product, write one file and add its row to products.c. */
#pragma once
#include "core/formats/raster.h"
#include "server/exchange.h"

#define PNG_TYPE "image/png"
#define RAW_TYPE "application/octet-stream"

#define PRODUCT_OPTIONS_SIZE 96

typedef struct product product;

/* A product, and the options that the query gave it. */
typedef struct {
    const product *product;
    unsigned reads; /* As the product's, unless an option adds to it. */
    _Alignas(max_align_t) uint8_t options[PRODUCT_OPTIONS_SIZE];
} order;

struct product {
    const char *name, *media_type, *help;
    bool compresses;
    job_lane lane;
    unsigned reads;        /* The edits that can change a tile of it: a sum of READS. */
    const schema *options; /* Optional. */

    /* Optional. Checks the options against the world and the lod, and may add headers. */
    status (*prepare)(exchange *x, order *o, int lod);

    /* It has one of these, or both. */
    status (*make_tile)(const order *o, const world *wd, work *w, rect tile, buffer *out);
    status (*make_chunk)(const order *o, const world *wd, work *w, box chunk, buffer *out);

    raster_format raster; /* For make_raster_tile. */
};

extern const product *const products[]; /* Ends with NULL. */

/* Fills an order from the path's {product} and the query, and sets the reply's type. `query` gets
 * the route's own parameters, if it has any, and lies in the same plan as the order. */
status product_order(exchange *x, order *out, void *query);

status product_prepare(exchange *x, order *o, int lod);

int product_number(const product *p);
