/* core/base/ascii.h: what <ctype.h> says in the "C" locale, whichever one a host has set. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

static inline int ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool ascii_is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Whether their first `length` characters differ at most in case. It stops at a NUL. */
static inline bool ascii_same(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length && (a[i] || b[i]); i++)
        if (ascii_lower(a[i]) != ascii_lower(b[i]))
            return false;
    return true;
}
