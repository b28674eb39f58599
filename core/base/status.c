#include "core/base/status.h"

#include <stdarg.h>
#include <stdio.h>

status(refuse)(problem *p, status st, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->detail, sizeof p->detail, format, arguments);
    va_end(arguments);
    return st;
}

void problem_locate(problem *p, const char *place)
{
    problem inner = *p;
    if (place[0])
        refuse(p, STATUS_INVALID, "%s: %s", place, inner.detail);
}

void problem_locate_item(problem *p, const char *list, size_t index)
{
    char place[96];
    snprintf(place, sizeof place, "%s[%zu]", list, index);
    problem_locate(p, place);
}
