#include "server/store/catalog.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/buffer.h"

#define INDEX_SLOTS (1 << 16) /* A newer mark takes an older one's slot. */

typedef struct {
    saved_world world;
    int64_t index_id; /* Its marks are filed under this, so a new one forgets them all. */
} entry;

typedef struct {
    int64_t index_id; /* 0 for none. */
    edit_mark mark;
    batch_stamp stamp;
} slot;

struct catalog {
    pthread_mutex_t lock; /* Guards all of it. */
    buffer worlds;        /* Entries, in the order of their names. */
    int64_t last_index_id;
    slot index[INDEX_SLOTS];
};

catalog *catalog_create(void)
{
    catalog *c = calloc(1, sizeof *c);
    if (c)
        pthread_mutex_init(&c->lock, NULL);
    return c;
}

void catalog_destroy(catalog *c)
{
    if (!c)
        return;
    pthread_mutex_destroy(&c->lock);
    buffer_release(&c->worlds);
    free(c);
}

static size_t count_of(const catalog *c)
{
    return BUFFER_COUNT(&c->worlds, entry);
}

static entry *entry_at(const catalog *c, size_t position)
{
    return (entry *)c->worlds.bytes + position;
}

/* Where the name is, or would go. */
static size_t position_of(const catalog *c, const char *name)
{
    size_t low = 0, high = count_of(c);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(entry_at(c, middle)->world.name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static entry *named(const catalog *c, const char *name)
{
    size_t position = position_of(c, name);
    return position < count_of(c) && strcmp(entry_at(c, position)->world.name, name) == 0
               ? entry_at(c, position)
               : NULL;
}

bool catalog_find(catalog *c, const char *name, saved_world *out)
{
    pthread_mutex_lock(&c->lock);
    const entry *found = named(c, name);
    if (found)
        *out = found->world;
    pthread_mutex_unlock(&c->lock);
    return found;
}

size_t catalog_count(catalog *c)
{
    pthread_mutex_lock(&c->lock);
    size_t count = count_of(c);
    pthread_mutex_unlock(&c->lock);
    return count;
}

status catalog_reserve(catalog *c)
{
    pthread_mutex_lock(&c->lock);
    c->worlds.failed = false;
    bool has_room = buffer_reserve(&c->worlds, sizeof(entry));
    pthread_mutex_unlock(&c->lock);
    return has_room ? STATUS_OK : STATUS_NO_MEMORY;
}

void catalog_put(catalog *c, const saved_world *w)
{
    pthread_mutex_lock(&c->lock);
    entry *place = entry_at(c, position_of(c, w->name));
    if (!named(c, w->name)) {
        memmove(place + 1, place, (size_t)(entry_at(c, count_of(c)) - place) * sizeof *place);
        c->worlds.size += sizeof *place;
    }
    *place = (entry){*w, ++c->last_index_id};
    pthread_mutex_unlock(&c->lock);
}

void catalog_remove(catalog *c, const char *name)
{
    pthread_mutex_lock(&c->lock);
    entry *found = named(c, name);
    if (found) {
        c->worlds.size -= sizeof *found;
        memmove(found, found + 1, (size_t)(entry_at(c, count_of(c)) - found) * sizeof *found);
    }
    pthread_mutex_unlock(&c->lock);
}

static slot *slot_for(catalog *c, const entry *e, edit_mark m)
{
    return &c->index[mark_hash(e->index_id, m) % INDEX_SLOTS];
}

static bool holds(const slot *s, const entry *e, edit_mark m)
{
    return s->index_id == e->index_id && memcmp(&s->mark, &m, sizeof m) == 0;
}

typedef struct {
    catalog *catalog;
    const entry *entry;
    bool is_exact;
} advance;

/* Only a mark that some reader has asked for is in the index. */
static void restamp(void *context, edit_mark m)
{
    const advance *a = context;
    slot *s = slot_for(a->catalog, a->entry, m);
    if (holds(s, a->entry, m))
        *s = a->is_exact ? (slot){s->index_id, m, a->entry->world.head} : (slot){0};
}

static void apply_changes(catalog *c, const saved_world *w, const recipe *r, const buffer *changes,
                          bool is_exact)
{
    pthread_mutex_lock(&c->lock);
    entry *e = named(c, w->name);
    e->world = *w;
    FOR_EACH_ITEM (const change, each, changes)
        marks_of_change(r, each, restamp, &(advance){c, e, is_exact});
    pthread_mutex_unlock(&c->lock);
}

void catalog_advance(catalog *c, const saved_world *w, const recipe *r, const buffer *changes)
{
    apply_changes(c, w, r, changes, true);
}

void catalog_follow(catalog *c, const saved_world *w, const recipe *r, const buffer *changes)
{
    apply_changes(c, w, r, changes, false);
}

/* NULL unless that is the world's present revision. */
static const entry *entry_if_present(const catalog *c, const saved_world *w)
{
    const entry *e = named(c, w->name);
    return e && e->world.head.id == w->head.id ? e : NULL;
}

bool catalog_find_mark(catalog *c, const saved_world *w, edit_mark m, batch_stamp *out)
{
    pthread_mutex_lock(&c->lock);
    const entry *e = entry_if_present(c, w);
    const slot *s = e ? slot_for(c, e, m) : NULL;
    bool known = s && holds(s, e, m);
    if (known)
        *out = s->stamp;
    pthread_mutex_unlock(&c->lock);
    return known;
}

void catalog_put_mark(catalog *c, const saved_world *w, edit_mark m, batch_stamp stamp)
{
    pthread_mutex_lock(&c->lock);
    const entry *e = entry_if_present(c, w);
    if (e)
        *slot_for(c, e, m) = (slot){e->index_id, m, stamp};
    pthread_mutex_unlock(&c->lock);
}
