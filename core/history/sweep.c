/* The sweep goes through the revisions in order, from the earliest batch that the undo affects to
 * the present. A batch that is taken back loses its footprints, and one that comes back is
 * replayed. Where that changes what the batch adds to a sector, the area is "stale", and the later
 * batches that read it are replayed in their turn. All other batches would do just what they did,
 * and are not looked at.
 *
 * A batch is replayed on the blocks as they were before it: the present ones, minus what it and all
 * later batches added. Integer sums do not depend on their order, so each sector is wound back or
 * forth by itself, and only when it is read. */
#include "core/history/sweep.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/history/min_queue.h"

#define BUCKETS 1024
#define PRESENT INT64_MAX

typedef struct {
    footprint footprint;
    bool is_new;
} step;

/* The footprints of one sector, from the revision at which the sweep first came to it. */
typedef struct timeline {
    struct timeline *next_in_bucket, *next;
    sector sector;
    buffer steps; /* In the order of their revisions. */
    size_t taken; /* How many of them are added to the sweep's blocks at present. */
    box stale;
} timeline;

typedef struct {
    edit_source source; /* Comes first. The world just before `position`. */
    staged_revision *staged;
    int64_t position;
    buffer waiting; /* A min_queue of the revisions that are still to be visited. */
    draft blocks;
    size_t footprint_bytes;
    timeline *timelines, *buckets[BUCKETS];
} sweep;

static step *steps_of(const timeline *t)
{
    return (step *)t->steps.bytes;
}

static size_t step_count(const timeline *t)
{
    return BUFFER_COUNT(&t->steps, step);
}

/* Where a revision is, or would go. */
static size_t index_of(const timeline *t, int64_t revision)
{
    size_t low = 0, high = step_count(t);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (steps_of(t)[middle].footprint.revision < revision)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Appends to the timeline that find_timeline has just put at the head of the list. */
static status add_step(void *context, const footprint *f)
{
    sweep *s = context;
    step added = {*f};
    if ((s->footprint_bytes += sizeof added + f->size) > s->blocks.max_bytes)
        return STATUS_TOO_COSTLY;
    if (!(added.footprint.bytes = pool_copy(&s->staged->pool, f->bytes, f->size)))
        return STATUS_NO_MEMORY;
    buffer_append(&s->timelines->steps, &added, sizeof added);
    return buffer_status(&s->timelines->steps);
}

static int by_revision(const void *left, const void *right)
{
    int64_t a = ((const step *)left)->footprint.revision,
            b = ((const step *)right)->footprint.revision;
    return (a > b) - (a < b);
}

static status find_timeline(sweep *s, sector where, timeline **out)
{
    timeline **bucket = &s->buckets[sector_hash(where) % BUCKETS], *t = *bucket;
    while (t && sector_compare(&t->sector, &where) != 0)
        t = t->next_in_bucket;
    if ((*out = t))
        return STATUS_OK;

    if (!(*out = t = pool_alloc(&s->staged->pool, sizeof *t)))
        return STATUS_NO_MEMORY;
    *t = (timeline){*bucket, s->timelines, where};
    s->timelines = *bucket = t;
    const journal *j = s->staged->journal;
    TRY(j->visit_sector(j, where, s->position, add_step, s));
    if ((t->taken = step_count(t)) > 1)
        qsort(t->steps.bytes, t->taken, sizeof(step), by_revision);
    return STATUS_OK;
}

static status wind_to(sweep *s, timeline *t, int64_t revision)
{
    size_t wanted = index_of(t, revision);
    while (t->taken > wanted)
        TRY(footprint_apply(&steps_of(t)[--t->taken].footprint, -1, &s->blocks));
    while (t->taken < wanted)
        TRY(footprint_apply(&steps_of(t)[t->taken++].footprint, 1, &s->blocks));
    return STATUS_OK;
}

static status visit_past(const edit_source *self, block_range range, block_visitor *visitor,
                         void *context)
{
    sweep *s = (sweep *)self;
    assert(range.first.lod == 0);
    FOR_EACH_PLACE (at, range) {
        timeline *t;
        TRY(find_timeline(s, sector_of(at), &t));
        TRY(wind_to(s, t, s->position));
    }
    return s->blocks.source.visit(&s->blocks.source, range, visitor, context);
}

/* Widens the sector's stale area, and queues the later batches that read it. */
static void make_stale(sweep *s, timeline *t, box samples)
{
    box stale = box_around(t->stale, samples);
    if (stale.area.width == t->stale.area.width && stale.area.height == t->stale.area.height)
        return;
    t->stale = stale;
    for (size_t k = index_of(t, s->position + 1); k < step_count(t); k++) {
        const footprint *later = &steps_of(t)[k].footprint;
        rect both = rect_common(footprint_samples(later).area, stale.area);
        if (both.width && both.height)
            min_queue_add(&s->waiting, (uint64_t)later->revision);
    }
}

/* Gives the batch at the sweep's position this footprint in place of the one that it had. */
static status replace(sweep *s, const footprint *now)
{
    timeline *t;
    TRY(find_timeline(s, now->sector, &t));
    size_t at = index_of(t, s->position), count = step_count(t);
    if (at == count || steps_of(t)[at].footprint.revision != s->position) {
        if (!buffer_extend(&t->steps, sizeof(step)))
            return STATUS_NO_MEMORY;
        memmove(steps_of(t) + at + 1, steps_of(t) + at, (count - at) * sizeof(step));
        steps_of(t)[at] = (step){{now->sector, s->position}};
        t->taken += at < t->taken;
    }

    footprint old = steps_of(t)[at].footprint;
    if (old.size == now->size && (!old.size || memcmp(old.bytes, now->bytes, old.size) == 0))
        return STATUS_OK;
    steps_of(t)[at] = (step){*now, true};
    if (footprints_change_alike(&old, now))
        return STATUS_OK;
    if (at < t->taken) {
        TRY(footprint_apply(&old, -1, &s->blocks));
        TRY(footprint_apply(now, 1, &s->blocks));
    }
    make_stale(s, t, box_around(footprint_samples(&old), footprint_samples(now)));
    return STATUS_OK;
}

/* The footprints of one batch: those that it had, without their bytes, and those that it gets. */
typedef struct {
    buffer old, now;
    bool was_skipped;
} rerun;

static status note_old(void *context, const footprint *f)
{
    rerun *r = context;
    r->was_skipped = footprint_is_skipped(f);
    buffer_append(&r->old, &(footprint){f->sector, f->revision}, sizeof *f);
    return buffer_status(&r->old);
}

static status replay(sweep *s, const journal_entry *entry, rerun *r)
{
    staged_revision *staged = s->staged;
    json_t *line;
    TRY(journal_parse(entry, &line));

    world past = staged->world;
    batch_result result;
    problem why;
    size_t bytes = staged->pool.bytes;
    past.edits = &s->source;
    batch_result_init(&result, past.edits);
    status st =
        batch_replay(&result, line, s->position, &past, staged->work, &staged->pool, &r->now, &why);
    if (st != STATUS_OK)
        *staged->problem = why;
    else if (why.detail[0] && !r->was_skipped)
        revision_note_skipped(staged, s->position, &why);
    s->footprint_bytes += staged->pool.bytes - bytes;
    batch_result_release(&result);
    json_decref(line);
    return st;
}

static int by_sector(const void *left, const void *right)
{
    return sector_compare(&((const footprint *)left)->sector, &((const footprint *)right)->sector);
}

static status run_again(sweep *s, rerun *r)
{
    const journal *j = s->staged->journal;
    journal_entry entry;
    TRY(j->visit_batch(j, s->position, note_old, r));
    TRY(j->read(j, s->position, &entry));
    if (revision_keeps(s->staged, s->position, &entry))
        TRY(replay(s, &entry, r));

    size_t count = BUFFER_COUNT(&r->now, footprint);
    FOR_EACH_ITEM (const footprint, now, &r->now)
        TRY(replace(s, now));
    FOR_EACH_ITEM (const footprint, old, &r->old)
        if (!count || !bsearch(old, r->now.bytes, count, sizeof *old, by_sector))
            TRY(replace(s, old));
    return buffer_status(&s->waiting);
}

static status run_to_present(sweep *s, rerun *r)
{
    while (s->waiting.size) {
        int64_t next = (int64_t)min_queue_take(&s->waiting);
        if (next == s->position)
            continue;
        s->position = next;
        r->old.size = r->now.size = r->was_skipped = 0;
        TRY(run_again(s, r));
    }
    for (timeline *t = s->timelines; t; t = t->next) {
        TRY(wind_to(s, t, PRESENT));
        FOR_EACH_ITEM (const step, each, &t->steps)
            if (each->is_new)
                buffer_append(&s->staged->footprints, &each->footprint, sizeof(footprint));
    }
    return buffer_status(&s->staged->footprints);
}

/* Copies the blocks that differ from the present ones into the result, with a change for each. */
static status keep_differences(sweep *s)
{
    batch_result *out = &s->staged->result;
    for (const draft_block *b = s->blocks.first; b; b = b->next)
        TRY(b->key.target == TARGET_OBJECTS
                ? draft_write_object(&out->draft, b->key, b->cells)
                : draft_write(&out->draft, (edit_target)b->key.target, b->key.channel,
                              block_box(b->key), b->cells));

    const recipe *r = s->staged->world.recipe;
    for (const draft_block *b = out->draft.first; b; b = b->next) {
        change c = {(edit_target)b->key.target, b->changed, r->range};
        if (c.target == TARGET_VOLUME)
            c.heights = (interval){(float)((double)c.samples.y * r->spacing),
                                   (float)((double)(c.samples.y + c.samples.layers) * r->spacing)};
        if ((c.adds_objects = c.target == TARGET_OBJECTS)) {
            timeline *t;
            TRY(find_timeline(s, sector_of(b->key), &t));
            c.samples = t->stale;
            t->stale.layers = 0; /* One change stands for all the objects of a sector. */
        }
        if (c.samples.layers)
            buffer_append(&out->changes, &c, sizeof c);
    }
    return buffer_status(&out->changes);
}

status sweep_run(staged_revision *r, const buffer *flipped)
{
    sweep s = {{visit_past}, r};
    rerun batch = {0};
    draft_init(&s.blocks, r->world.edits);
    s.blocks.max_bytes = r->result.draft.max_bytes;
    FOR_EACH_ITEM (const int64_t, revision, flipped)
        min_queue_add(&s.waiting, (uint64_t)*revision);

    status st = buffer_status(&s.waiting);
    if (st == STATUS_OK)
        st = run_to_present(&s, &batch);
    if (st == STATUS_OK)
        st = keep_differences(&s);

    for (timeline *t = s.timelines; t; t = t->next)
        buffer_release(&t->steps);
    buffer_release(&batch.old);
    buffer_release(&batch.now);
    buffer_release(&s.waiting);
    draft_release(&s.blocks);
    return st;
}
