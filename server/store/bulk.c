#include "server/store/bulk.h"

#include "server/store/rows.h"

/* Of lod 0. Where strokes lie far apart, the coarser lods take several times as much. */
#define MOST_BYTES ((size_t)12 << 20)

void bulk_init(draft *gathered, database *db)
{
    draft_init(gathered, &db->blocks);
    gathered->max_bytes = SIZE_MAX;
}

status bulk_add(draft *gathered, const draft *batch, database *db, work *w)
{
    TRY(draft_merge(gathered, batch));
    return gathered->pool.bytes > MOST_BYTES ? bulk_write(gathered, db, w) : db->failure;
}

status bulk_write(draft *gathered, database *db, work *w)
{
    work_reset(w);
    w->budget = INT64_MAX;
    TRY(draft_coarsen(gathered, w));
    TRY(rows_write_blocks(db, gathered));
    draft_release(gathered);
    bulk_init(gathered, db);
    return db->failure;
}
