#include "server/http/response.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

static void add_headers(struct MHD_Response *response, const reply *r)
{
    /* Weak, as it names the content: the bytes of ISA-L's gzip vary with the processor, and at
     * times with the address of its state. */
    char etag[DIGEST_TEXT_SIZE + 4] = "W/\"";
    if (r->has_key) {
        digest_print(r->key, etag + 3);
        memcpy(etag + DIGEST_TEXT_SIZE + 2, "\"", 2);
    }
    char revision[24];
    snprintf(revision, sizeof revision, "%" PRId64, r->revision);
    const blob *body = r->code == 304 ? NULL : r->body;

    const char *const headers[][2] = {
        {"Content-Type", body ? r->media_type : NULL},
        {"Content-Encoding", body && body->tag == BODY_GZIP ? "gzip" : NULL},
        {"Vary", r->compresses ? "Accept-Encoding" : NULL},
        {"Cache-Control", r->cache_control},
        {"ETag", r->has_key ? etag : NULL},
        {"X-Revision", r->revision != NO_REVISION ? revision : NULL},
        {"X-Cache", r->source ? source_names[r->source] : NULL},
        {"Access-Control-Allow-Origin", "*"},
        {"Access-Control-Expose-Headers", "ETag, X-Cache, X-Revision, X-Height-Range, Retry-After"},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (headers[i][1])
            MHD_add_response_header(response, headers[i][0], headers[i][1]);
    for (const header *h = r->headers; h; h = h->next)
        MHD_add_response_header(response, h->name, h->value);
}

#define STREAM_BLOCK_BYTES ((size_t)64 << 10)

/* Of the body that a GET without conditions would have. */
static int64_t size_of(const reply *r)
{
    return r->is_stream     ? r->stream_size
           : r->body        ? (int64_t)r->body->size
           : r->code == 304 ? UNKNOWN_SIZE
                            : 0;
}

enum MHD_Result response_send(struct MHD_Connection *connection, exchange *x,
                              MHD_ContentReaderCallback read_stream)
{
    const reply *r = &x->reply;
    int64_t size = size_of(r);
    struct MHD_Response *response =
        r->is_stream || size == UNKNOWN_SIZE
            ? MHD_create_response_from_callback(size == UNKNOWN_SIZE ? MHD_SIZE_UNKNOWN
                                                                     : (uint64_t)size,
                                                STREAM_BLOCK_BYTES, read_stream, x, NULL)
            : MHD_create_response_from_buffer((size_t)size, r->body ? r->body->bytes : NULL,
                                              MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;

    /* The library can leave the length out only by closing the connection. Otherwise it would
     * follow the headers with a last chunk, where the next reply should start. */
    if (size == UNKNOWN_SIZE && (r->code == 304 || strcmp(x->request.method, "HEAD") == 0))
        MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    add_headers(response, r);
    enum MHD_Result queued = MHD_queue_response(connection, (unsigned)x->reply.code, response);
    MHD_destroy_response(response);
    return queued;
}

void response_send_last(int socket, int code, const char *title, const char *detail)
{
    char text[512];
    int size =
        snprintf(text, sizeof text,
                 "HTTP/1.1 %d %s\r\nConnection: close\r\nContent-Type: application/problem+json\r\n"
                 "Cache-Control: no-store\r\nAccess-Control-Allow-Origin: *\r\n\r\n"
                 "{\"type\":\"about:blank\",\"title\":\"%s\",\"status\":%d,\"detail\":\"%s\"}\n",
                 code, title, title, code, detail);
    send(socket, text, MIN((size_t)size, sizeof text), MSG_DONTWAIT | MSG_NOSIGNAL);
}
