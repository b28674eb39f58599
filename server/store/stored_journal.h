/* server/store/stored_journal.h: a saved world's journal, as one connection sees it. */
#pragma once
#include "core/history/journal.h"
#include "server/store/catalog.h"
#include "server/store/sql/database.h"

typedef struct {
    journal journal; /* Comes first. */
    database *db;
    int64_t world_id, edition_id;
} stored_journal;

stored_journal stored_journal_of(database *db, const saved_world *w);
