#include "core/products/formats/revision_json.h"

#include <stdlib.h>

#include "core/products/formats/changes_json.h"

#define MOST_WASTE 1.5 /* How much larger than two changes the one that stands for both may be. */
#define LOOK_BACK 32

static double volume_of(box b)
{
    return (double)b.area.width * b.area.height * b.layers;
}

static bool are_near(box a, box b)
{
    return llabs(a.area.x - b.area.x) <= MAX(a.area.width, b.area.width) &&
           llabs(a.area.z - b.area.z) <= MAX(a.area.height, b.area.height) &&
           llabs(a.y - b.y) <= MAX(a.layers, b.layers) &&
           volume_of(box_around(a, b)) <= MOST_WASTE * (volume_of(a) + volume_of(b));
}

static bool absorb(change *into, const change *c)
{
    if (into->target != c->target || c->is_everywhere || !are_near(into->samples, c->samples))
        return false;
    into->samples = box_around(into->samples, c->samples);
    into->heights =
        (interval){MIN(into->heights.min, c->heights.min), MAX(into->heights.max, c->heights.max)};
    return true;
}

/* An undo has a change for each block, which are more than a client wants to hear of. */
static void merge_neighbours(buffer *changes)
{
    change *all = (change *)changes->bytes;
    for (size_t count = 0; count != BUFFER_COUNT(changes, change);) {
        size_t kept = 0;
        count = BUFFER_COUNT(changes, change);
        for (size_t k = 0; k < count; k++) {
            size_t into = kept - MIN(kept, LOOK_BACK);
            while (into < kept && !absorb(&all[into], &all[k]))
                into++;
            if (into == kept)
                all[kept++] = all[k];
        }
        changes->size = kept * sizeof(change);
    }
}

static void write_list(buffer *out, const char *name, const buffer *items)
{
    buffer_printf(out, ",\"%s\":[", name);
    buffer_append(out, items->bytes, items->size);
    buffer_text(out, "]");
}

status revision_json_write(const staged_revision *r, buffer *reply, buffer *entries)
{
    const recipe *grid = r->world.recipe;
    batch_result told = {.unchanged = r->result.unchanged};
    buffer_append(&told.changes, r->result.changes.bytes, r->result.changes.size);
    if (r->replays)
        merge_neighbours(&told.changes);
    if (!told.changes.size) /* Clients fetch nothing for this one. */
        buffer_append(&told.changes, &(change){TARGET_OBJECTS}, sizeof(change));

    changes_json_write_entries(entries, grid, r->number, &told.changes);
    if (reply)
        changes_json_write_reply(reply, grid, r->number, &told);
    if (reply && r->undone.size)
        write_list(reply, "undone", &r->undone);
    if (reply && r->replays)
        write_list(reply, "skipped", &r->skipped);

    bool failed = told.changes.failed || r->skipped.failed || (reply && reply->failed);
    buffer_release(&told.changes);
    return failed ? STATUS_NO_MEMORY : buffer_status(entries);
}
