/* core/base/embedded.h: files that the build puts inside the binary (see embed.sh). */
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name; /* NULL ends a table. */
    const uint8_t *start, *end;
} embedded_file;

extern const embedded_file built_in_recipes[];

static inline size_t embedded_size(const embedded_file *file)
{
    return (size_t)(file->end - file->start);
}
