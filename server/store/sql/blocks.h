/* server/store/sql/blocks.h: the table of blocks, as a source of edits. */
#pragma once
#include "server/store/sql/database.h"

/* The `visit` of a database's `blocks`. */
status blocks_visit(const edit_source *self, block_range range, block_visitor *visitor,
                    void *context);
