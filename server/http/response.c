#include "server/http/response.h"

#include <string.h>

static void add_headers(struct MHD_Response *response, const reply *r)
{
    char etag[DIGEST_TEXT_SIZE + 2] = "\"";
    if (r->has_key) {
        digest_print((digest){r->key.high, r->key.low}, etag + 1);
        memcpy(etag + DIGEST_TEXT_SIZE, "\"", 2);
    }
    const char *const headers[][2] = {
        {"Content-Type", r->body ? r->media_type : NULL},
        {"Content-Encoding", r->body && r->body->tag == BODY_GZIP ? "gzip" : NULL},
        {"Vary", r->compresses ? "Accept-Encoding" : NULL},
        {"Cache-Control", r->cache_control},
        {"ETag", r->has_key ? etag : NULL},
        {"X-Cache", r->source ? source_names[r->source] : NULL},
        {"Access-Control-Allow-Origin", "*"},
        {"Access-Control-Expose-Headers", "ETag, X-Cache, X-Revision, X-Height-Range, Retry-After"},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (headers[i][1])
            MHD_add_response_header(response, headers[i][0], headers[i][1]);
    for (int i = 0; i < r->header_count; i++)
        MHD_add_response_header(response, r->headers[i].name, r->headers[i].value);
}

enum MHD_Result response_send(struct MHD_Connection *connection, const exchange *x)
{
    const blob *body = x->reply.body;
    struct MHD_Response *response = MHD_create_response_from_buffer(
        body ? body->size : 0, body ? body->bytes : NULL, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;

    add_headers(response, &x->reply);
    enum MHD_Result queued = MHD_queue_response(connection, (unsigned)x->reply.code, response);
    MHD_destroy_response(response);
    return queued;
}
