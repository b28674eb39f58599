#include "core/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

void buffer_release(buffer *b)
{
    free(b->bytes);
    *b = (buffer){0};
}

void *buffer_reserve(buffer *b, size_t size)
{
    if (!b->failed && (!b->bytes || size > b->capacity - b->size)) {
        size_t capacity = MAX(b->size + size, b->capacity + b->capacity / 2 + 256);
        uint8_t *bytes = realloc(b->bytes, capacity);
        b->failed = !bytes;
        if (bytes) {
            b->bytes = bytes;
            b->capacity = capacity;
        }
    }
    return b->failed ? NULL : b->bytes + b->size;
}

void *buffer_extend(buffer *b, size_t size)
{
    void *end = buffer_reserve(b, size);
    if (end)
        b->size += size;
    return end;
}

void buffer_append(buffer *b, const void *bytes, size_t size)
{
    void *end = buffer_extend(b, size);
    if (end && size)
        memcpy(end, bytes, size);
}

void buffer_text(buffer *b, const char *text)
{
    buffer_append(b, text, strlen(text) + 1);
    if (!b->failed)
        b->size--;
}

void buffer_printf(buffer *b, const char *format, ...)
{
    va_list measuring, printing;
    va_start(measuring, format);
    va_copy(printing, measuring);

    size_t length = (size_t)vsnprintf(NULL, 0, format, measuring);
    char *end = buffer_reserve(b, length + 1);
    if (end)
        b->size += (size_t)vsnprintf(end, length + 1, format, printing);

    va_end(printing);
    va_end(measuring);
}
