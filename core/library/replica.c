/* core/library/replica.c: a world whose edits are a daemon's, and come as blocks. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/base/host_state.h"
#include "core/library/opening.h"
#include "core/library/results.h"
#include "core/products/product.h"
#include "core/schema/document.h"

#define CURSOR_LETTERS "0123456789abcdef-"

/* So that the pages of one area cannot push each other out. */
#define MAX_WANTED_RADIUS_SAMPLES (24 * PAGE_SAMPLES)

static bool is_cursor(const char *text)
{
    size_t length = strnlen(text, CURSOR_SIZE);
    return length > 0 && length < CURSOR_SIZE && strspn(text, CURSOR_LETTERS) == length;
}

static status open_replica(terraind_world **out, json_t *description,
                           const terraind_options *options, problem *p)
{
    /* json_unpack would add 1.5 kB to the WebAssembly module. */
    const char *seed = json_string_value(json_object_get(description, "seed")),
               *cursor = json_string_value(json_object_get(description, "cursor")),
               *fingerprint = json_string_value(json_object_get(description, "fingerprint"));
    json_t *recipe_json = json_object_get(description, "recipe"),
           *revision = json_object_get(description, "revision");
    if (!recipe_json || !seed || !fingerprint || !json_is_integer(revision) || !cursor ||
        !is_cursor(cursor))
        return refuse(
            p, STATUS_INVALID,
            "this is not a world's whole description, which needs the server's token or sees_seed");
    TRY(handle_open(out, recipe_json, NULL, seed, options, p));

    terraind_world *h = *out;
    terraind_info own;
    terraind_describe(h, &own);
    if (strcmp(own.fingerprint, fingerprint) != 0)
        return refuse(p, STATUS_INVALID,
                      "the recipe gives another fingerprint here than in the description");
    h->revision = json_integer_value(revision);
    h->tag = (int64_t)(hash_text(hash_text(0, fingerprint), cursor) >> 16);
    snprintf(h->cursor, sizeof h->cursor, "%s", cursor);
    return (h->pages = pages_create()) ? block_map_reserve(&h->blocks) : STATUS_NO_MEMORY;
}

terraind_status terraind_replica_open(terraind_world **handle, const char *description,
                                      const terraind_options *options, terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    json_t *json = NULL;
    *handle = NULL;
    status st = document_parse((const uint8_t *)description, strlen(description), &json, &p);
    if (st == STATUS_OK)
        st = open_replica(handle, json, options, &p);
    if (st != STATUS_OK) {
        terraind_close(*handle);
        *handle = NULL;
    }
    json_decref(json);
    return report(st, &p, error);
}

/* The write lock keeps the held pages still. */
static status lock_replica(terraind_world *h, problem *p)
{
    if (!h->pages)
        return refuse(p, STATUS_INVALID, "this world is not a replica");
    mutex_lock(&h->write_lock);
    return STATUS_OK;
}

static status want(terraind_world *h, double x, double z, double radius, problem *p)
{
    world wd = recipe_world(h->loaded, h->seed);
    double spacing = wd.recipe->spacing;
    TRY(world_check_place(&wd, x, z, p));
    if (!(radius >= 0 && radius <= MAX_WANTED_RADIUS_SAMPLES * spacing))
        return refuse(p, STATUS_INVALID, "radius is %g, but must be from 0 to %g", radius,
                      MAX_WANTED_RADIUS_SAMPLES * spacing);

    /* A height is computed with the patch around it. */
    double reach = radius + (PATCH_SAMPLES + 2) * spacing, side = PAGE_SAMPLES * spacing;
    page_box wanted = {0,
                       0,
                       floor_int((x - reach) / side),
                       floor_int((z - reach) / side),
                       floor_int((x + reach) / side),
                       floor_int((z + reach) / side)};
    bool holds_all = true;
    TRY(lock_replica(h, p));
    for (wanted.target = 0; wanted.target <= TARGET_OBJECTS; wanted.target++)
        holds_all &= pages_need(h->pages, wanted);
    mutex_unlock(&h->write_lock);
    return holds_all ? STATUS_OK : STATUS_WOULD_BLOCK;
}

terraind_status terraind_replica_want(terraind_world *handle, double x, double z, double radius,
                                      terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    return report(want(handle, x, z, radius, &p), &p, error);
}

terraind_status terraind_replica_request(terraind_world *handle, terraind_bytes *body,
                                         terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    buffer out = {0};
    status st = lock_replica(handle, &p);
    if (st == STATUS_OK) {
        buffer_printf(&out, "{\"cursor\":\"%s\",\"tag\":%" PRId64 ",", handle->cursor, handle->tag);
        pages_write_request(handle->pages, &out);
        buffer_text(&out, "}");
        mutex_unlock(&handle->write_lock);
    }
    return report_bytes(st, &out, JSON_TYPE, body, &p, error);
}

/* A reply that has been read and checked. */
typedef struct {
    blocks_header header;
    square *squares; /* The pages, and then the places. */
    block *blocks;
} update;

static status refuse_reply(problem *p)
{
    return refuse(p, STATUS_INVALID, "this is not a whole reply to a request for blocks");
}

static status read_blocks(update *u, const uint8_t *next, size_t left, problem *p)
{
    for (uint32_t k = 0; k < u->header.block_count; k++) {
        block_header b;
        if (left < sizeof b)
            return refuse_reply(p);
        memcpy(&b, next, sizeof b);
        if (!square_is_valid(b.place) || b.channel < 0 || b.channel > PAINT_CHANNELS ||
            (b.place.target != TARGET_OBJECTS && (b.y < -WORLD_REACH || b.y > WORLD_REACH)) ||
            left - sizeof b < block_bytes((int)b.place.target))
            return refuse_reply(p);

        block_key key = {
            (int)b.place.target, (int)b.channel, (int)b.place.lod, b.place.x, b.y, b.place.z};
        TRY(blocks_push(&u->blocks, key, next + sizeof b));
        next += sizeof b + block_bytes(key.target);
        left -= sizeof b + block_bytes(key.target);
    }
    return left ? refuse_reply(p) : STATUS_OK;
}

static status read_update(update *u, const uint8_t *bytes, size_t size, problem *p)
{
    blocks_header *h = &u->header;
    if (size > 0 && bytes[0] == '{')
        return refuse(p, STATUS_INVALID, "the daemon sent no blocks, but %.*s", (int)MIN(size, 500),
                      bytes);
    if (size < sizeof *h)
        return refuse_reply(p);
    memcpy(h, bytes, sizeof *h);
    bytes += sizeof *h, size -= sizeof *h;
    if (memcmp(h->magic, BLOCKS_MAGIC, sizeof h->magic) != 0 || h->version != BLOCKS_VERSION ||
        !is_cursor(h->cursor) || h->page_count > MAX_WANTED_PAGES ||
        (uint64_t)h->page_count + h->place_count > size / sizeof(square))
        return refuse_reply(p);

    size_t count = (size_t)h->page_count + h->place_count;
    if (!(u->squares = malloc(count * sizeof(square) + 1)))
        return STATUS_NO_MEMORY;
    memcpy(u->squares, bytes, count * sizeof(square));
    for (size_t k = 0; k < count; k++)
        if (!square_is_valid(u->squares[k]))
            return refuse_reply(p);
    return read_blocks(u, bytes + count * sizeof(square), size - count * sizeof(square), p);
}

static void forget_square(terraind_world *h, square s, int side)
{
    block_range range = blocks_of_square(s, side);
    block_map_clear(&h->blocks, range);
    if (s.target == TARGET_SURFACE && s.lod == 0) {
        rect first = block_box((block_key){.x = range.first.x, .z = range.first.z}).area;
        handle_forget_heights(h,
                              (rect){0, first.x, first.z, side * first.width, side * first.height});
    }
}

static void forget_page(void *handle, square page)
{
    forget_square(handle, page, page_side(page.target));
}

/* The daemon knows only a box around the pages, so it may send blocks of others. */
static void keep_held_blocks(terraind_world *h, block *list)
{
    for (block *next; list; list = next) {
        next = list->next;
        list->next = NULL;
        if (pages_hold(h->pages, page_of(place_of(list->key))))
            block_map_put(&h->blocks, list);
        else
            blocks_free(list);
    }
}

static void apply_update(terraind_world *h, update *u)
{
    const blocks_header *header = &u->header;
    handle_begin_change(h);
    while (header->forgets_all && h->pages->held_count)
        forget_page(h, h->pages->held[--h->pages->held_count].page);
    for (size_t k = 0; k < header->place_count; k++)
        forget_square(h, u->squares[header->page_count + k], 1);
    pages_add(h->pages, u->squares, header->page_count, forget_page, h);
    keep_held_blocks(h, u->blocks);
    u->blocks = NULL;

    h->state += header->revision != h->revision;
    h->revision = header->revision;
    h->tag++;
    memcpy(h->cursor, header->cursor, sizeof h->cursor);
    handle_end_change(h);
}

terraind_status terraind_replica_update(terraind_world *handle, const void *reply, size_t size,
                                        terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    update u = {0};
    status st = read_update(&u, reply, size, &p);
    if (st == STATUS_OK && (st = lock_replica(handle, &p)) == STATUS_OK) {
        if (u.header.tag == handle->tag)
            apply_update(handle, &u);
        else
            st = refuse(&p, STATUS_INVALID,
                        "this reply is to another request; have one under way at a time");
        mutex_unlock(&handle->write_lock);
    }
    blocks_free(u.blocks);
    free(u.squares);
    return report(st, &p, error);
}
