#include "server/request/failure.h"

#include <string.h>

#include "server/monitoring/log.h"

static const struct {
    int code;
    const char *title, *detail;
} failures[STATUS_WOULD_BLOCK + 1] = {
    [STATUS_INVALID] = {400, "Bad Request", "the request is not valid"},
    [STATUS_UNAUTHORIZED] =
        {401, "Unauthorized",
         "this needs the header Authorization: Bearer TOKEN, with what `terraind token` prints"},
    [STATUS_NOT_FOUND] = {404, "Not Found", "there is nothing at this path"},
    [STATUS_WRONG_METHOD] = {405, "Method Not Allowed", "this path does not take that method"},
    [STATUS_CONFLICT] = {409, "Conflict", "this conflicts with what is stored"},
    [STATUS_GONE] = {410, "Gone", "this is of another history"},
    [STATUS_TOO_LARGE] = {413, "Content Too Large", "the body is too large"},
    [STATUS_TOO_COSTLY] = {422, "Unprocessable Content",
                           "this needs more work or memory than one request may use; ask for less "
                           "at a time"},
    [STATUS_TOO_MANY_VERTICES] = {422, "Unprocessable Content",
                                  "this mesh has more vertices than one may have; allow it a "
                                  "larger error, or shade it smooth"},
    [STATUS_BROKEN] = {422, "Unprocessable Content", "the recipe is not valid"},
    [STATUS_BUSY] = {503, "Service Unavailable", "the server is busy; try again shortly"},
    [STATUS_NO_MEMORY] = {503, "Service Unavailable", "out of memory"},
    [STATUS_NO_SPACE] = {507, "Insufficient Storage", "the disk is full, and nothing was changed"},
    [STATUS_FAILED] = {500, "Internal Server Error", "the server failed"},
    [STATUS_WOULD_BLOCK] = {500, "Internal Server Error", "the server failed"},
};

const char *failure_detail(status st, const problem *p)
{
    return p->detail[0] ? p->detail : failures[st].detail;
}

/* A detail that was cut short may end inside a character, which JSON cannot hold. */
json_t *failure_json(status st, const problem *p)
{
    const char *text = failure_detail(st, p);
    char copy[sizeof(problem)];
    json_t *string = json_string(text);
    if (string)
        return string;
    for (size_t i = 0; (copy[i] = text[i]); i++)
        if (text[i] & 0x80)
            copy[i] = '?';
    return json_string(copy);
}

bool is_failure_code(int code)
{
    for (size_t st = 0; st < COUNT_OF(failures); st++)
        if (code && failures[st].code == code)
            return true;
    return false;
}

void reply_failure(exchange *x, status st)
{
    if (st != STATUS_BUSY && failures[st].code >= 500)
        log_warning("%s %.200s: %s", x->request.method, x->request.target,
                    failure_detail(st, &x->problem));

    blob_release(x->reply.body);
    x->reply = (reply){failures[st].code, "application/problem+json", "no-store", NO_REVISION,
                       st == STATUS_WRONG_METHOD ? x->reply.headers : NULL};
    if (st == STATUS_UNAUTHORIZED)
        reply_header(x, "WWW-Authenticate", "Bearer");
    if (failures[st].code == 503)
        reply_header(x, "Retry-After", "1");

    buffer text = {0};
    document_write(&text, json_pack("{s:s, s:s, s:i, s:o}", "type", "about:blank", "title",
                                    failures[st].title, "status", failures[st].code, "detail",
                                    failure_json(st, &x->problem)));
    reply_body(x, &text, BODY_PLAIN);
    buffer_release(&text);
}
