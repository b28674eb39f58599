#include "server/log.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define MESSAGE_SIZE 1024

/* The bytes of the character at c, or 0 if it is a control character or is not UTF-8. */
static size_t printable_size(const unsigned char *c)
{
    static const unsigned least_of_size[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (*c < 0xc0 || *c > 0xf4)
        return *c >= ' ' && *c < 0x7f;

    size_t size = *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
    unsigned code = *c & (0x7fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3fu);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code >= least_of_size[size] && code <= 0x10ffff && !is_surrogate ? size : 0;
}

__attribute__((format(printf, 2, 0))) static void write_line(const char *level, const char *format,
                                                             va_list arguments)
{
    char message[MESSAGE_SIZE], line[4 * MESSAGE_SIZE + 64], *end = line;
    vsnprintf(message, sizeof message, format, arguments);

    if (level) {
        struct tm utc;
        end += strftime(end, 32, "%FT%TZ ", gmtime_r(&(time_t){time(NULL)}, &utc));
    }
    end += snprintf(end, 16, "%s ", level ? level : "terraind:");
    for (const unsigned char *c = (unsigned char *)message; *c;) {
        size_t size = printable_size(c);
        end = size ? mempcpy(end, c, size) : end + snprintf(end, 5, "\\x%02x", *c);
        c += size ? size : 1;
    }
    *end++ = '\n';
    fwrite(line, 1, (size_t)(end - line), stderr);
}

#define DEFINE_LOG(name, level)               \
    void name(const char *format, ...)        \
    {                                         \
        va_list arguments;                    \
        va_start(arguments, format);          \
        write_line(level, format, arguments); \
        va_end(arguments);                    \
    }

DEFINE_LOG(log_info, "info")
DEFINE_LOG(log_warning, "warning")
DEFINE_LOG(log_failure, NULL)
