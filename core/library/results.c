#include "core/library/results.h"

#include <stdio.h>
#include <stdlib.h>

static terraind_status public_status(status st)
{
    switch (st) {
    case STATUS_OK:
        return TERRAIND_OK;
    case STATUS_NOT_FOUND:
        return TERRAIND_NOT_FOUND;
    case STATUS_TOO_COSTLY:
    case STATUS_TOO_MANY_VERTICES:
        return TERRAIND_TOO_COSTLY;
    case STATUS_NO_MEMORY:
        return TERRAIND_NO_MEMORY;
    case STATUS_TOO_LARGE:
        return TERRAIND_NO_ROOM;
    case STATUS_WOULD_BLOCK:
        return TERRAIND_NOT_LOADED;
    default:
        return TERRAIND_INVALID;
    }
}

static const char *message_of(status st, const problem *p)
{
    if (st == STATUS_TOO_COSTLY && !p->detail[0])
        return "this needs more work or memory than one call may use; ask for less at a time, or "
               "open the world with more memory if each thread has under 64 MiB";
    return st == STATUS_WOULD_BLOCK ? "the edits of this place are not loaded yet"
                                    : problem_text(p, st);
}

terraind_status report(status st, const problem *p, terraind_error *error)
{
    if (st != STATUS_OK && error)
        snprintf(error->message, sizeof error->message, "%s", message_of(st, p));
    return public_status(st);
}

terraind_status report_bytes(status st, buffer *bytes, const char *media_type, terraind_bytes *out,
                             const problem *p, terraind_error *error)
{
    buffer_text(bytes, "");
    if (st == STATUS_OK && out)
        st = buffer_status(bytes);
    if (out)
        *out = st == STATUS_OK ? (terraind_bytes){bytes->bytes, bytes->size, media_type}
                               : (terraind_bytes){0};
    if (st != STATUS_OK || !out)
        buffer_release(bytes);
    return report(st, p, error);
}

void terraind_free(terraind_bytes *bytes)
{
    free(bytes->data);
    *bytes = (terraind_bytes){0};
}

const char *terraind_version(void)
{
    return TERRAIND_VERSION;
}
