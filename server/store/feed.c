#include "server/store/feed.h"

#include <jansson.h>
#include <string.h>

status feed_visit_entries(const char *text, change_visitor *visit, void *context)
{
    for (size_t size = strlen(text); size > 0;) {
        json_error_t read;
        json_t *entry = json_loadb(text, size, JSON_DISABLE_EOF_CHECK, &read);
        const char *name = "";
        double min[3], max[3];
        bool is_sound =
            json_unpack(entry, "{s:s, s:{s:[FFF], s:[FFF]}}", "target", &name, "bounds", "min",
                        &min[0], &min[1], &min[2], "max", &max[0], &max[1], &max[2]) == 0;
        edit_target target = 0;
        while (target < TARGET_OBJECTS && strcmp(target_names[target], name) != 0)
            target++;
        if (json_is_true(json_object_get(entry, "objects")))
            target = TARGET_OBJECTS;
        json_decref(entry);
        TRY(is_sound ? visit(context, target, min, max) : STATUS_FAILED);

        size_t used = MIN(size, (size_t)read.position + 1); /* With its comma. */
        text += used, size -= used;
    }
    return STATUS_OK;
}
