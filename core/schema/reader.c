#include "core/schema/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/schema/describe.h"
#include "core/schema/scalar.h"

/* How every LIST is laid out. */
typedef LIST(uint8_t) any_list;

static status read_field(reader *r, const field *f, const json_t *json, uint8_t *owner);

/* These two extend the place that messages name, and return its old length, for `leave`. */
static size_t enter_key(reader *r, const char *key)
{
    size_t length = strlen(r->place);
    const char *label = length ? NULL : json_string_value(json_object_get(r->labels, key));
    snprintf(r->place + length, sizeof r->place - length, "%s%s", length ? "." : "",
             label ? label : key);
    return length;
}

static size_t enter_index(reader *r, size_t index)
{
    size_t length = strlen(r->place);
    snprintf(r->place + length, sizeof r->place - length, "[%zu]", index);
    return length;
}

static void leave(reader *r, size_t length)
{
    r->place[length] = '\0';
}

static void add_to_fingerprint(reader *r, const void *bytes, size_t size)
{
    if (!r->defaulting && !r->no_fingerprint)
        r->fingerprint = digest_bytes(digest_text(r->fingerprint, r->place), bytes, size);
}

static const json_t *member(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static status refuse_value(reader *r, const field *f, const json_t *json)
{
    buffer text = {0};
    buffer_printf(&text, "%s is ", r->place[0] ? r->place : "the document");
    if (json)
        describe_value(&text, json);
    else
        buffer_text(&text, "missing");
    if (f->type == FIELD_VARIANT && json_is_object(json) && !member(json, f->tag))
        buffer_printf(&text, " with no %s", f->tag);
    buffer_text(&text, ", but must be ");
    describe_allowed(&text, f);

    status st = text.failed ? STATUS_NO_MEMORY
                            : refuse(r->builder.problem, STATUS_INVALID, "%s", (char *)text.bytes);
    buffer_release(&text);
    return st;
}

static bool has_key(const schema *s, const char *key)
{
    for (size_t i = 0; i < s->field_count; i++) {
        const field *f = &s->fields[i];
        if (f->type == FIELD_INCLUDE ? has_key(f->schema, key) : strcmp(f->name, key) == 0)
            return true;
    }
    return false;
}

static void suggest_field(const field *f, void *context)
{
    suggestion_add(context, f->name);
}

/* "$schema" at the top of a config file is there for editors, and is no setting. */
static bool is_for_editors(const reader *r, const char *key)
{
    return r->labels && !r->place[0] && strcmp(key, "$schema") == 0;
}

static status check_keys(reader *r, const schema *s, const json_t *json, const char *tag)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)json, key, value) {
        if (has_key(s, key) || (tag && strcmp(key, tag) == 0) || is_for_editors(r, key))
            continue;
        suggestion guess = {.wrong = key};
        schema_each_field(s, suggest_field, &guess);
        enter_key(r, key);
        return suggestion_refuse(&guess, r->builder.problem, STATUS_INVALID, r->place,
                                 r->key_noun ? r->key_noun : "key");
    }
    return STATUS_OK;
}

static status read_members(reader *r, const schema *s, const json_t *json, uint8_t *value)
{
    for (size_t i = 0; i < s->field_count; i++) {
        const field *f = &s->fields[i];
        if (f->type == FIELD_INCLUDE) {
            TRY(read_members(r, f->schema, json, value + f->offset));
            continue;
        }
        /* Naming the place costs more than storing a default, which cannot fail. */
        const json_t *given = member(json, f->name);
        size_t outer = given || f->required ? enter_key(r, f->name) : strlen(r->place);
        TRY(read_field(r, f, given, value));
        if (f->given_at)
            *(bool *)(value + f->given_at) = given != NULL;
        leave(r, outer);
    }
    status st = s->finish ? s->finish(value, &r->builder) : STATUS_OK;
    if (st == STATUS_INVALID)
        problem_locate(r->builder.problem, r->place);
    return st;
}

static status read_object(reader *r, const schema *s, const json_t *json, const char *tag,
                          void *value)
{
    TRY(check_keys(r, s, json, tag));
    return read_members(r, s, json, value);
}

static status read_new_object(reader *r, const schema *s, const json_t *json, const char *tag,
                              void **value)
{
    add_to_fingerprint(r, tag ? s->name : "", tag ? strlen(s->name) : 0);
    *value = pool_alloc(r->builder.pool, s->size);
    return *value ? read_object(r, s, json, tag, *value) : STATUS_NO_MEMORY;
}

static status read_variant(reader *r, const field *f, const json_t *json, variant *out)
{
    const char *name = json_string_value(member(json, f->tag));
    if (!name)
        return refuse_value(r, f, json);

    for (const schema *const *s = f->variants; *s; s++)
        if (strcmp((*s)->name, name) == 0) {
            out->schema = *s;
            return read_new_object(r, *s, json, f->tag, &out->value);
        }

    suggestion guess = {.wrong = name};
    for (const schema *const *s = f->variants; *s; s++)
        suggestion_add(&guess, (*s)->name);
    size_t length = strlen(r->place);
    snprintf(r->place + length, sizeof r->place - length, ": \"%s\"", name);
    return suggestion_refuse(&guess, r->builder.problem, STATUS_INVALID, r->place, f->tag);
}

static status read_items(reader *r, const field *item, const json_t *json, size_t count,
                         uint8_t *items)
{
    for (size_t i = 0; i < count; i++) {
        size_t outer = json ? enter_index(r, i) : strlen(r->place);
        TRY(read_field(r, item, json_array_get(json, i), items + i * item->size));
        leave(r, outer);
    }
    return STATUS_OK;
}

static status read_list(reader *r, const field *f, const json_t *json, any_list *out)
{
    size_t count = json_array_size(json);
    if (json && (!json_is_array(json) || count < (size_t)f->min || count > (size_t)f->max))
        return refuse_value(r, f, json);
    if (count)
        add_to_fingerprint(r, &(uint64_t){count}, count == f->was_tuple_of ? 0 : sizeof(uint64_t));

    *out = (any_list){pool_alloc(r->builder.pool, count * f->item->size), count};
    return out->items ? read_items(r, f->item, json, count, out->items) : STATUS_NO_MEMORY;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Items are read in the order of their names, as tools that handle JSON may reorder its keys. */
static status read_table(reader *r, const field *f, const json_t *json, any_list *out)
{
    size_t size = f->item->size;
    if (json && (!json_is_object(json) || json_object_size(json) > (size_t)f->max))
        return refuse_value(r, f, json);
    if (!json)
        return STATUS_OK;
    if (!(out->items = pool_alloc(r->builder.pool, json_object_size(json) * size)))
        return STATUS_NO_MEMORY;

    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)json, key, value) {
        if (!is_name(key))
            return refuse(r->builder.problem, STATUS_INVALID,
                          "%s has the key \"%.80s\", but each must be 1 to 64 of A-Z a-z 0-9 _ -",
                          r->place, key);
        if (!json_is_null(value))
            snprintf((char *)out->items + size * out->count++, NAME_SIZE, "%s", key);
    }
    qsort(out->items, out->count, size, by_name);

    for (uint8_t *item = out->items; item < out->items + size * out->count; item += size) {
        size_t outer = enter_key(r, (char *)item);
        add_to_fingerprint(r, "", 0);
        TRY(read_field(r, f->item, member(json, (char *)item), item));
        leave(r, outer);
    }
    return STATUS_OK;
}

static status read_either(reader *r, const field *f, const json_t *json, uint8_t *owner)
{
    const field *second = &f->item[1];
    bool is_second = json && second->type == FIELD_CHOICE
                         ? scalar_store(second, json, r->from_text, owner + second->offset)
                         : json_is_string(json);

    status st = read_field(r, &f->item[0], is_second ? NULL : json, owner);
    if (st == STATUS_INVALID && !json_is_array(json))
        return refuse_value(r, f, json);
    return st != STATUS_OK ? st : read_field(r, second, is_second ? json : NULL, owner);
}

static status read_scalar(reader *r, const field *f, const json_t *json, void *slot)
{
    if (!json) {
        scalar_store_default(f, slot);
        return STATUS_OK;
    }
    if (!scalar_store(f, json, r->from_text, slot))
        return refuse_value(r, f, json);

    _Alignas(max_align_t) uint8_t fallback[NAME_SIZE] = {0};
    scalar_store_default(f, fallback);
    if (f->type == FIELD_TEXT && !f->cosmetic)
        add_to_fingerprint(r, json_string_value(json), json_string_length(json));
    else if (!f->cosmetic && memcmp(slot, fallback, f->size) != 0)
        add_to_fingerprint(r, slot, f->size);
    return STATUS_OK;
}

static status read_default_json(reader *r, const field *f, uint8_t *owner)
{
    json_t *fallback = json_loads(f->fallback_text, JSON_DECODE_ANY, NULL);
    r->defaulting++;
    status st = fallback ? read_field(r, f, fallback, owner) : STATUS_NO_MEMORY;
    r->defaulting--;
    json_decref(fallback);
    return st;
}

static status read_field(reader *r, const field *f, const json_t *json, uint8_t *owner)
{
    void *slot = owner + f->offset;
    if (!json && f->required)
        return refuse_value(r, f, NULL);
    if (!json && f->fallback_text && f->type != FIELD_TEXT)
        return read_default_json(r, f, owner);

    switch (f->type) {
    case FIELD_TUPLE:
        if (json && json_array_size(json) != f->size / f->item->size)
            return refuse_value(r, f, json);
        if (json)
            add_to_fingerprint(r, "", 0);
        return read_items(r, f->item, json, f->size / f->item->size, slot);
    case FIELD_LIST:
        return read_list(r, f, json, slot);
    case FIELD_TABLE:
        return read_table(r, f, json, slot);
    case FIELD_OBJECT:
    case FIELD_OPTIONAL:
        if (json && !json_is_object(json))
            return refuse_value(r, f, json);
        if (f->raw) {
            *(const json_t **)slot = json;
            return STATUS_OK;
        }
        if (f->type == FIELD_OBJECT)
            return read_object(r, f->schema, json, NULL, slot);
        return json ? read_new_object(r, f->schema, json, NULL, slot) : STATUS_OK;
    case FIELD_VARIANT:
        return json ? read_variant(r, f, json, slot) : STATUS_OK;
    case FIELD_EITHER:
        return read_either(r, f, json, owner);
    default:
        return read_scalar(r, f, json, slot);
    }
}

status reader_read(reader *r, const schema *s, const json_t *json, void *value)
{
    return read_field(r, &(field){.type = FIELD_OBJECT, .schema = s}, json, value);
}
