#include "server/http/response.h"

#include <string.h>

static void add_headers(struct MHD_Response *response, const reply *r)
{
    /* Weak, as it names the content: ISA-L's bytes vary with the processor, and at times with the
     * address of its state. */
    char etag[DIGEST_TEXT_SIZE + 4] = "W/\"";
    if (r->has_key) {
        digest_print((digest){r->key.high, r->key.low}, etag + 3);
        memcpy(etag + DIGEST_TEXT_SIZE + 2, "\"", 2);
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

#define STREAM_BLOCK_BYTES ((size_t)64 << 10)

enum MHD_Result response_send(struct MHD_Connection *connection, exchange *x,
                              MHD_ContentReaderCallback read_stream)
{
    const reply *r = &x->reply;
    bool streams = r->is_stream && r->code == 200, is_chunked = streams && r->stream_size < 0;
    struct MHD_Response *response =
        streams ? MHD_create_response_from_callback(is_chunked ? MHD_SIZE_UNKNOWN
                                                               : (uint64_t)r->stream_size,
                                                    STREAM_BLOCK_BYTES, read_stream, x, NULL)
                : MHD_create_response_from_buffer(r->body ? r->body->size : 0,
                                                  r->body ? r->body->bytes : NULL,
                                                  MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;

    /* The library would follow the headers with a last chunk, where the next reply should start. */
    if (is_chunked && strcmp(x->request.method, "HEAD") == 0)
        MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    add_headers(response, r);
    enum MHD_Result queued = MHD_queue_response(connection, (unsigned)x->reply.code, response);
    MHD_destroy_response(response);
    return queued;
}
