/* core/base/buffer.h: bytes that grow at the end.
 *
 * A zeroed buffer is empty. Running out of memory is remembered, and later writes do nothing, so a
 * writer asks buffer_status once, at its end. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/status.h"

typedef struct {
    uint8_t *bytes; /* From malloc. */
    size_t size, capacity;
    bool failed;
} buffer;

void buffer_release(buffer *b);

/* Makes room for `size` more bytes and returns where they go, or NULL. The caller then adds what it
 * wrote to b->size. */
void *buffer_reserve(buffer *b, size_t size);

/* The same, for a caller that will fill all of it. */
void *buffer_extend(buffer *b, size_t size);

void buffer_append(buffer *b, const void *bytes, size_t size);

/* These two keep a NUL after the end, so that the bytes can be read as a string. */
void buffer_text(buffer *b, const char *text);
__attribute__((format(printf, 2, 3))) void buffer_printf(buffer *b, const char *format, ...);

/* For a buffer that holds an array. */
#define BUFFER_COUNT(b, type) ((b)->size / sizeof(type))
#define FOR_EACH_ITEM(type, item, b) \
    for (type *item = (type *)(b)->bytes; item && (uint8_t *)item < (b)->bytes + (b)->size; item++)

static inline status buffer_status(const buffer *b)
{
    return b->failed ? STATUS_NO_MEMORY : STATUS_OK;
}
