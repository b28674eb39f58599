/* server/commands/bake/objects.h: every object of a bake, as text of the caller's choosing. */
#pragma once
#include "core/objects/object.h"
#include "server/commands/bake/bake.h"

typedef struct {
    void (*print)(buffer *out, const bake *b, const object *o, const char *id); /* On any thread. */
    status (*take)(void *context, const buffer *text);                          /* In order. */
    void *context;
} object_printer;

size_t objects_count_steps(const bake *b);

/* They are those of lod 0, standing on the ground of the bake's lod. Sets b->object_count. */
status objects_print(bake *b, object_printer printer);
