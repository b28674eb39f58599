#include "core/schema/json_schema.h"

#include "core/schema/describe.h"

#define NAME_PATTERN "^[A-Za-z0-9_-]{1,64}$"

/* Whole numbers are written without a fraction, as an integer's bounds should be. */
static json_t *number(double value)
{
    bool whole = value == floor(value) && fabs(value) < 0x1p63;
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *between(const char *type, double min, double max)
{
    return json_pack("{s:s, s:o*, s:o*}", "type", type, "minimum", number(min), "maximum",
                     number(max));
}

static json_t *array_of(const field *item, size_t min, size_t max)
{
    return json_pack("{s:s, s:o, s:I, s:I}", "type", "array", "items", json_schema_of_field(item),
                     "minItems", (json_int_t)min, "maxItems", (json_int_t)max);
}

static json_t *one_of_names(const char *const *names)
{
    json_t *list = json_array();
    for (; *names; names++)
        json_array_append_new(list, json_string(*names));
    return json_pack("{s:s, s:o}", "type", "string", "enum", list);
}

static void add_key(json_t *object, const char *key, json_t *allowed, bool required)
{
    json_object_set_new(json_object_get(object, "properties"), key, allowed);
    if (required)
        json_array_append_new(json_object_get(object, "required"), json_string(key));
}

static void add_field(const field *f, void *object)
{
    add_key(object, f->name, json_schema_of_field(f), f->required);
}

/* With a tag, it is the variant that this key picks. */
static json_t *object_of(const schema *s, const char *tag)
{
    json_t *object =
        json_pack("{s:s*, s:s*, s:s, s:{}, s:[], s:b}", "title", s->name, "description", s->help,
                  "type", "object", "properties", "required", "additionalProperties", false);
    if (tag)
        add_key(object, tag, json_pack("{s:s}", "const", s->name), true);
    schema_each_field(s, add_field, object);
    return object;
}

static json_t *one_of_variants(const field *f)
{
    json_t *list = json_array();
    for (const schema *const *s = f->variants; *s; s++)
        json_array_append_new(list, object_of(*s, f->tag));
    return json_pack("{s:o}", "oneOf", list);
}

static json_t *allowed_by(const field *f)
{
    switch (f->type) {
    case FIELD_NUMBER:
        return between("number", f->min, f->max);
    case FIELD_INTEGER:
        return between("integer", f->min, f->max);
    case FIELD_BYTES:
        return json_pack("{s:[ss], s:i}", "type", "string", "integer", "minimum", 0);
    case FIELD_FLAG:
        return json_pack("{s:s}", "type", "boolean");
    case FIELD_CHOICE:
        return one_of_names(f->choices);
    case FIELD_NAME:
        return json_pack("{s:[ss], s:s}", "type", "string", "integer", "pattern", NAME_PATTERN);
    case FIELD_TEXT:
        return json_pack("{s:s}", "type", "string");
    case FIELD_COLOR:
        return json_pack("{s:s, s:s}", "type", "string", "pattern", "^#[0-9A-Fa-f]{6}$");
    case FIELD_TUPLE:
        return array_of(f->item, f->size / f->item->size, f->size / f->item->size);
    case FIELD_LIST:
        return array_of(f->item, (size_t)f->min, (size_t)f->max);
    case FIELD_TABLE:
        return json_pack("{s:s, s:{s:s}, s:o, s:i}", "type", "object", "propertyNames", "pattern",
                         NAME_PATTERN, "additionalProperties", json_schema_of_field(f->item),
                         "maxProperties", (int)f->max);
    case FIELD_VARIANT:
        return one_of_variants(f);
    case FIELD_EITHER:
        return json_pack("{s:[oo]}", "anyOf", json_schema_of_field(&f->item[0]),
                         json_schema_of_field(&f->item[1]));
    case FIELD_OBJECT:
    case FIELD_OPTIONAL:
    case FIELD_INCLUDE:
        break;
    }
    return json_schema_of(f->schema);
}

/* NULL if it has none. An item's own is left out, as no item can be absent. */
static json_t *default_of(const field *f)
{
    if (!f->name || f->required)
        return NULL;
    if (f->type == FIELD_FLAG)
        return json_boolean(f->fallback != 0);

    buffer text = {0};
    json_t *value = NULL;
    if (describe_default(&text, f))
        value = f->type == FIELD_TEXT || f->type == FIELD_CHOICE
                    ? json_string((char *)text.bytes)
                    : json_loads((char *)text.bytes, JSON_DECODE_ANY, NULL);
    buffer_release(&text);
    return value;
}

json_t *json_schema_of(const schema *s)
{
    return object_of(s, NULL);
}

json_t *json_schema_of_field(const field *f)
{
    json_t *allowed = allowed_by(f);
    json_object_update_new(
        allowed, json_pack("{s:s*, s:o*}", "description", f->help, "default", default_of(f)));
    return allowed;
}
