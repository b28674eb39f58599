/* server/store/catalog.h: what network threads may know of saved worlds without the disk: the
 * worlds' present revisions, and a bounded index of marks. Thread-safe. */
#pragma once
#include "core/products/marks.h"

/* One making of a world's blocks from its batches. A world gets a new one when it is rebuilt. */
typedef struct {
    int64_t id;
    int64_t recipe_revision; /* That gave the world its recipe. */
    batch_stamp base;        /* The last revision that may have changed any place. */
    int64_t last_untracked;  /* As a journal's. */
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

/* Makes sure that the next catalog_put has room. That knows none of the world's marks. */
status catalog_reserve(catalog *c);
void catalog_put(catalog *c, const saved_world *w);
void catalog_remove(catalog *c, const char *name);

/* Moves a world on to w, and with it all the marks that these changes make. */
void catalog_advance(catalog *c, const saved_world *w, const recipe *r, const buffer *changes);

/* The same, for changes that may take in more than was marked. So it forgets those marks. */
void catalog_follow(catalog *c, const saved_world *w, const recipe *r, const buffer *changes);

/* These two do nothing, and the first gives false, unless w is the world's present revision. */
bool catalog_recall_mark(catalog *c, const saved_world *w, edit_mark m, batch_stamp *out);
void catalog_keep_mark(catalog *c, const saved_world *w, edit_mark m, batch_stamp stamp);
