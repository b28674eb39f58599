#include "server/store/rebuilding.h"

#include <time.h>

#include "config/clock.h"
#include "config/random.h"
#include "server/store/bulk.h"
#include "server/store/rows.h"
#include "server/store/stored_journal.h"

#define TURN_NS ((int64_t)100e6) /* For which it keeps the writer. */
#define PAUSE_NS 500000          /* In which another thread can take it. */
#define TURN_BYTES ((size_t)4 << 20)

/* Short to store, and never that of a world. */
#define LEAST_EDITION_ID ((int64_t)1 << 46)

typedef struct {
    const world_lock *lock;
    const saved_world *old;
    staged_revision *next;
    int64_t edition_id;

    /* How far the committed turns have come, and the present one. */
    struct {
        int64_t revision;
        size_t skipped_bytes;
    } done, reached;
} rebuild;

static status note_skipped(void *is_skipped, const footprint *f)
{
    *(bool *)is_skipped = footprint_is_skipped(f);
    return STATUS_OK;
}

static status replay_batch(rebuild *r, const journal *old, const json_t *line, database *db,
                           draft *gathered)
{
    int64_t revision = r->reached.revision;
    world wd = r->next->world;
    wd.edits = &gathered->source;
    batch_result result;
    buffer footprints = {0};
    pool memory = {0};
    problem why;
    batch_result_init(&result, wd.edits);

    status st =
        batch_replay(&result, line, revision, &wd, r->next->work, &memory, &footprints, &why);
    if (st != STATUS_OK) {
        refuse(r->next->problem, st, "revision %lld: %.600s", (long long)revision,
               problem_text(&why, st));
    } else {
        rows_write_footprints(db, &footprints);
        st = bulk_add(gathered, &result.draft, db, r->next->work);
    }

    /* An undo tells only of what it causes, but a new recipe of all that does not apply. */
    bool is_known = false;
    if (st == STATUS_OK && why.detail[0] && r->next->undone.size)
        st = old->visit_batch(old, revision, note_skipped, &is_known);
    if (st == STATUS_OK && why.detail[0] && !is_known)
        revision_note_skipped(r->next, revision, &why);

    batch_result_release(&result);
    buffer_release(&footprints);
    pool_release(&memory);
    return st;
}

static status replay_some(rebuild *r, database *db, draft *gathered)
{
    stored_journal old = stored_journal_of(db, r->old);
    int64_t end_ns = monotonic_ns() + TURN_NS;
    while (r->reached.revision < r->old->head.revision && monotonic_ns() < end_ns) {
        journal_entry entry;
        json_t *line;
        TRY(old.journal.read(&old.journal, ++r->reached.revision, &entry));
        if (!revision_keeps(r->next, r->reached.revision, &entry))
            continue;
        TRY(journal_parse(&entry, &line));
        status st = json_object_get(line, "edits")
                        ? replay_batch(r, &old.journal, line, db, gathered)
                        : STATUS_OK;
        json_decref(line);
        TRY(st);
    }
    return bulk_write(gathered, db, r->next->work);
}

static status take_turn(void *context, database *db, problem *p)
{
    rebuild *r = context;
    draft gathered;
    (void)p;
    r->reached = r->done;
    r->next->skipped.size = r->done.skipped_bytes;
    db->edition_id = r->edition_id;
    database_do(db, "INSERT INTO garbage VALUES (?, ?) ON CONFLICT DO NOTHING", "ll", r->edition_id,
                r->lock->key);

    bulk_init(&gathered, db);
    status st = replay_some(r, db, &gathered);
    draft_release(&gathered);
    r->reached.skipped_bytes = r->next->skipped.size;
    return st;
}

status rebuild_run(const world_lock *lock, const saved_world *w, staged_revision *next,
                   int64_t *edition_id)
{
    *edition_id = LEAST_EDITION_ID | (random_id() & (LEAST_EDITION_ID - 1));
    rebuild r = {lock, w, next, *edition_id};
    while (r.done.revision < w->head.revision) {
        TRY(world_lock_write(lock, &(transaction){take_turn, .context = &r, TURN_BYTES},
                             next->problem));
        r.done = r.reached;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    }
    return STATUS_OK;
}

void rebuild_adopt(database *db, const saved_world *now, int64_t old_edition_id)
{
    rows_write_edition(db, now);
    database_do(db, "DELETE FROM garbage WHERE id = ?", "l", now->edition.id);
    database_do(db, "INSERT INTO garbage VALUES (?, NULL)", "l", old_edition_id);
}

static status abandon(void *edition_id, database *db, problem *p)
{
    (void)p;
    database_do(db, "UPDATE garbage SET builder = NULL WHERE id = ?", "l", *(int64_t *)edition_id);
    return STATUS_OK;
}

void rebuild_end(const world_lock *lock, int64_t edition_id)
{
    world_lock_write(lock, &(transaction){abandon, .context = &edition_id, .frees_space = true},
                     &(problem){0});
}
