#include "server/products/product.h"

#include <assert.h>
#include <string.h>

#include "config/describe.h"

extern const product height_png, height_r16, height_f32, water_f32, normal_png, weights_png,
    color_png, mesh_glb, objects_json, rivers_json;

const product *const products[] = {
    &height_png, &height_r16, &height_f32,   &water_f32,   &normal_png, &weights_png,
    &color_png,  &mesh_glb,   &objects_json, &rivers_json, NULL,
};

static status find_product(exchange *x, const product **out)
{
    const char *name = exchange_segment(x, "product");
    for (const product *const *p = products; *p; p++)
        if (strcmp((*p)->name, name) == 0) {
            *out = *p;
            return STATUS_OK;
        }

    suggestion guess = {.wrong = name};
    for (const product *const *p = products; *p; p++)
        suggestion_add(&guess, (*p)->name);
    return suggestion_refuse(&guess, &x->problem, STATUS_NOT_FOUND, name, "product");
}

status product_order(exchange *x, int lod, order *out)
{
    TRY(find_product(x, &out->product));
    const product *p = out->product;
    assert(!p->options || p->options->size <= sizeof out->options);

    TRY(exchange_query(x, p->options, out->options));
    reply_type(x, p->media_type, p->compresses);
    return p->prepare ? p->prepare(x, lod, out->options) : STATUS_OK;
}

int product_number(const product *p)
{
    int number = 0;
    while (products[number] != p)
        number++;
    return number;
}
