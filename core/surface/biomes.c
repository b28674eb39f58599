#include "core/surface/biomes.h"

#include <string.h>

#include "core/schema/describe.h"

static const field where_item = {ITEM(zone, OBJECT), .schema = &biome_zone_schema};

static const field biome_fields[] = {
    {FIELD(biome, name, NAME), .required = true, .help = "What zones and clients call it"},
    {FIELD(biome, where, LIST), .item = &where_item, .max = 8,
     .help = "The zones in which it covers the biomes before it"},
};

static status finish_biome(void *value, builder *b)
{
    const biome *added = value;
    if (!b->biome_count && added->where.count)
        return refuse(b->problem, STATUS_INVALID,
                      "has a where, but the first biome lies everywhere");
    if (b->biome_count && !added->where.count)
        return refuse(b->problem, STATUS_INVALID, "has no where, so it would lie nowhere");
    for (size_t k = 0; k < b->biome_count; k++)
        if (strcmp(b->biome_names[k], added->name) == 0)
            return refuse(b->problem, STATUS_INVALID,
                          "name is \"%s\" like biomes[%zu], but must be unique", added->name, k);
    b->biome_names[b->biome_count++] = added->name;
    return STATUS_OK;
}

static const schema biome_schema = {SCHEMA(biome, biome_fields), finish_biome};
const field biome_item = {ITEM(biome, OBJECT), .schema = &biome_schema};

status biome_find(const biome_list *biomes, const char *name, int *index, problem *p)
{
    const char *names[MAX_BIOMES];
    for (size_t k = 0; k < biomes->count; k++)
        names[k] = biomes->items[k].name;
    return name_find(names, biomes->count, name, "biome", index, p);
}
