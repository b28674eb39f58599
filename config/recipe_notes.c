#include "config/recipe_notes.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"

void recipe_notes_init(recipe_notes *notes)
{
    pthread_mutex_init(&notes->lock, NULL);
    memset(notes->buckets, 0, sizeof notes->buckets);
}

void recipe_note_release(recipe_note *note)
{
    if (!note || atomic_fetch_sub(&note->references, 1) > 1)
        return;
    file_stamps_release(note->stamps);
    free(note);
}

static void remove_at(recipe_note **link)
{
    recipe_note *note = *link;
    *link = note->next;
    recipe_note_release(note);
}

void recipe_notes_release(recipe_notes *notes)
{
    for (size_t i = 0; i < NOTE_BUCKETS; i++)
        while (notes->buckets[i])
            remove_at(&notes->buckets[i]);
    pthread_mutex_destroy(&notes->lock);
}

/* What points at the file's note, or at NULL if there is none. */
static recipe_note **link_to(recipe_notes *notes, const char *file)
{
    recipe_note **link = &notes->buckets[hash_text(0, file) % NOTE_BUCKETS];
    while (*link && strcmp((*link)->file, file) != 0)
        link = &(*link)->next;
    return link;
}

recipe_note *recipe_notes_get(recipe_notes *notes, const char *file)
{
    pthread_mutex_lock(&notes->lock);
    recipe_note *note = *link_to(notes, file);
    if (note)
        atomic_fetch_add(&note->references, 1);
    pthread_mutex_unlock(&notes->lock);

    if (note && file_stamps_are_current(note->stamps))
        return note;
    recipe_note_release(note);
    return NULL;
}

recipe_note *recipe_notes_put(recipe_notes *notes, const char *file, note_kind kind,
                              const char *text, file_stamps *stamps)
{
    size_t file_size = strlen(file) + 1, text_size = text ? strlen(text) + 1 : 0;
    recipe_note *note = malloc(sizeof *note + file_size + text_size);
    if (!note) {
        file_stamps_release(stamps);
        return NULL;
    }
    *note = (recipe_note){kind, .references = 2, .stamps = stamps};
    memcpy(note->file, file, file_size);
    if (text)
        note->text = memcpy(note->file + file_size, text, text_size);

    pthread_mutex_lock(&notes->lock);
    recipe_note **link = link_to(notes, file);
    if (*link)
        remove_at(link);
    note->next = *link;
    *link = note;
    pthread_mutex_unlock(&notes->lock);
    return note;
}

void recipe_notes_prune(recipe_notes *notes, bool (*exists)(const char *file, const void *context),
                        const void *context)
{
    for (size_t i = 0; i < NOTE_BUCKETS; i++) {
        pthread_mutex_lock(&notes->lock);
        for (recipe_note **link = &notes->buckets[i]; *link;) {
            if (exists((*link)->file, context))
                link = &(*link)->next;
            else
                remove_at(link);
        }
        pthread_mutex_unlock(&notes->lock);
    }
}
