#include "server/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#define MESSAGE_SIZE 1024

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
    for (const unsigned char *c = (unsigned char *)message; *c; c++) {
        if (*c < ' ' || *c == 0x7f || (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0))
            end += snprintf(end, 5, "\\x%02x", *c == 0xc2 ? *++c : *c);
        else
            *end++ = (char)*c;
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
