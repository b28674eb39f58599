#include "core/library/memory_journal.h"

#include <stdlib.h>
#include <string.h>

#define BUCKETS 4096

typedef struct held_footprint {
    struct held_footprint *next_in_bucket; /* The latest revision comes first. */
    struct held_footprint *next_of_batch;
    footprint footprint;
    uint8_t bytes[];
} held_footprint;

typedef struct {
    journal_entry entry; /* One allocation holds its line and then its author. */
    held_footprint *footprints;
} held_entry;

static held_entry *entry_of(const journal *j, int64_t revision)
{
    return (held_entry *)((const memory_journal *)j)->entries.bytes + (revision - 1);
}

static held_footprint **bucket_of(const journal *j, sector s)
{
    return &((const memory_journal *)j)->buckets[sector_hash(s) % BUCKETS];
}

static status read_entry(const journal *j, int64_t revision, journal_entry *out)
{
    *out = entry_of(j, revision)->entry;
    return STATUS_OK;
}

static status list_by(const journal *j, const char *author, int64_t since, buffer *out)
{
    for (int64_t revision = since + 1; revision <= j->last_revision; revision++) {
        const char *own = entry_of(j, revision)->entry.author;
        if (own && strcmp(own, author) == 0)
            buffer_append(out, &revision, sizeof revision);
    }
    return buffer_status(out);
}

static status visit_batch(const journal *j, int64_t revision, footprint_visitor *visit,
                          void *context)
{
    for (const held_footprint *f = entry_of(j, revision)->footprints; f; f = f->next_of_batch)
        TRY(visit(context, &f->footprint));
    return STATUS_OK;
}

static status visit_sector(const journal *j, sector s, int64_t first_revision,
                           footprint_visitor *visit, void *context)
{
    for (const held_footprint *f = *bucket_of(j, s); f && f->footprint.revision >= first_revision;
         f = f->next_in_bucket)
        if (sector_compare(&f->footprint.sector, &s) == 0)
            TRY(visit(context, &f->footprint));
    return STATUS_OK;
}

void memory_journal_init(memory_journal *j)
{
    *j = (memory_journal){{0, 0, read_entry, list_by, visit_batch, visit_sector}};
}

static void free_footprints(held_footprint *f)
{
    for (held_footprint *next; f; f = next) {
        next = f->next_of_batch;
        free(f);
    }
}

static void drop_prepared(memory_journal *j)
{
    free_footprints(j->prepared);
    free(j->prepared_line);
    j->prepared = NULL;
    j->prepared_line = NULL;
}

void memory_journal_release(memory_journal *j)
{
    drop_prepared(j);
    FOR_EACH_ITEM (held_entry, held, &j->entries) {
        free_footprints(held->footprints);
        free((char *)held->entry.line);
    }
    buffer_release(&j->entries);
    free(j->buckets);
}

status memory_journal_prepare(memory_journal *j, const staged_revision *r)
{
    const char *author = r->author ? r->author : "";
    size_t line_size = strlen(r->line) + 1, author_size = strlen(author) + 1;
    drop_prepared(j);
    j->entries.failed = false;
    if (!j->buckets)
        j->buckets = calloc(BUCKETS, sizeof(held_footprint *));
    if (!j->buckets || !buffer_reserve(&j->entries, sizeof(held_entry)) ||
        !(j->prepared_line = malloc(line_size + author_size)))
        return STATUS_NO_MEMORY;
    memcpy(j->prepared_line, r->line, line_size);
    memcpy(j->prepared_line + line_size, author, author_size);

    FOR_EACH_ITEM (const footprint, f, &r->footprints) {
        held_footprint *held = malloc(sizeof *held + f->size);
        if (!held)
            return STATUS_NO_MEMORY;
        *held = (held_footprint){NULL, j->prepared, {f->sector, f->revision, held->bytes, f->size}};
        if (f->size)
            memcpy(held->bytes, f->bytes, f->size);
        j->prepared = held;
    }
    return STATUS_OK;
}

static bool is_same_slot(const footprint *a, const footprint *b)
{
    return a->revision == b->revision && sector_compare(&a->sector, &b->sector) == 0;
}

static void put_footprint(journal *j, held_footprint *now)
{
    const footprint *f = &now->footprint;
    held_footprint **link = bucket_of(j, f->sector),
                   **batch = &entry_of(j, f->revision)->footprints;
    while (*link && (*link)->footprint.revision >= f->revision &&
           !is_same_slot(&(*link)->footprint, f))
        link = &(*link)->next_in_bucket;

    held_footprint *old = *link && is_same_slot(&(*link)->footprint, f) ? *link : NULL;
    if (old) {
        while (*batch != old)
            batch = &(*batch)->next_of_batch;
        *link = old->next_in_bucket;
        *batch = old->next_of_batch;
        free(old);
    }
    if (!f->size) {
        free(now);
        return;
    }
    now->next_in_bucket = *link;
    now->next_of_batch = *batch;
    *link = *batch = now;
}

void memory_journal_add(memory_journal *j, const staged_revision *r)
{
    const char *line = j->prepared_line;
    held_entry added = {{line, r->author ? line + strlen(line) + 1 : NULL}};
    buffer_append(&j->entries, &added, sizeof added);
    j->prepared_line = NULL;
    j->journal.last_revision++;
    FOR_EACH_ITEM (const undo_count, count, &r->undo_counts)
        entry_of(&j->journal, count->revision)->entry.undone = count->undone;
    for (held_footprint *next; j->prepared; j->prepared = next) {
        next = j->prepared->next_of_batch;
        put_footprint(&j->journal, j->prepared);
    }
}

void memory_journal_write(const memory_journal *j, buffer *out)
{
    FOR_EACH_ITEM (const held_entry, held, &j->entries) {
        buffer_text(out, held->entry.line);
        buffer_text(out, "\n");
    }
}
