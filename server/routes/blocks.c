/* server/routes/blocks.c: the edited blocks of some places, for a replica that generates the rest.
 *
 * One reply brings the pages that a replica holds up to date and adds those that it wants, all from
 * one snapshot. So a replica is never a mixture of revisions. */
#include <stdlib.h>
#include <string.h>

#include "core/products/formats/blocks_bin.h"
#include "core/schema/reader.h"
#include "server/request/route.h"
#include "server/store/history.h"

/* Past these, starting afresh costs less than catching up. */
#define MAX_CHANGES 20000
#define MAX_CHANGED_PLACES 200000

typedef struct {
    const blocks_request *request;
    double spacing;
    buffer places;
    size_t changes;
} catching_up;

static void add_places(catching_up *c, const page_box *held, box samples)
{
    while (samples.area.lod < held->lod)
        samples = edits_coarser((edit_target)held->target, samples);
    int side = page_side(held->target);
    rect r = rect_blocks(samples.area, PAGE_SAMPLES / side);
    for (int64_t z = MAX(r.z, held->north * side);
         z < MIN(r.z + r.height, (held->south + 1) * side); z++)
        for (int64_t x = MAX(r.x, held->west * side);
             x < MIN(r.x + r.width, (held->east + 1) * side); x++)
            buffer_append(&c->places, &(square){held->target, held->lod, x, z}, sizeof(square));
}

/* Moving the surface also rewrites the volume's edits under it: see core/brushes/anchor.h. */
static bool may_rewrite(edit_target changed, edit_target held)
{
    return held == changed || (changed == TARGET_SURFACE && held == TARGET_VOLUME);
}

static status note_change(void *context, edit_target target, const double min[3],
                          const double max[3])
{
    catching_up *c = context;
    rect samples = rect_between(0, floor_int(min[0] / c->spacing), floor_int(min[2] / c->spacing),
                                floor_int(max[0] / c->spacing), floor_int(max[2] / c->spacing));
    for (size_t k = 0; k < c->request->held.count; k++)
        if (may_rewrite(target, (edit_target)c->request->held.items[k].target))
            add_places(c, &c->request->held.items[k], box_of(samples));
    TRY(buffer_status(&c->places));
    return ++c->changes > MAX_CHANGES || c->places.size > MAX_CHANGED_PLACES * sizeof(square)
               ? STATUS_TOO_COSTLY
               : STATUS_OK;
}

static uint32_t sort_without_repeats(square *squares, size_t count)
{
    uint32_t kept = 0;
    if (count)
        qsort(squares, count, sizeof *squares, square_compare);
    for (size_t k = 0; k < count; k++)
        if (!kept || square_compare(&squares[kept - 1], &squares[k]) != 0)
            squares[kept++] = squares[k];
    return kept;
}

typedef struct {
    blocks_header header;
    buffer *out;
} reply_writer;

static status write_block(void *context, block_key key, const void *cells)
{
    reply_writer *writer = context;
    writer->header.block_count++;
    return blocks_bin_write(writer->out, key, cells);
}

static status write_reply(const snapshot *snap, blocks_request *asked, catching_up *c,
                          bool forgets_all, buffer *out)
{
    square *pages = asked->wanted.items, *places = (square *)c->places.bytes;
    reply_writer w = {{BLOCKS_MAGIC, BLOCKS_VERSION, asked->tag, snap->world.head.revision,
                       .forgets_all = forgets_all},
                      out};
    w.header.page_count = sort_without_repeats(pages, asked->wanted.count);
    w.header.place_count =
        sort_without_repeats(places, forgets_all ? 0 : c->places.size / sizeof *places);
    cursor_print(snap->world.head, w.header.cursor);
    buffer_extend(out, sizeof w.header);
    buffer_append(out, pages, w.header.page_count * sizeof *pages);
    buffer_append(out, places, w.header.place_count * sizeof *places);

    const edit_source *blocks = snapshot_edits(snap);
    for (const square *p = pages; blocks && p < pages + w.header.page_count; p++)
        TRY(blocks->visit(blocks, blocks_of_square(*p, page_side(p->target)), write_block, &w));
    for (size_t k = 0; blocks && places && k < w.header.place_count; k++)
        TRY(blocks->visit(blocks, blocks_of_square(places[k], 1), write_block, &w));
    TRY(buffer_status(out));
    memcpy(out->bytes, &w.header, sizeof w.header);
    return STATUS_OK;
}

static status plan_blocks(exchange *x)
{
    reply_type(x, RAW_TYPE, true);
    return exchange_query(x, NULL, x->plan);
}

static status produce_blocks(exchange *x, work *w, buffer *out)
{
    const snapshot *snap = &x->world.saved;
    blocks_request asked = {0};
    batch_stamp since;
    (void)w;
    TRY(exchange_parse_body(x));
    TRY(reader_read(&(reader){{&x->pool, .problem = &x->problem}, .no_fingerprint = true},
                    &blocks_request_schema, x->body_json, &asked));
    TRY(cursor_parse(asked.cursor, &since, &x->problem));
    TRY(history_check(snap, since, &x->problem));

    if (since.revision < snap->world.edition.recipe_revision)
        return refuse(&x->problem, STATUS_GONE,
                      "the world has another recipe since that cursor; load the world anew");

    catching_up c = {&asked, x->world.view.recipe->spacing};
    status st = !asked.held.count ? STATUS_OK
                : since.revision < snap->world.edition.base.revision
                    ? STATUS_TOO_COSTLY
                    : history_visit_changes(snap, since, note_change, &c);
    if (st == STATUS_OK || st == STATUS_TOO_COSTLY)
        st = write_reply(snap, &asked, &c, st == STATUS_TOO_COSTLY, out);
    buffer_release(&c.places);
    return st;
}

const route blocks_route = {{"POST", "/v1/worlds/{world}/blocks",
                             "The edited blocks of some places, for the library's replicas",
                             .body = &blocks_request_schema, .media_type = RAW_TYPE},
                            plan_blocks,
                            produce_blocks,
                            .lane = LANE_CHANGES,
                            .access = ACCESS_SEED};
