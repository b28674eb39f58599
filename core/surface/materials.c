#include "core/surface/materials.h"

#include <stdlib.h>
#include <string.h>

#include "core/schema/describe.h"
#include "core/surface/usual_colors.h"

static const field tint_fields[] = {
    {FIELD(tint, color, COLOR), .required = true, .help = "The material's colour in this zone"},
    {FIELD(tint, zone, INCLUDE), .schema = &zone_schema},
};
static const schema tint_schema = {SCHEMA(tint, tint_fields)};
static const field tint_item = {ITEM(tint, OBJECT), .schema = &tint_schema};

static const field material_fields[] = {
    {FIELD(material, name, NAME), .required = true, .help = "What clients and brushes call it"},
    {FIELD(material, color, COLOR), .given_at = offsetof(material, has_color),
     .help = "In sRGB. By default one that suits a name such as \"sand\" or \"dry_grass\""},
    {FIELD(material, where, LIST), .item = &zone_item, .max = 8,
     .help = "The zones in which it covers the materials before it"},
    {FIELD(material, tints, LIST), .item = &tint_item, .max = MAX_TINTS,
     .help = "Other colours that it takes; later ones cover earlier ones"},
};
static const schema material_schema = {SCHEMA(material, material_fields)};
static const field material_item = {ITEM(material, OBJECT), .schema = &material_schema};

static const field stop_fields[] = {
    {FIELD(gradient_stop, height, NUMBER), .required = true, .min = -1e5, .max = 1e5,
     .help = "Metres"},
    {FIELD(gradient_stop, color, COLOR), .required = true, .help = "The colour at that height"},
};
static const schema stop_schema = {SCHEMA(gradient_stop, stop_fields)};
static const field stop_item = {ITEM(gradient_stop, OBJECT), .schema = &stop_schema};

static const char default_materials[] =
    "[{\"name\": \"dirt\", \"color\": \"#8a7555\"},"
    " {\"name\": \"grass\", \"color\": \"#5d8240\","
    "  \"where\": [{\"above_water\": {\"min\": 0, \"fade\": 0.5},"
    "               \"slope\": {\"max\": 28, \"fade\": 8}}]},"
    " {\"name\": \"stone\", \"color\": \"#85817a\","
    "  \"where\": [{\"slope\": {\"min\": 40, \"fade\": 8}}]},"
    " {\"name\": \"snow\", \"color\": \"#f2f5f8\","
    "  \"where\": [{\"temperature\": {\"max\": 0, \"fade\": 1},"
    "               \"slope\": {\"max\": 40, \"fade\": 8}}]}]";

static const field palette_fields[] = {
    {FIELD(palette, materials, LIST), .item = &material_item, .min = 1, .max = MAX_MATERIALS,
     .was_tuple_of = 4, .fallback_text = default_materials,
     .help = "The first lies everywhere, and the others cover it. By default dirt, grass, stone "
             "and snow"},
    {FIELD(palette, gradient, LIST), .item = &stop_item, .max = 32,
     .help = "Colours by rising height, which replace that of the materials"},
};

static status finish_palette(void *value, builder *b)
{
    const palette *p = value;
    if (p->materials.items[0].where.count)
        return refuse(b->problem, STATUS_INVALID,
                      "materials[0] has a where, but the first material lies everywhere");

    /* Neither a missing colour nor black adds to the fingerprint, so this tells them apart. */
    for (size_t m = 0; m < p->materials.count; m++) {
        material *mat = &p->materials.items[m];
        if (mat->has_color)
            continue;
        usual_color(mat->name, m, mat->color);
        if (b->fingerprint)
            *b->fingerprint = digest_bytes(*b->fingerprint, &(uint64_t){m}, sizeof(uint64_t));
    }
    for (size_t i = 1; i < p->gradient.count; i++)
        if (p->gradient.items[i].height < p->gradient.items[i - 1].height)
            return refuse(b->problem, STATUS_INVALID,
                          "gradient[%zu].height is %g, but must not be below the %g before it", i,
                          p->gradient.items[i].height, p->gradient.items[i - 1].height);
    return STATUS_OK;
}

const schema palette_schema = {SCHEMA(palette, palette_fields), .finish = finish_palette};

status palette_find(const palette *p, const char *name, int *out, problem *why)
{
    const char *names[MAX_MATERIALS];
    int count = (int)p->materials.count;
    for (*out = 0; *out < count; ++*out) {
        names[*out] = p->materials.items[*out].name;
        if (strcmp(names[*out], name) == 0)
            return STATUS_OK;
    }
    if (!name[0] || name[strspn(name, "0123456789")])
        return name_find(names, p->materials.count, name, "material", out, why);

    if (strlen(name) <= 2 && (*out = (int)strtol(name, NULL, 10)) < count)
        return STATUS_OK;
    return refuse(why, STATUS_INVALID, "there is no material %s: give a name, or from 0 to %d",
                  name, count - 1);
}
