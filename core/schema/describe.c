#include "core/schema/describe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/ascii.h"

#define LONGEST_NAME 64
#define LONGEST_QUOTE 60

static void describe_name(buffer *out, const char *name, size_t index, bool last)
{
    buffer_printf(out, "%s\"%s\"", index == 0 ? "" : last ? " or " : ", ", name);
}

static void describe_items(buffer *out, const field *f)
{
    if (f->type == FIELD_TUPLE)
        buffer_printf(out, "a list of %zu", f->size / f->item->size);
    else if (f->min > 0)
        buffer_printf(out, "a list of %.0f to %.0f", f->min, f->max);
    else
        buffer_printf(out, "a list of up to %.0f", f->max);
    buffer_text(out, ", each ");
    describe_allowed(out, f->item);
}

void describe_allowed(buffer *out, const field *f)
{
    switch (f->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
        buffer_printf(out, "a %snumber from %.15g to %.15g",
                      f->type == FIELD_INTEGER ? "whole " : "", f->min, f->max);
        break;
    case FIELD_BYTES:
        buffer_text(out, "a size such as 0, 500MB or 2GiB");
        break;
    case FIELD_FLAG:
        buffer_text(out, "true or false (1 or 0)");
        break;
    case FIELD_CHOICE:
        for (size_t i = 0; f->choices[i]; i++)
            describe_name(out, f->choices[i], i, !f->choices[i + 1]);
        break;
    case FIELD_NAME:
        buffer_text(out, "1 to 64 of A-Z a-z 0-9 _ -");
        break;
    case FIELD_TEXT:
        buffer_text(out, "a string");
        break;
    case FIELD_COLOR:
        buffer_text(out, "a colour such as \"#5d8240\"");
        break;
    case FIELD_TUPLE:
    case FIELD_LIST:
        describe_items(out, f);
        break;
    case FIELD_TABLE:
        buffer_printf(out, "an object with up to %.0f names as keys, each for ", f->max);
        describe_allowed(out, f->item);
        break;
    case FIELD_VARIANT:
        buffer_printf(out, "an object whose %s is ", f->tag);
        for (size_t i = 0; f->variants[i]; i++)
            describe_name(out, f->variants[i]->name, i, !f->variants[i + 1]);
        break;
    case FIELD_EITHER:
        describe_allowed(out, &f->item[0]);
        buffer_text(out, "; or ");
        describe_allowed(out, &f->item[1]);
        break;
    case FIELD_OBJECT:
    case FIELD_OPTIONAL:
    case FIELD_INCLUDE:
        buffer_text(out, "an object");
        break;
    }
}

bool describe_default(buffer *out, const field *f)
{
    size_t before = out->size;
    bool numeric = f->type == FIELD_NUMBER || f->type == FIELD_INTEGER;

    if (f->required)
        return false;
    if (f->type == FIELD_EITHER)
        return describe_default(out, &f->item[0]);
    if (f->fallback_text && strlen(f->fallback_text) <= LONGEST_QUOTE)
        buffer_text(out, f->fallback_text);
    else if (numeric && f->fallback >= f->min && f->fallback <= f->max)
        buffer_printf(out, "%.15g", f->fallback);
    else if (f->type == FIELD_CHOICE && f->fallback >= 0)
        buffer_text(out, f->choices[(int)f->fallback]);
    return out->size > before;
}

void describe_value(buffer *out, const json_t *value)
{
    if (json_is_object(value)) {
        buffer_text(out, "an object");
    } else if (json_is_array(value)) {
        buffer_printf(out, "a list of %zu", json_array_size(value));
    } else {
        char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        if (text)
            buffer_printf(out, "%.*s%s", LONGEST_QUOTE, text,
                          strlen(text) > LONGEST_QUOTE ? "..." : "");
        free(text);
    }
}

/* Levenshtein's distance, blind to case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t costs[LONGEST_NAME + 1], b_length = strnlen(b, LONGEST_NAME);
    for (size_t j = 0; j <= b_length; j++)
        costs[j] = j;

    for (size_t i = 0; a[i] && i < LONGEST_NAME; i++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replace = diagonal + (ascii_lower(a[i]) != ascii_lower(b[j - 1]));
            diagonal = costs[j];
            costs[j] = MIN(replace, MIN(costs[j], costs[j - 1]) + 1);
        }
    }
    return costs[b_length];
}

void suggestion_add(suggestion *s, const char *name)
{
    size_t distance = edit_distance(s->wrong, name);
    if (distance <= 1 + strlen(name) / 3 && distance < strlen(name) &&
        (!s->nearest || distance < s->distance)) {
        s->nearest = name;
        s->distance = distance;
    }
    if (s->all.size < sizeof(problem)) /* No more would be shown. */
        buffer_printf(&s->all, "%s%s", s->all.size ? ", " : "", name);
}

status suggestion_refuse(suggestion *s, problem *p, status st, const char *place, const char *noun)
{
    const char *all = s->all.size && !s->all.failed ? (char *)s->all.bytes : "none";
    if (s->nearest)
        refuse(p, st, "%.200s is not a known %s; did you mean \"%s\"? Allowed: %s", place, noun,
               s->nearest, all);
    else
        refuse(p, st, "%.200s is not a known %s. Allowed: %s", place, noun, all);
    buffer_release(&s->all);
    return st;
}

void schema_each_field(const schema *s, void (*visit)(const field *f, void *context), void *context)
{
    for (size_t i = 0; i < s->field_count; i++) {
        if (s->fields[i].type == FIELD_INCLUDE)
            schema_each_field(s->fields[i].schema, visit, context);
        else
            visit(&s->fields[i], context);
    }
}

status name_find(const char *const *names, size_t count, const char *name, const char *noun,
                 int *index, problem *p)
{
    for (*index = 0; (size_t)*index < count; ++*index)
        if (strcmp(names[*index], name) == 0)
            return STATUS_OK;
    if (!count)
        return refuse(p, STATUS_INVALID,
                      "\"%s\" must be one of the recipe's \"%ss\", but it has none", name, noun);

    char quoted[NAME_SIZE + 2];
    suggestion guess = {.wrong = name};
    for (size_t k = 0; k < count; k++)
        suggestion_add(&guess, names[k]);
    snprintf(quoted, sizeof quoted, "\"%s\"", name);
    return suggestion_refuse(&guess, p, STATUS_INVALID, quoted, noun);
}
