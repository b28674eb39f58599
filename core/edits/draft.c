#include "core/edits/draft.h"

#include <string.h>

#include "core/base/hash.h"

#define FOR_EACH_KEY(key, range)                                                            \
    for (block_key key = (range).first; key.channel <= (range).last.channel; key.channel++) \
        for (key.y = (range).first.y; key.y <= (range).last.y; key.y++)                     \
            for (key.z = (range).first.z; key.z <= (range).last.z; key.z++)                 \
                for (key.x = (range).first.x; key.x <= (range).last.x; key.x++)

static size_t bucket_of(block_key k)
{
    return hash_cell(hash_cell((uint64_t)k.y, k.lod, k.target * 8 + k.channel), k.x, k.z) %
           DRAFT_BUCKETS;
}

static draft_block *find(const draft *d, block_key k)
{
    draft_block *b = d->buckets[bucket_of(k)];
    while (b && (b->key.x != k.x || b->key.y != k.y || b->key.z != k.z || b->key.lod != k.lod ||
                 b->key.target != k.target || b->key.channel != k.channel))
        b = b->next_in_bucket;
    return b;
}

static status visit_before(const draft *d, block_range range, block_visitor *visitor, void *context)
{
    return d->before ? d->before->visit(d->before, range, visitor, context) : STATUS_OK;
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

static bool in_columns(block_key k, block_range r)
{
    return k.target == r.first.target && k.lod == r.first.lod && k.channel >= r.first.channel &&
           k.channel <= r.last.channel && k.x >= r.first.x && k.x <= r.last.x && k.y >= r.first.y &&
           k.z >= r.first.z && k.z <= r.last.z;
}

/* A range without a top has too many keys to try. */
static status visit_columns(const draft *d, block_range range, block_visitor *visitor,
                            void *context)
{
    for (const draft_block *b = d->first; b; b = b->next)
        if (in_columns(b->key, range))
            TRY(visitor(context, b->key, b->cells));
    return visit_before(d, range, relay_unchanged, &(relay){d, visitor, context});
}

static status visit_draft(const edit_source *self, block_range range, block_visitor *visitor,
                          void *context)
{
    const draft *d = (const draft *)self;
    if (range.last.y == INT64_MAX)
        return visit_columns(d, range, visitor, context);
    FOR_EACH_KEY (key, range) {
        const draft_block *b = find(d, key);
        TRY(b ? visitor(context, key, b->cells)
              : visit_before(d, (block_range){key, key, range.keys_only}, visitor, context));
    }
    return STATUS_OK;
}

void draft_init(draft *d, const edit_source *before)
{
    *d = (draft){{visit_draft}, before, .end = &d->first};
}

void draft_release(draft *d)
{
    pool_release(&d->pool);
}

static status add_block(draft *d, block_key key, const int32_t *cells, draft_block **out)
{
    if (d->pool.bytes > DRAFT_MAX_BYTES)
        return STATUS_TOO_COSTLY;
    draft_block *b = *out = pool_alloc(&d->pool, sizeof *b + block_bytes(key.target));
    if (!b)
        return STATUS_NO_MEMORY;
    *b = (draft_block){key, .next_in_bucket = d->buckets[bucket_of(key)]};
    memcpy(b->cells, cells, block_bytes(key.target));
    *d->end = d->buckets[bucket_of(key)] = b;
    d->end = &b->next;
    return STATUS_OK;
}

status draft_add_key(draft *d, block_key key)
{
    draft_block *b;
    return find(d, key) ? STATUS_OK : add_block(d, key, &(int32_t){0}, &b);
}

static status copy_cells(void *to, block_key key, const void *cells)
{
    memcpy(to, cells, block_bytes(key.target));
    return STATUS_OK;
}

static status write_block(draft *d, block_key key, box samples, const int32_t *field)
{
    box whole = block_box(key), part = box_common(whole, samples);
    size_t row_bytes = (size_t)part.area.width * sizeof *field;
    draft_block *b = find(d, key);
    int32_t stored[16 * 16 * 16];
    if (!b) {
        memset(stored, 0, block_bytes(key.target));
        TRY(visit_before(d, (block_range){key, key}, copy_cells, stored));
    }
    FOR_EACH_ROW (y, z, part) {
        const int32_t *row = field + box_index(samples, part.area.x, y, z);
        size_t at = box_index(whole, part.area.x, y, z);
        if (memcmp((b ? b->cells : stored) + at, row, row_bytes) == 0)
            continue;
        if (!b)
            TRY(add_block(d, key, stored, &b));
        memcpy(b->cells + at, row, row_bytes);
        b->changed =
            box_around(b->changed, (box){{key.lod, part.area.x, z, part.area.width, 1}, y, 1});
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
            tent(from + box_index(fine, 2 * x, 2 * y, 2 * z), fine, is_volume) / step * step;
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
