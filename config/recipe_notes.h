/* config/recipe_notes.h: what is known of each recipe file, for as long as it and its images stay
 * as they are. A note is small, so every file can have one. Thread-safe. */
#pragma once
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "config/file_stamps.h"

#define NOTE_BUCKETS 8192

typedef enum {
    NOTE_VALID,       /* Apart from its images, which were not read. The text is its description. */
    NOTE_INVALID,     /* Likewise, and the text is its mistake. */
    NOTE_LOAD_FAILED, /* It failed to load, and the text says why. */
} note_kind;

/* Immutable and reference-counted. */
typedef struct recipe_note {
    note_kind kind;
    const char *text; /* May be NULL. */

    struct recipe_note *next; /* The table's lock guards this. */
    atomic_int references;
    file_stamps *stamps;
    char file[];
} recipe_note;

typedef struct {
    pthread_mutex_t lock;
    recipe_note *buckets[NOTE_BUCKETS];
} recipe_notes;

void recipe_notes_init(recipe_notes *notes);
void recipe_notes_release(recipe_notes *notes);

/* A new reference, or NULL if there is no note that still holds. */
recipe_note *recipe_notes_get(recipe_notes *notes, const char *file);

/* Takes over the stamps, and replaces any note on that file. A new reference, or NULL. */
recipe_note *recipe_notes_put(recipe_notes *notes, const char *file, note_kind kind,
                              const char *text, file_stamps *stamps);

/* Forgets the files that are gone. `exists` is called with the lock held, and must be quick. */
void recipe_notes_prune(recipe_notes *notes, bool (*exists)(const char *file, const void *context),
                        const void *context);

void recipe_note_release(recipe_note *note); /* Accepts NULL. */
