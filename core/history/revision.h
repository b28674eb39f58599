/* core/history/revision.h: a world's next revision. It is first "staged", which works it out in
 * memory and changes nothing, and then the caller stores it. */
#pragma once
#include "core/brushes/batch.h"
#include "core/history/journal.h"

typedef struct {
    int64_t revision;
    int undone;
} undo_count;

/* It points into itself, so it must not be moved. */
typedef struct {
    /* What it is made from. Its number is the one after the journal's last. */
    const journal *journal;
    world world;
    work *work;
    problem *problem;
    int64_t number;

    /* What is to be stored. */
    char *line;
    const char *author;
    batch_result result; /* Its draft is of lod 0, until the caller coarsens it. */
    buffer footprints;   /* Each replaces that of its sector and revision. */
    buffer undo_counts;  /* Those that it changes, the latest first. */

    /* JSON, without brackets: the revisions that it names, and the batches that it skips. */
    buffer undone, skipped;
    bool replays; /* It is an undo or a change of recipe, whose reply has those. */
    pool pool;
} staged_revision;

/* `wd` has the edits that the journal leads to. */
void revision_init(staged_revision *r, const journal *j, const world *wd, work *w, problem *p);
void revision_release(staged_revision *r);

/* Gives it this line, and the line's author. */
status revision_set_line(staged_revision *r, const json_t *line);

/* `author` is that of the request's token, or NULL if the token may act for anyone. `named` is the
 * author that the body gives, or NULL. STATUS_FORBIDDEN if both are given and differ. */
status revision_check_author(staged_revision *r, const char *author, const char *named);

/* Stages a batch. */
status revision_edit(staged_revision *r, const json_t *body, const char *author,
                     const struct stroke_limits *limits);

/* Applies a batch that was accepted once, and appends its footprints, whose bytes are in `memory`.
 * If it no longer applies, the result has no blocks, and `why` says so; otherwise that is empty. */
status batch_replay(batch_result *out, const json_t *line, int64_t revision, const world *wd,
                    work *w, pool *memory, buffer *footprints, problem *why);

void revision_note_skipped(staged_revision *r, int64_t revision, const problem *why);

/* A revision's line as JSON. Drop the reference afterwards. */
status journal_parse(const journal_entry *entry, json_t **out);

/* Whether a batch stands once this revision is stored. */
bool revision_keeps(const staged_revision *r, int64_t revision, const journal_entry *entry);
