/* The head of a request, through its route's plan. An input is the method, the target and some
 * headers' values, with spaces between them. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

static void check_refusal(const reply *r)
{
    require(r->code < 500, "a request cannot make the server fail");
    json_t *document = require_json(r);
    require(json_string_length(json_object_get(document, "detail")) > 0, "a refusal says why");
    json_decref(document);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size), *rest = text;
    exchange x = {.app = fuzz_app()};
    request *r = &x.request;
    const char **parts[] = {&r->method,          &r->target,        &r->host,
                            &r->accept_encoding, &r->if_none_match, &r->authorization,
                            &r->idempotency_key};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = strsep(&rest, " \n");

    bool is_ready =
        r->target && (pipeline_admit(&x) == PHASE_SENDING || pipeline_start(&x) == PHASE_SENDING);
    if (is_ready && x.reply.code >= 400)
        check_refusal(&x.reply);
    for (const header *h = x.reply.headers; h; h = h->next)
        require(!strpbrk(h->value, "\r\n"), "a header is one line");

    exchange_release(&x);
    free(text);
    return 0;
}
