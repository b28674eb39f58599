#include "core/products/formats/objects_json.h"

#include <stdio.h>

#include "core/products/formats/decimal.h"

#define OBJECT_MAX_SIZE (112 + 2 * NAME_SIZE + 10 * DECIMAL_MAX_SIZE)

/* "kind:x:z", and ":attempt" for a counted kind. A kind with a key is "k" and its hash, and that of
 * a placed object is "p" and its name's. */
static char *put_id(char *to, object_id id)
{
    if (id.key)
        *to++ = id.attempt == PLACED ? 'p' : 'k';
    to = put_integer(to, id.key ? (int64_t)id.key : id.kind);
    to = PUT_LITERAL(to, ":");
    to = PUT_LITERAL(put_integer(to, id.x), ":");
    to = put_integer(to, id.z);
    return id.attempt < 0 ? to : put_integer(PUT_LITERAL(to, ":"), id.attempt);
}

void object_id_print(object_id id, char text[OBJECT_ID_SIZE])
{
    char roomy[4 * DECIMAL_MAX_SIZE];
    *put_id(roomy, id) = '\0';
    snprintf(text, OBJECT_ID_SIZE, "%.*s", OBJECT_ID_SIZE - 1, roomy);
}

/* Names are letters, digits, _ and -, so they need no escapes. */
static char *put_object(char *to, const object_kind *kind, const object_list *list, const object *o)
{
    to = put_id(PUT_LITERAL(to, "{\"id\":\""), o->id);
    to = put_text(PUT_LITERAL(to, "\",\"kind\":\""), kind->kind);
    if (kind->variants.count)
        to = put_text(PUT_LITERAL(to, "\",\"variant\":\""), kind->variants.items[o->variant].name);
    to = put_position(PUT_LITERAL(to, "\",\"position\":["), o->x - list->origin_x, o->y,
                      o->z - list->origin_z);
    to = put_thousandths(PUT_LITERAL(to, "],\"yaw\":"), o->yaw);
    to = put_thousandths(PUT_LITERAL(to, ",\"scale\":"), o->scale);
    to = put_thousandths(PUT_LITERAL(to, ",\"radius\":"), o->radius);
    return o->id.attempt == PLACED ? PUT_LITERAL(to, ",\"placed\":true}") : PUT_LITERAL(to, "}");
}

status objects_json_write(buffer *out, const recipe *r, const object_list *list, int only_kind)
{
    buffer_reserve(out, 128 * (list->count + 4));
    buffer_printf(out, "{\"origin\":[%.17g,0,%.17g],\"fraction\":%.9g,\"objects\":[",
                  list->origin_x, list->origin_z, list->fraction);

    bool first = true;
    for (const object *o = list->items; o < list->items + list->count; o++) {
        if (only_kind >= 0 && o->id.kind != only_kind)
            continue;
        char *start = buffer_reserve(out, OBJECT_MAX_SIZE);
        if (!start)
            break;
        *start = ',';
        out->size +=
            (size_t)(put_object(start + !first, &r->objects.items[o->id.kind], list, o) - start);
        first = false;
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
}
