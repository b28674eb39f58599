/* server/store/catalog.h: what network threads may know of saved worlds without the disk: the
 * worlds' present revisions, and a bounded index of marks. Thread-safe. */
#pragma once
#include "core/products/marks.h"

/* One set of a world's blocks, computed from its batches. A rebuild makes a new one. */
typedef struct {
    int64_t id;
    int64_t recipe_revision; /* The revision that gave the world its recipe. */
    batch_stamp base;        /* The last revision that may have changed any place. */
    int64_t last_untracked;  /* The last revision that has no footprints. */
} edition;

typedef struct {
    char name[NAME_SIZE], seed[NAME_SIZE];
    int64_t id;
    int64_t history; /* Random, so that a world which is made again shares nothing with the old. */
    batch_stamp head;
    edition edition;
    int64_t revocation; /* Changes when any of its tokens is deleted. Only a follower sets it. */
} saved_world;

typedef struct catalog catalog;

/* NULL when memory runs out. */
catalog *catalog_create(void);
void catalog_destroy(catalog *c);

bool catalog_find(catalog *c, const char *name, saved_world *out);
size_t catalog_count(catalog *c);

/* catalog_put cannot fail, so call catalog_reserve before it. It adds or replaces a world, and
 * forgets that world's marks. */
status catalog_reserve(catalog *c);
void catalog_put(catalog *c, const saved_world *w);
void catalog_remove(catalog *c, const char *name);

/* Makes w the world's present revision, and stamps the marks that these changes reach with it. */
void catalog_advance(catalog *c, const saved_world *w, const recipe *r, const buffer *changes);

/* The same, for changes that were read back from the feed. Those cover a little more than the
 * strokes did, so the marks that they reach are forgotten, and will be read again. */
void catalog_follow(catalog *c, const saved_world *w, const recipe *r, const buffer *changes);

/* These two do nothing, and the first gives false, unless w is the world's present revision. */
bool catalog_find_mark(catalog *c, const saved_world *w, edit_mark m, batch_stamp *out);
void catalog_put_mark(catalog *c, const saved_world *w, edit_mark m, batch_stamp stamp);
