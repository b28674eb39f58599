#include "server/request/failure.h"

#include "server/monitoring/log.h"

static const struct {
    int code;
    const char *title;
} failures[STATUS_WOULD_BLOCK + 1] = {
    [STATUS_INVALID] = {400, "Bad Request"},
    [STATUS_UNAUTHORIZED] = {401, "Unauthorized"},
    [STATUS_FORBIDDEN] = {403, "Forbidden"},
    [STATUS_NOT_FOUND] = {404, "Not Found"},
    [STATUS_WRONG_METHOD] = {405, "Method Not Allowed"},
    [STATUS_CONFLICT] = {409, "Conflict"},
    [STATUS_GONE] = {410, "Gone"},
    [STATUS_TOO_LARGE] = {413, "Content Too Large"},
    [STATUS_TOO_COSTLY] = {422, "Unprocessable Content"},
    [STATUS_TOO_MANY_VERTICES] = {422, "Unprocessable Content"},
    [STATUS_BROKEN] = {422, "Unprocessable Content"},
    [STATUS_RATE_LIMITED] = {429, "Too Many Requests"},
    [STATUS_BUSY] = {503, "Service Unavailable"},
    [STATUS_NO_MEMORY] = {503, "Service Unavailable"},
    [STATUS_OUTDATED] = {503, "Service Unavailable"},
    [STATUS_NO_SPACE] = {507, "Insufficient Storage"},
    [STATUS_FAILED] = {500, "Internal Server Error"},
    [STATUS_WOULD_BLOCK] = {500, "Internal Server Error"},
};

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
                    problem_text(&x->problem, st));

    bool has_own_headers =
        st == STATUS_FORBIDDEN || st == STATUS_WRONG_METHOD || st == STATUS_RATE_LIMITED;
    blob_release(x->reply.body);
    x->reply = (reply){failures[st].code, "application/problem+json", "no-store", NO_REVISION,
                       has_own_headers ? x->reply.headers : NULL};
    if (st == STATUS_UNAUTHORIZED)
        reply_header(x, "WWW-Authenticate", "Bearer");
    if (failures[st].code == 503)
        reply_header(x, "Retry-After", "1");

    buffer text = {0};
    document_write(&text, json_pack("{s:s, s:s, s:i, s:o}", "type", "about:blank", "title",
                                    failures[st].title, "status", failures[st].code, "detail",
                                    json_of_problem(&x->problem, st)));
    reply_body(x, &text, BODY_PLAIN);
    buffer_release(&text);
}
