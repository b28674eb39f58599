/* Each revision has a count of the standing undos that name it, and stands if that is 0. To undo an
 * undo lowers the counts of the revisions that it named, which may be undos in turn. A count
 * depends only on later revisions, so they are resolved from the latest back. */
#include "core/history/undo.h"

#include <inttypes.h>
#include <string.h>

#include "core/history/min_queue.h"
#include "core/schema/reader.h"

#define MAX_REVISION 1e15

typedef struct {
    LIST(int64_t) revisions;
    const char *author;
    int64_t since;
    bool has_since;
} undo_request;

static const field revision_item = {ITEM(int64_t, INTEGER), .min = 1, .max = MAX_REVISION};

static const field undo_fields[] = {
    {FIELD(undo_request, revisions, LIST), .item = &revision_item, .min = 1, .max = 1e8,
     .help = "The batches to take back. To name an undo is to redo"},
    {FIELD(undo_request, author, TEXT),
     .help = "With `since`, whose revisions to take back. With `revisions`, who takes them back"},
    {FIELD(undo_request, since, INTEGER), .max = MAX_REVISION,
     .given_at = offsetof(undo_request, has_since),
     .help = "Takes back all of the author's revisions after this one; 0 for all"},
};

static status finish_request(void *value, builder *b)
{
    const undo_request *u = value;
    if (u->revisions.count ? u->has_since : !u->has_since || !u->author)
        return refuse(b->problem, STATUS_INVALID,
                      "an undo needs either revisions, or both author and since");
    return author_check(u->author, b->problem);
}

const schema undo_schema = {SCHEMA(undo_request, undo_fields), .finish = finish_request};

/* What happens to a revision: an undo that names it stands again, or stops standing, or this undo
 * names it. The last counts only if it would otherwise stand. */
typedef enum { GAINS_UNDO, LOSES_UNDO, IS_NAMED, EVENT_KINDS } event_kind;

typedef struct {
    staged_revision *staged;
    const char *author;
    buffer events; /* A min_queue, which gives the latest revision first. */
    json_t *named; /* The latest first. */
    buffer *flipped;
} resolution;

static void add_event(resolution *r, int64_t revision, event_kind kind)
{
    min_queue_add(&r->events, (uint64_t)(r->staged->number - revision) * EVENT_KINDS + kind);
}

static int64_t next_revision(const resolution *r)
{
    return r->events.size ? r->staged->number - (int64_t)(min_queue_first(&r->events) / EVENT_KINDS)
                          : 0;
}

static status name_revisions(resolution *r, const int64_t *revisions, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (revisions[k] >= r->staged->number)
            return refuse(r->staged->problem, STATUS_INVALID,
                          "revisions[%zu] is %" PRId64 ", but the world is at revision %" PRId64, k,
                          revisions[k], r->staged->number - 1);
        add_event(r, revisions[k], IS_NAMED);
    }
    return STATUS_OK;
}

static status name_all_since(resolution *r, const undo_request *u)
{
    const journal *j = r->staged->journal;
    buffer found = {0};
    status st = j->list_by(j, u->author, u->since, &found);
    if (st == STATUS_OK)
        st = name_revisions(r, (const int64_t *)found.bytes, BUFFER_COUNT(&found, int64_t));
    buffer_release(&found);
    return st;
}

/* For a revision that stops or starts standing: lists a batch, or passes an undo's news on to the
 * revisions that it names. */
static status flip(resolution *r, int64_t revision, const json_t *line, bool stands)
{
    const json_t *undone = json_object_get(line, "revisions");
    for (size_t k = 0; k < json_array_size(undone); k++) {
        int64_t earlier = json_integer_value(json_array_get(undone, k));
        if (earlier < 1 || earlier >= revision)
            return STATUS_FAILED;
        add_event(r, earlier, stands ? GAINS_UNDO : LOSES_UNDO);
    }
    if (json_object_get(line, "edits"))
        buffer_append(r->flipped, &revision, sizeof revision);
    else if (!undone)
        return refuse(r->staged->problem, STATUS_INVALID,
                      "revision %" PRId64 " changed the recipe; to take that back, give the world "
                      "its old recipe again",
                      revision);
    return buffer_status(r->flipped);
}

static status resolve_revision(resolution *r, int64_t revision)
{
    int events[EVENT_KINDS] = {0};
    while (next_revision(r) == revision)
        events[min_queue_take(&r->events) % EVENT_KINDS]++;

    journal_entry entry;
    TRY(r->staged->journal->read(r->staged->journal, revision, &entry));
    if (events[IS_NAMED] && r->author && !(entry.author && strcmp(entry.author, r->author) == 0))
        return refuse(r->staged->problem, STATUS_FORBIDDEN,
                      "revision %" PRId64 " is not by \"%s\", whose token undoes only its own",
                      revision, r->author);

    undo_count count = {revision, entry.undone + events[GAINS_UNDO] - events[LOSES_UNDO]};
    if (events[IS_NAMED] && count.undone == 0) {
        count.undone = 1;
        if (json_array_append_new(r->named, json_integer(revision)) != 0)
            return STATUS_NO_MEMORY;
    }
    if (count.undone != entry.undone)
        buffer_append(&r->staged->undo_counts, &count, sizeof count);
    if (!count.undone == !entry.undone)
        return STATUS_OK;

    json_t *line;
    TRY(journal_parse(&entry, &line));
    status st = flip(r, revision, line, count.undone == 0);
    json_decref(line);
    return st;
}

static status write_line(resolution *r, const char *author)
{
    buffer *list = &r->staged->undone;
    for (size_t k = 0; k < json_array_size(r->named); k++)
        buffer_printf(list, "%s%" PRId64, k ? "," : "",
                      (int64_t)json_integer_value(json_array_get(r->named, k)));
    TRY(buffer_status(list));

    json_t *line = json_pack("{s:O, s:s*}", "revisions", r->named, "author", author);
    status st = line ? revision_set_line(r->staged, line) : STATUS_NO_MEMORY;
    json_decref(line);
    return st;
}

static status resolve(resolution *r, const undo_request *u)
{
    TRY(u->has_since ? name_all_since(r, u)
                     : name_revisions(r, u->revisions.items, u->revisions.count));
    while (r->events.size)
        TRY(resolve_revision(r, next_revision(r)));
    TRY(buffer_status(&r->events));
    TRY(buffer_status(&r->staged->undo_counts));

    if (json_array_size(r->named) > 0)
        return write_line(r, r->author || u->has_since ? r->author : u->author);
    if (u->has_since)
        return refuse(r->staged->problem, STATUS_CONFLICT,
                      "\"%s\" has made nothing after revision %" PRId64 " that is not undone",
                      u->author, u->since);
    return refuse(r->staged->problem, STATUS_CONFLICT,
                  "all of that is undone already; to redo it, name the revision of its undo");
}

status undo_resolve(staged_revision *r, const json_t *body, const char *author, buffer *flipped)
{
    undo_request asked = {0};
    TRY(reader_read(&(reader){{&r->pool, .problem = r->problem}, .no_fingerprint = true},
                    &undo_schema, body, &asked));
    TRY(revision_check_author(r, author, asked.author));

    resolution state = {r, author, .named = json_array(), flipped};
    status st = state.named ? resolve(&state, &asked) : STATUS_NO_MEMORY;
    json_decref(state.named);
    buffer_release(&state.events);
    r->replays = true;
    return st;
}
