#include "server/commands/bake/strokes.h"

#include <string.h>

#include "core/brushes/batch.h"
#include "core/schema/document.h"
#include "server/store/history.h"

typedef struct {
    pool *memory;
    buffer *out;
    problem *problem;
} listing;

static status add_batch(void *context, const char *body)
{
    const listing *l = context;
    json_t *json = NULL;
    edit_batch batch = {0};
    status st = document_parse((const uint8_t *)body, strlen(body), &json, l->problem);
    if (st == STATUS_OK && json_object_get(json, "edits"))
        st = batch_read(&batch, json, l->memory, l->problem);
    for (size_t k = 0; st == STATUS_OK && k < batch.edits.count; k++) {
        const variant *stroke = &batch.edits.items[k];
        if (strcmp(stroke->schema->name, "pad") == 0 || strcmp(stroke->schema->name, "path") == 0)
            buffer_append(l->out, stroke->value, sizeof(feature));
    }
    json_decref(json);
    return st == STATUS_OK ? buffer_status(l->out) : st;
}

status strokes_list_features(const snapshot *snap, pool *memory, buffer *out, problem *p)
{
    return history_visit_batches_with(snap, "\"pad\"", "\"path\"", add_batch,
                                      &(listing){memory, out, p});
}
