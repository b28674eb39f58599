#include "server/in_flight.h"

/* A smaller reply is part of what a connection costs, so errors and health always have room. */
#define SMALL_REPLY_BYTES ((size_t)8 << 10)

static bool take_bytes(in_flight *f, size_t size, bool must)
{
    return atomic_fetch_add(&f->bytes, (int64_t)size) + (int64_t)size <= IN_FLIGHT_BYTES || must;
}

bool in_flight_take_body(in_flight *f, in_flight_share *share, size_t more_bytes, bool must)
{
    share->body_bytes += more_bytes;
    return take_bytes(f, more_bytes, must);
}

bool in_flight_take_stream(in_flight *f, in_flight_share *share)
{
    if (share->has_stream)
        return true;
    share->has_stream = ++f->streams <= IN_FLIGHT_STREAMS;
    if (!share->has_stream)
        f->streams--;
    return share->has_stream;
}

static void give_back_bytes(in_flight *f, in_flight_share *share)
{
    size_t freed =
        share->body_bytes + (share->reply && --share->reply->senders == 0 ? share->reply->size : 0);
    if (freed)
        f->bytes -= (int64_t)freed;
    blob_release(share->reply);
    share->reply = NULL;
    share->body_bytes = 0;
}

bool in_flight_take_reply(in_flight *f, in_flight_share *share, blob *reply, bool must)
{
    give_back_bytes(f, share);
    if (!reply || reply->size <= SMALL_REPLY_BYTES)
        return true;

    share->reply = blob_retain(reply);
    if (reply->senders++ > 0 || take_bytes(f, reply->size, must))
        return true;
    give_back_bytes(f, share);
    return false;
}

void in_flight_give_back(in_flight *f, in_flight_share *share)
{
    give_back_bytes(f, share);
    if (share->has_stream)
        f->streams--;
    share->has_stream = false;
}

bool in_flight_is_tight(in_flight *f)
{
    return f->bytes > IN_FLIGHT_BYTES / 4 * 3 || f->streams > IN_FLIGHT_STREAMS / 4 * 3;
}
