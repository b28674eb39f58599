/* server/store/block_copy.h: a private copy of the surface edits in an area.
 *
 * With it, a download that is slow can show one revision without keeping worlds.db's WAL from
 * starting over. A large copy lies in a file that has no name, and not in memory. */
#pragma once
#include "core/edits/edits.h"

typedef struct {
    edit_source source; /* Comes first. */
    struct copied_block *blocks;
    size_t count, bytes;
    bool is_mapped;
} block_copy;

/* The bytes that a copy would take. */
status block_copy_measure(const edit_source *from, block_range range, size_t *bytes);

/* The range is one of the surface. Release *out whatever the result. */
status block_copy_create(block_copy *out, const edit_source *from, block_range range,
                         const char *folder, problem *p);
void block_copy_release(block_copy *copy);
