#include "core/edits/draft.h"

#include <string.h>

#include "core/base/hash.h"

#define NAME_BUCKETS 4096

#define FOR_EACH_KEY(key, range)                                                            \
    for (block_key key = (range).first; key.channel <= (range).last.channel; key.channel++) \
        for (key.y = (range).first.y; key.y <= (range).last.y; key.y++)                     \
            for (key.z = (range).first.z; key.z <= (range).last.z; key.z++)                 \
                for (key.x = (range).first.x; key.x <= (range).last.x; key.x++)

/* All the blocks over one place share a bucket, so a range with no top or bottom is quick too. */
static size_t bucket_of(block_key k)
{
    return hash_cell((uint64_t)(k.lod * 4 + k.target), k.x, k.z) % DRAFT_BUCKETS;
}

static draft_block **name_bucket(const draft *d, block_key k)
{
    return &d->by_name[(uint64_t)k.y % NAME_BUCKETS]; /* It ends in a hash. */
}

static draft_block *find(const draft *d, block_key k)
{
    if (k.target == TARGET_OBJECTS) {
        draft_block *b = d->by_name ? *name_bucket(d, k) : NULL;
        while (b && !block_key_equals(b->key, k))
            b = b->next_by_name;
        return b;
    }
    draft_block *b = d->buckets[bucket_of(k)];
    while (b && !block_key_equals(b->key, k))
        b = b->next_in_bucket;
    return b;
}

typedef struct {
    const draft *draft;
    block_visitor *visitor;
    void *context;
} relay;

static status relay_unchanged(void *context, block_key key, const void *cells)
{
    const relay *r = context;
    return find(r->draft, key) ? STATUS_OK : r->visitor(r->context, key, cells);
}

/* Infinite for a range that has no top. */
static double key_count(block_range r)
{
    return ((double)r.last.x - (double)r.first.x + 1) * ((double)r.last.y - (double)r.first.y + 1) *
           ((double)r.last.z - (double)r.first.z + 1) * (r.last.channel - r.first.channel + 1);
}

static status visit_one(const draft *d, block_range range, block_visitor *visitor, void *context)
{
    const draft_block *b = find(d, range.first);
    if (b)
        return block_is_empty(b->key.target, b->cells) ? STATUS_OK
                                                       : visitor(context, b->key, b->cells);
    return d->before ? d->before->visit(d->before, range, visitor, context) : STATUS_OK;
}

static status visit_draft(const edit_source *self, block_range range, block_visitor *visitor,
                          void *context)
{
    const draft *d = (const draft *)self;
    if (block_key_equals(range.first, range.last))
        return visit_one(d, range, visitor, context);
    double found = 0;
    FOR_EACH_PLACE (at, range)
        for (const draft_block *b = d->buckets[bucket_of(at)]; b; b = b->next_in_bucket) {
            if (b->key.x != at.x || b->key.z != at.z || !range_holds(range, b->key))
                continue;
            found++;
            if (!block_is_empty(b->key.target, b->cells))
                TRY(visitor(context, b->key, b->cells));
        }
    if (!d->before || found == key_count(range))
        return STATUS_OK;
    return d->before->visit(d->before, range, relay_unchanged, &(relay){d, visitor, context});
}

void draft_init(draft *d, const edit_source *before)
{
    *d = (draft){{visit_draft}, before, .end = &d->first, .max_bytes = DRAFT_MAX_BYTES};
}

void draft_release(draft *d)
{
    pool_release(&d->pool);
}

static status add_block(draft *d, block_key key, const int32_t *cells, draft_block **out)
{
    if (d->pool.bytes > d->max_bytes)
        return STATUS_TOO_COSTLY;
    bool is_object = key.target == TARGET_OBJECTS;
    if (is_object && !d->by_name &&
        !(d->by_name = (draft_block **)pool_alloc(&d->pool, NAME_BUCKETS * sizeof *d->by_name)))
        return STATUS_NO_MEMORY;
    draft_block *b = *out = pool_alloc(&d->pool, sizeof *b + block_bytes(key.target));
    if (!b)
        return STATUS_NO_MEMORY;
    *b = (draft_block){key, .next_in_bucket = d->buckets[bucket_of(key)]};
    memcpy(b->cells, cells, block_bytes(key.target));
    *d->end = d->buckets[bucket_of(key)] = b;
    d->end = &b->next;
    if (is_object) {
        b->next_by_name = *name_bucket(d, key);
        *name_bucket(d, key) = b;
    }
    return STATUS_OK;
}

status draft_open(draft *d, block_key key, draft_block **out)
{
    int32_t stored[MAX_BLOCK_CELLS];
    if ((*out = find(d, key)))
        return STATUS_OK;
    TRY(edits_read_block(d->before, key, stored));
    return add_block(d, key, stored, out);
}

status draft_merge(draft *d, const draft *later)
{
    for (const draft_block *from = later->first; from; from = from->next) {
        draft_block *b = find(d, from->key);
        if (b)
            memcpy(b->cells, from->cells, block_bytes(b->key.target));
        else
            TRY(add_block(d, from->key, from->cells, &b));
        b->changed = box_around(b->changed, from->changed);
    }
    return STATUS_OK;
}

status draft_write_object(draft *d, block_key key, const int32_t cells[OBJECT_CELLS])
{
    int32_t held[OBJECT_CELLS];
    draft_block *b;
    TRY(edits_read_block(&d->source, key, held));
    if (memcmp(held, cells, sizeof held) == 0)
        return STATUS_OK;
    TRY(draft_open(d, key, &b));
    memcpy(b->cells, cells, sizeof held);
    d->writes++;
    return STATUS_OK;
}

static status write_block(draft *d, block_key key, box samples, const int32_t *field)
{
    box whole = block_box(key), part = box_common(whole, samples);
    draft_block *b = find(d, key);
    int32_t stored[MAX_BLOCK_CELLS];
    if (!b)
        TRY(edits_read_block(d->before, key, stored));
    FOR_EACH_ROW (y, z, part) {
        size_t at = box_index(whole, part.area.x, y, z);
        const int32_t *row = field + box_index(samples, part.area.x, y, z),
                      *old = (b ? b->cells : stored) + at;
        int first = 0, end = part.area.width;
        while (first < end && row[first] == old[first])
            first++;
        if (first == end)
            continue;
        while (row[end - 1] == old[end - 1])
            end--;
        if (!b)
            TRY(add_block(d, key, stored, &b));
        memcpy(b->cells + at, row, (size_t)end * sizeof *row);
        b->changed =
            box_around(b->changed, (box){{key.lod, part.area.x + first, z, end - first, 1}, y, 1});
        d->writes++;
    }
    return STATUS_OK;
}

status draft_write(draft *d, edit_target target, int channel, box samples, const int32_t *field)
{
    block_range range = blocks_over(target, channel, 1, samples);
    FOR_EACH_KEY (key, range)
        TRY(write_block(d, key, samples, field));
    return STATUS_OK;
}

/* 1 2 1 along a row, and over the rows beside it; for the volume, over three layers too. */
static int32_t tent(const int32_t *centre, box fine, bool is_volume)
{
    ptrdiff_t row = (ptrdiff_t)rect_stride(fine.area), layer = (ptrdiff_t)rect_size(fine.area);
    int64_t sum = 0;
    for (int y = -is_volume; y <= is_volume; y++)
        for (int z = -1; z <= 1; z++) {
            const int32_t *c = centre + y * layer + z * row;
            sum += ((int64_t)c[-1] + 2 * (int64_t)c[0] + c[1]) * (y ? 1 : 2) * (z ? 1 : 2);
        }
    return (int32_t)(sum / (is_volume ? 64 : 32));
}

static status coarsen_block(draft *d, work *w, const draft_block *b)
{
    bool is_volume = b->key.target == TARGET_VOLUME;
    box coarse = edits_coarser(b->key.target, b->changed);
    rect a = coarse.area;
    box fine = box_grown((box){{b->key.lod, 2 * a.x, 2 * a.z, 2 * a.width - 1, 2 * a.height - 1},
                               2 * coarse.y,
                               2 * coarse.layers - 1},
                         1, is_volume);
    int32_t *from, *to;
    TRY(edits_read(&d->source, w, b->key.target, b->key.channel, 1, fine, &from));
    SCRATCH(w, to, box_size(coarse));

    /* What a lod could not show is dropped, so that a small stroke rewrites only a few of them. */
    int32_t step = b->key.channel == SHAPE_CHANNEL ? 1 << a.lod : PAINT_UNITS / 1024;
    FOR_EACH_CELL (x, y, z, coarse)
        to[box_index(coarse, x, y, z)] =
            from ? tent(from + box_index(fine, 2 * x, 2 * y, 2 * z), fine, is_volume) / step * step
                 : 0;
    return draft_write(d, b->key.target, b->key.channel, coarse, to);
}

/* Coarser blocks join the end of the list, so each lod is whole before it is filtered in turn. */
status draft_coarsen(draft *d, work *w)
{
    for (const draft_block *b = d->first; b && b->key.lod < MAX_LOD; b = b->next) {
        size_t saved = scratch_save(w);
        if (b->key.target != TARGET_OBJECTS)
            TRY(coarsen_block(d, w, b));
        scratch_restore(w, saved);
    }
    return STATUS_OK;
}
