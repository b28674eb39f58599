/* tools/ports/wasm/string.c: in place of wasi-libc's, which are unrolled for machines without SIMD.
 */
#include <stdint.h>
#include <string.h>

typedef uint8_t chunk __attribute__((vector_size(16), aligned(1), may_alias));

void *memmove(void *destination, const void *source, size_t size)
{
    uint8_t *to = destination;
    const uint8_t *from = source;
    if ((uintptr_t)to - (uintptr_t)from >= size) {
        for (; size >= sizeof(chunk); size -= sizeof(chunk))
            *(chunk *)to = *(const chunk *)from, to += sizeof(chunk), from += sizeof(chunk);
        while (size--)
            *to++ = *from++;
        return destination;
    }
    while (size >= sizeof(chunk))
        size -= sizeof(chunk), *(chunk *)(to + size) = *(const chunk *)(from + size);
    while (size--)
        to[size] = from[size];
    return destination;
}

void *memcpy(void *restrict destination, const void *restrict source, size_t size)
{
    return memmove(destination, source, size);
}

void *memset(void *destination, int value, size_t size)
{
    uint8_t *to = destination;
    for (; size >= sizeof(chunk); size -= sizeof(chunk), to += sizeof(chunk))
        *(chunk *)to = (chunk){0} + (uint8_t)value;
    while (size--)
        *to++ = (uint8_t)value;
    return destination;
}

/* Every needle here is a few letters. */
char *strstr(const char *text, const char *needle)
{
    for (size_t length = strlen(needle); strncmp(text, needle, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}
