#include "tests/unit/random_json.h"

#include <string.h>

#include "core/schema/describe.h"
#include "tests/unit/pngs.h"

#define LONGEST_LIST 4

static bool extreme;

static double random_share(void)
{
    return (double)random_between(0, 1000000) / 1e6;
}

/* Mostly near the default, where users are, but also at the bounds and anywhere between them. */
static double random_number(const field *f)
{
    double usual = f->fallback > 0 ? f->fallback : 30 * (2 * random_share() - 1);
    switch (random_between(0, extreme ? 3 : 9)) {
    case 0:
        return f->min;
    case 1:
        return f->max;
    case 2:
        return f->min + random_share() * (f->max - f->min);
    default:
        return fmax(f->min, fmin(f->max, usual * exp2(8 * random_share() - 4)));
    }
}

static unsigned random_pixel(int i, int j, int channel_index)
{
    (void)i, (void)j, (void)channel_index;
    return (unsigned)random_between(0, 65535);
}

static json_t *random_image(void)
{
    int width = (int)random_between(1, 20), height = (int)random_between(1, 20);
    return json_string(
        png_data_uri((png_plan){width, height, PNG_COLOR_TYPE_RGBA, 16, random_pixel}));
}

static json_t *random_list(const field *item, int64_t count)
{
    json_t *list = json_array();
    while (count--)
        json_array_append_new(list, random_json(item));
    return list;
}

/* From so few that those which name a map or a biome often name one that exists. */
static const char *random_map_name(void)
{
    return random_between(0, 3) ? "first" : "second";
}

static json_t *random_table(const field *item)
{
    json_t *table = json_object();
    for (int64_t count = random_between(0, 2); count > 0; count--)
        json_object_set_new(table, random_map_name(), random_json(item));
    return table;
}

static void add_member(const field *f, void *object)
{
    if (strcmp(f->name, "biome") == 0 && !f->required && random_between(0, 3))
        return;
    if (f->required || random_between(0, extreme ? 3 : 1))
        json_object_set_new(object, f->name, random_json(f));
}

static json_t *random_object(const schema *s)
{
    json_t *object = json_object();
    schema_each_field(s, add_member, object);
    return object;
}

const schema *random_schema(const schema *const *variants)
{
    int64_t count = 0;
    while (variants[count])
        count++;
    return variants[random_between(0, count - 1)];
}

static json_t *random_variant(const field *f)
{
    const schema *s = random_schema(f->variants);
    json_t *object = random_object(s);
    json_object_set_new(object, f->tag, json_string(s->name));
    return object;
}

static json_t *random_choice(const field *f)
{
    int64_t count = 0;
    while (f->choices[count])
        count++;
    return json_string(f->choices[random_between(0, count - 1)]);
}

json_t *random_json(const field *f)
{
    switch (f->type) {
    case FIELD_NUMBER:
        return json_real(random_number(f));
    case FIELD_INTEGER:
    case FIELD_BYTES:
        return json_integer((json_int_t)random_number(f));
    case FIELD_FLAG:
        return json_boolean(random_between(0, 1));
    case FIELD_CHOICE:
        return random_choice(f);
    case FIELD_NAME:
    case FIELD_TEXT:
        if (!f->name || strcmp(f->name, "map") == 0 ||
            (strcmp(f->name, "name") == 0 && random_between(0, 1)))
            return json_string(random_map_name());
        return strcmp(f->name, "image") == 0 ? random_image()
                                             : json_sprintf("name-%d", (int)random_between(0, 999));
    case FIELD_COLOR:
        return json_sprintf("#%06x", (unsigned)random_between(0, 0xffffff));
    case FIELD_TUPLE:
        return random_list(f->item, (int64_t)(f->size / f->item->size));
    case FIELD_LIST:
        return random_list(
            f->item, random_between((int64_t)f->min, (int64_t)fmin(f->max, f->min + LONGEST_LIST)));
    case FIELD_TABLE:
        return random_table(f->item);
    case FIELD_VARIANT:
        return random_variant(f);
    case FIELD_EITHER:
        return random_json(&f->item[random_between(0, 1)]);
    default:
        return random_object(f->schema);
    }
}

json_t *random_extreme_json(const field *f)
{
    extreme = true;
    json_t *json = random_json(f);
    extreme = false;
    return json;
}
