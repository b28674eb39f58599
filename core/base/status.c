#include "core/base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_PLACE_BYTES 200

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
    size_t length = strlen(place), skipped = 0;

    /* A long name must leave room for the cause. Its end tells most, and is cut between characters.
     */
    while (length - skipped > MAX_PLACE_BYTES || (skipped && (place[skipped] & 0xc0) == 0x80))
        skipped++;
    if (length)
        refuse(p, STATUS_INVALID, "%s%s: %s", skipped ? "..." : "", place + skipped, inner.detail);
}

void problem_locate_item(problem *p, const char *list, size_t index)
{
    char place[96];
    snprintf(place, sizeof place, "%s[%zu]", list, index);
    problem_locate(p, place);
}

const char *problem_text(const problem *p, status st)
{
    static const char *const meanings[STATUS_WOULD_BLOCK + 1] = {
        [STATUS_INVALID] = "the request is not valid",
        [STATUS_UNAUTHORIZED] = ("this needs the header Authorization: Bearer TOKEN, with a token "
                                 "of this world, or the server's, which `terraind token` prints"),
        [STATUS_NOT_FOUND] = "there is nothing at this path",
        [STATUS_TOO_COSTLY] =
            "this needs more work or memory than one request may use; ask for less at a time",
        [STATUS_TOO_MANY_VERTICES] = ("this mesh has more vertices than one may have; allow it a "
                                      "larger error, or shade it smooth"),
        [STATUS_BUSY] = "the server is busy; try again shortly",
        [STATUS_OUTDATED] = "the world got another recipe just now; ask again",
        [STATUS_NO_MEMORY] = "out of memory",
    };
    return p->detail[0] ? p->detail : meanings[st] ? meanings[st] : "something failed";
}
