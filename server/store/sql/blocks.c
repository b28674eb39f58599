/* SQLite is asked for one row of blocks at a time, so that its index leads straight to them however
 * many there are. A server gets all the rows in one query, and does the same itself. */
#include "server/store/sql/blocks.h"

#include "core/edits/packing.h"

#define PLACES_PER_TRIP 1024 /* More than the largest tile has. A reply is held in memory. */

/* What is fetched from a server is kept until the next write, or the transaction's end. */
#define MOST_RANGES 256
#define MOST_FETCHED_BYTES ((size_t)8 << 20)
#define NEIGHBOURHOOD 2 /* Blocks each way. A power of two. */

#define ONE_ROW "z = ?4"
#define ROWS "z = ANY (ARRAY (SELECT generate_series(?4, ?11)))"

#define IN_RANGE(z_test, x_test)                                                            \
    " FROM blocks WHERE world = ?1 AND target = ?2 AND lod = ?3 AND " z_test " AND " x_test \
    " AND y BETWEEN ?7 AND ?8 AND channel BETWEEN ?9 AND ?10"
#define SELECT(rest)                                                          \
    {                                                                         \
        "SELECT z, x, y, channel, cells" rest, "SELECT z, x, y, channel" rest \
    }

/* The index narrows y only at one x, and thousands of objects may share a place. */
#define SELECT_EITHER(z_test, order)                           \
    {                                                          \
        SELECT(IN_RANGE(z_test, "x BETWEEN ?5 AND ?6") order), \
            SELECT(IN_RANGE(z_test, "x = ?5") order)           \
    }

typedef status packed_visitor(void *context, block_key key, sql_value packed);

static status visit_rows(database *db, block_range range, packed_visitor *visit, void *context)
{
    static const char *const queries[2][2][2] = {SELECT_EITHER(ONE_ROW, ""),
                                                 SELECT_EITHER(ROWS, " ORDER BY z, x, y, channel")};
    block_key first = range.first, last = range.last, key = first;
    bool is_remote = db->driver->is_remote;
    const char *sql = queries[is_remote][first.x == last.x][range.keys_only];
    int64_t rows = is_remote ? MAX(1, PLACES_PER_TRIP / (last.x - first.x + 1)) : 1;

    for (int64_t z = first.z; z <= last.z; z += rows)
        for (sql_row *row =
                 database_row(db, sql, is_remote ? "liillllliil" : "liilllllii", db->edition_id,
                              key.target, key.lod, z, first.x, last.x, first.y, last.y,
                              first.channel, last.channel, MIN(z + rows - 1, last.z));
             row; row = database_next(db, row)) {
            key.z = column_integer(row, 0), key.x = column_integer(row, 1);
            key.y = column_integer(row, 2), key.channel = (int)column_integer(row, 3);
            TRY(visit(context, key,
                      range.keys_only ? (sql_value){0} : column_value(row, 4, SQL_BYTES)));
        }
    return db->failure;
}

typedef struct {
    database *db;
    bool keys_only;
    block_visitor *visitor;
    void *context;
} unpacking;

static status unpack(void *context, block_key key, sql_value packed)
{
    const unpacking *u = context;
    int32_t cells[MAX_BLOCK_CELLS];
    if (!u->keys_only && !block_unpack(packed.bytes, packed.size, key.target, cells))
        return database_damaged(u->db, "a block has the wrong size");
    return u->visitor(u->context, key, cells);
}

/* Its bytes follow it, padded to a multiple of its own size. */
typedef struct {
    block_key key;
    size_t size;
} fetched_block;

static status keep(void *fetched, block_key key, sql_value packed)
{
    buffer_append(fetched, &(fetched_block){key, packed.size}, sizeof(fetched_block));
    buffer_append(fetched, packed.bytes, packed.size);
    buffer_extend(fetched, round_up(packed.size, sizeof(fetched_block)) - packed.size);
    return buffer_status(fetched);
}

/* Its blocks are those from `start` up to `end` in the fetched bytes. */
typedef struct {
    block_range range;
    size_t start, end;
} fetched_range;

/* Widens a range by what will likely be asked for next, to save round trips: a tile reads its paint
 * after its shape, and a batch's next stroke often lies beside the last. */
static block_range worth_fetching(const database *db, block_range r)
{
    bool is_being_edited = db->blocks.state == 0;
    if (r.first.target == TARGET_SURFACE && !r.keys_only)
        r.first.channel = SHAPE_CHANNEL, r.last.channel = PAINT_CHANNELS;
    if (is_being_edited && r.first.lod == 0 && r.first.target != TARGET_OBJECTS) {
        r.first.x &= -NEIGHBOURHOOD, r.last.x |= NEIGHBOURHOOD - 1;
        r.first.z &= -NEIGHBOURHOOD, r.last.z |= NEIGHBOURHOOD - 1;
    }
    return r;
}

static status fetch(database *db, block_range range, fetched_range *out)
{
    FOR_EACH_ITEM (const fetched_range, known, &db->fetched_ranges)
        if (range_holds(known->range, range.first) && range_holds(known->range, range.last) &&
            (range.keys_only || !known->range.keys_only)) {
            *out = *known;
            return STATUS_OK;
        }
    if (BUFFER_COUNT(&db->fetched_ranges, fetched_range) == MOST_RANGES ||
        db->fetched.size > MOST_FETCHED_BYTES)
        db->fetched_ranges.size = db->fetched.size = 0;

    *out = (fetched_range){worth_fetching(db, range), db->fetched.size};
    TRY(visit_rows(db, out->range, keep, &db->fetched));
    out->end = db->fetched.size;
    buffer_append(&db->fetched_ranges, out, sizeof *out);
    return STATUS_OK;
}

static status visit_fetched(database *db, block_range range, unpacking *u)
{
    fetched_range all;
    TRY(fetch(db, range, &all));
    for (size_t at = all.start; at < all.end;) {
        const fetched_block *block = (const fetched_block *)(db->fetched.bytes + at);
        if (range_holds(range, block->key))
            TRY(unpack(u, block->key, (sql_value){.bytes = block + 1, block->size}));
        at += sizeof *block + round_up(block->size, sizeof *block);
    }
    return STATUS_OK;
}

status blocks_visit(const edit_source *self, block_range range, block_visitor *visitor,
                    void *context)
{
    database *db = (database *)self;
    unpacking u = {db, range.keys_only, visitor, context};
    double places =
        (double)(range.last.x - range.first.x + 1) * (double)(range.last.z - range.first.z + 1);
    return db->driver->is_remote && places <= PLACES_PER_TRIP ? visit_fetched(db, range, &u)
                                                              : visit_rows(db, range, unpack, &u);
}
