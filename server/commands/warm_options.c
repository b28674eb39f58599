#include "server/commands/warm_options.h"

#include <ctype.h>
#include <stdlib.h>

static const field text = {ITEM(const char *, TEXT)};

static const field warm_fields[] = {
    {FIELD(warm_options, at, LIST), .item = &text, .max = 4096,
     .help = "X,Z in metres; repeat it for more places. By default the spawn"},
    {FIELD(warm_options, radius, NUMBER), .fallback = NAN, .max = 1e13,
     .help = "Metres around each place; by default the width of four tiles of lod 0"},
    {FIELD(warm_options, lods, TEXT),
     .help = "Such as 0-3 or 0,2,5-8; by default from 0 until one tile is as wide as the circle"},
    {FIELD(warm_options, product, LIST), .item = &text, .max = MAX_WARM_PRODUCTS,
     .help = "With its query, if any; repeat it for more. By default height.png, mesh.glb and "
             "objects.json"},
};

/* Moves *next past a lod. Negative if there is none. */
static long parse_lod(const char **next)
{
    if (!isdigit((unsigned char)**next))
        return -1;
    char *end;
    long lod = strtol(*next, &end, 10);
    *next = end;
    return lod <= MAX_LOD ? lod : -1;
}

static bool parse_lods(const char *next, lod_set *out)
{
    for (;; next++) {
        long first = parse_lod(&next), last = first;
        if (*next == '-') {
            next++;
            last = parse_lod(&next);
        }
        if (first < 0 || last < first)
            return false;
        *out |= (2u << last) - (1u << first);
        if (*next != ',')
            return !*next;
    }
}

static status finish_options(void *value, builder *b)
{
    warm_options *o = value;
    if (o->lods && !parse_lods(o->lods, &o->lod_set))
        return refuse(b->problem, STATUS_INVALID,
                      "--lods is \"%.60s\", but must be like 0-3 or 0,2,5-8, from 0 to %d", o->lods,
                      MAX_LOD);

    if (!(o->places = pool_alloc(b->pool, o->at.count * sizeof *o->places)))
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < o->at.count; i++)
        TRY(place_parse(o->at.items[i], &o->places[i], b->problem));
    return STATUS_OK;
}

const schema warm_schema = {SCHEMA(warm_options, warm_fields), .finish = finish_options};
