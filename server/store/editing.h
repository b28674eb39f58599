/* server/store/editing.h: the revisions of a saved world. STATUS_OK means on the disk.
 *
 * Different worlds may be changed at once, but one name by only one thread at a time. */
#pragma once
#include "config/recipe_book.h"
#include "core/base/buffer.h"
#include "server/store/store.h"

/* Who asks for a change. */
typedef struct {
    const world_token *token;    /* NULL for the server's, which may name any author. */
    const char *idempotency_key; /* NULL for none. */
    int wait_ms; /* For a change on another node to end. 0 for as long as that takes. */
} editor;

typedef struct {
    store *store;
    recipe_book *recipes;
    work *work;
    const char *name;
    const json_t *body;
    editor who;
    buffer *reply; /* A request whose key was used before gets that reply again. */
    problem *problem;

    /* These are set afterwards. */
    int64_t history;
    bool leaves_garbage; /* For store_purge. */
} edit_request;

status store_edit(edit_request *asked);
status store_undo(edit_request *asked);

status store_change_recipe(edit_request *asked);
