#include "server/store/catalog.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/buffer.h"

#define INDEX_SLOTS (1 << 16) /* A newer mark takes an older one's slot. */

typedef struct {
    int64_t world_id; /* 0 for none. */
    edit_mark mark;
    batch_stamp stamp;
} slot;

struct catalog {
    pthread_mutex_t lock; /* Guards all of it. */
    buffer worlds;        /* saved_world, in the order of their names. */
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
    return c->worlds.size / sizeof(saved_world);
}

static saved_world *world_at(const catalog *c, size_t position)
{
    return (saved_world *)c->worlds.bytes + position;
}

/* Where the name is, or would go. */
static size_t position_of(const catalog *c, const char *name)
{
    size_t low = 0, high = count_of(c);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(world_at(c, middle)->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static saved_world *named(const catalog *c, const char *name)
{
    size_t position = position_of(c, name);
    return position < count_of(c) && strcmp(world_at(c, position)->name, name) == 0
               ? world_at(c, position)
               : NULL;
}

bool catalog_find(catalog *c, const char *name, saved_world *out)
{
    pthread_mutex_lock(&c->lock);
    const saved_world *found = named(c, name);
    if (found)
        *out = *found;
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
    bool has_room = buffer_reserve(&c->worlds, sizeof(saved_world));
    pthread_mutex_unlock(&c->lock);
    return has_room ? STATUS_OK : STATUS_NO_MEMORY;
}

void catalog_add(catalog *c, const saved_world *w)
{
    pthread_mutex_lock(&c->lock);
    size_t position = position_of(c, w->name);
    memmove(world_at(c, position + 1), world_at(c, position), (count_of(c) - position) * sizeof *w);
    *world_at(c, position) = *w;
    c->worlds.size += sizeof *w;
    pthread_mutex_unlock(&c->lock);
}

void catalog_remove(catalog *c, const char *name)
{
    pthread_mutex_lock(&c->lock);
    saved_world *found = named(c, name);
    if (found) {
        c->worlds.size -= sizeof *found;
        memmove(found, found + 1, (size_t)(world_at(c, count_of(c)) - found) * sizeof *found);
    }
    pthread_mutex_unlock(&c->lock);
}

json_t *catalog_list(catalog *c)
{
    json_t *list = json_array();
    pthread_mutex_lock(&c->lock);
    for (size_t i = 0; i < count_of(c); i++) {
        const saved_world *w = world_at(c, i);
        json_array_append_new(list, json_pack("{s:s, s:s, s:I}", "name", w->name, "seed", w->seed,
                                              "revision", (json_int_t)w->head.revision));
    }
    pthread_mutex_unlock(&c->lock);
    return list;
}

static slot *slot_for(catalog *c, int64_t world_id, edit_mark m)
{
    return &c->index[mark_hash(world_id, m) % INDEX_SLOTS];
}

static bool holds(const slot *s, int64_t world_id, edit_mark m)
{
    return s->world_id == world_id && memcmp(&s->mark, &m, sizeof m) == 0;
}

typedef struct {
    catalog *catalog;
    const saved_world *world;
} advance;

/* Only a mark that some reader has asked for is in the index. */
static void restamp(void *context, edit_mark m)
{
    const advance *a = context;
    slot *s = slot_for(a->catalog, a->world->id, m);
    if (holds(s, a->world->id, m))
        s->stamp = a->world->head;
}

void catalog_advance(catalog *c, const saved_world *w, const recipe *r, const buffer *changes)
{
    pthread_mutex_lock(&c->lock);
    *named(c, w->name) = *w;
    FOR_EACH_ITEM (const change, each, changes)
        marks_of_change(r, each, restamp, &(advance){c, w});
    pthread_mutex_unlock(&c->lock);
}

static bool is_present(const catalog *c, const saved_world *w)
{
    const saved_world *present = named(c, w->name);
    return present && present->head.id == w->head.id;
}

bool catalog_recall_mark(catalog *c, const saved_world *w, edit_mark m, batch_stamp *out)
{
    pthread_mutex_lock(&c->lock);
    const slot *s = slot_for(c, w->id, m);
    bool known = holds(s, w->id, m) && is_present(c, w);
    if (known)
        *out = s->stamp;
    pthread_mutex_unlock(&c->lock);
    return known;
}

void catalog_keep_mark(catalog *c, const saved_world *w, edit_mark m, batch_stamp stamp)
{
    pthread_mutex_lock(&c->lock);
    if (is_present(c, w))
        *slot_for(c, w->id, m) = (slot){w->id, m, stamp};
    pthread_mutex_unlock(&c->lock);
}
