/* tests/unit/undo_test.c: random histories with random undos leave the blocks of a replay. */
#include <stdio.h>
#include <string.h>

#include "core/library/handle.h"
#include "core/objects/placed.h"
#include "tests/unit/support.h"

#define REVISIONS 60

/* The range is narrow, so that many strokes apply only because of others. */
static const char recipe_text[] =
    "{\"tile_size\": 64, \"range\": [-16, 16], \"sea_level\": -15, \"overhangs\": {\"depth\": 2},"
    " \"layers\": [{\"type\": \"noise\", \"wavelength\": 30, \"amplitude\": 2, \"octaves\": 2}],"
    " \"objects\": [{\"kind\": \"tree\", \"radius\": 1, \"per_hectare\": 150}]}";

typedef struct {
    json_t *line;
    bool stands;
} logged;

typedef struct {
    terraind_world *world;
    logged log[REVISIONS + 1];
    int last;
    int skips;
} history;

static terraind_error error;

static terraind_world *open_world(void)
{
    terraind_world *opened;
    assert_that(terraind_open(&opened, recipe_text, "1", &(terraind_options){.threads = 1},
                              &error) == TERRAIND_OK,
                "%s", error.message);
    return opened;
}

static double random_real(int low, int high)
{
    return (double)random_between(100 * (int64_t)low, 100 * (int64_t)high) / 100;
}

static json_t *some_object(terraind_world *w, int spread)
{
    terraind_bytes bytes;
    char path[64];
    snprintf(path, sizeof path, "tiles/0/%d/0/objects.json", (int)random_between(-1, spread / 64));
    assert_int_equal(terraind_get(w, path, &bytes, &error), TERRAIND_OK);
    json_t *reply = json_loadb((const char *)bytes.data, bytes.size, 0, NULL);
    json_t *objects = json_object_get(reply, "objects");
    json_t *id =
        json_incref(json_object_get(json_array_get(objects, (size_t)random_between(0, 2)), "id"));
    json_decref(reply);
    terraind_free(&bytes);
    return id;
}

static json_t *random_place(int spread)
{
    double x = random_real(-spread, spread), z = random_real(-spread, spread);
    return json_pack("[ff]", x, z);
}

static json_t *random_round_stroke(const char *brush, int spread)
{
    json_t *center = random_place(spread);
    json_array_insert_new(center, 1, json_real(random_real(-6, 6)));
    json_t *stroke = json_pack("{ss so}", "brush", brush, "center", center);
    if (random_between(0, 4))
        json_object_set_new(stroke, "radius", json_real(random_real(2, 9)));
    else
        json_object_set_new(stroke, "size", json_pack("[iii]", 9, 3, 5));
    json_object_set_new(stroke, "target", json_string(random_between(0, 2) ? "surface" : "volume"));
    if (strcmp(brush, "sculpt") == 0)
        json_object_set_new(stroke, "strength", json_real(random_real(-24, 24)));
    if (strcmp(brush, "paint") == 0)
        json_object_set_new(stroke, "material", json_integer(random_between(0, 3)));
    return stroke;
}

static json_t *random_stroke(terraind_world *w, int spread)
{
    static const char *const round[] = {"sculpt", "sculpt", "sculpt", "flatten",
                                        "smooth", "paint",  "restore"};
    json_t *spot = random_place(spread), *stroke;
    switch (random_between(0, 12)) {
    case 0:
        stroke = json_pack("{ss so*}", "brush", "remove", "object", some_object(w, spread));
        break;
    case 1:
        stroke = json_pack("{ss sO si}", "brush", "clear", "center", spot, "radius", 7);
        break;
    case 2:
        stroke = json_pack("{ss sO ss}", "brush", "place", "position", spot, "kind", "tree");
        break;
    case 3:
        stroke =
            json_pack("{ss sO si si}", "brush", "pad", "center", spot, "radius", 3, "shoulder", 4);
        break;
    case 4:
        stroke = json_pack("{ss s[Oo] si si ss}", "brush", "path", "points", spot,
                           random_place(spread), "width", 2, "shoulder", 2, "material", "1");
        break;
    default:
        stroke = random_round_stroke(round[random_between(0, COUNT_OF(round) - 1)], spread);
    }
    json_decref(spot);
    return stroke;
}

static json_t *random_line(const history *h, int spread)
{
    const char *author = random_between(0, 2) ? "ann" : "bob";
    json_t *items = json_array();
    bool undoes = h->last > 3 && random_between(0, 2) == 0;
    if (undoes && random_between(0, 7) == 0) {
        json_decref(items);
        return json_pack("{ss sI}", "author", author, "since",
                         (json_int_t)random_between(0, h->last));
    }
    for (int64_t count = random_between(1, 3); count > 0; count--)
        json_array_append_new(items, undoes ? json_integer(random_between(1, h->last))
                                            : random_stroke(h->world, spread));
    return json_pack("{so ss}", undoes ? "revisions" : "edits", items, "author", author);
}

/* NULL if it is refused. */
static json_t *send(terraind_world *w, const json_t *line)
{
    char *text = json_dumps(line, 0);
    terraind_bytes bytes;
    terraind_status st =
        (json_object_get(line, "edits") ? terraind_edit : terraind_undo)(w, text, &bytes, &error);
    free(text);
    assert_that(st == TERRAIND_OK || st == TERRAIND_INVALID, "%s", error.message);
    json_t *reply = st ? NULL : json_loadb((const char *)bytes.data, bytes.size, 0, NULL);
    terraind_free(&bytes);
    return reply;
}

static void find_standing(history *h)
{
    for (int k = 1; k <= h->last; k++)
        h->log[k].stands = true;
    for (int k = h->last; k >= 1; k--) {
        const json_t *undone = h->log[k].stands ? json_object_get(h->log[k].line, "undone") : NULL;
        for (size_t n = 0; n < json_array_size(undone); n++)
            h->log[json_integer_value(json_array_get(undone, n))].stands = false;
    }
}

/* An undo takes back all that it was asked to. */
static void assert_none_stands(const history *h, const json_t *asked)
{
    const json_t *named = json_object_get(asked, "revisions"),
                 *since = json_object_get(asked, "since");
    for (size_t n = 0; n < json_array_size(named); n++)
        assert_false(h->log[json_integer_value(json_array_get(named, n))].stands);
    for (int k = (int)json_integer_value(since) + 1; since && k < h->last; k++)
        if (json_equal(json_object_get(h->log[k].line, "author"), json_object_get(asked, "author")))
            assert_false(h->log[k].stands);
}

static status compare_cells(void *other, block_key key, const void *cells)
{
    assert_memory_equal(cells, (*(const block **)other)->cells, block_bytes(key.target));
    *(const block **)other = NULL;
    return STATUS_OK;
}

static void assert_same_blocks(const terraind_world *a, const terraind_world *b)
{
    assert_int_equal(a->blocks.count, b->blocks.count);
    for (size_t k = 0; k < a->blocks.bucket_count; k++)
        for (const block *each = a->blocks.buckets[k]; each; each = each->next) {
            const block *missing = each;
            assert_ok(block_map_visit(&b->blocks, (block_range){each->key, each->key},
                                      compare_cells, (void *)&missing));
            assert_null(missing);
        }
}

static void assert_equals_replay(const history *h)
{
    terraind_world *replayed = open_world();
    for (int k = 1; k <= h->last; k++)
        if (h->log[k].stands && json_object_get(h->log[k].line, "edits"))
            json_decref(send(replayed, h->log[k].line));
    assert_same_blocks(h->world, replayed);
    terraind_close(replayed);
}

static void assert_equals_its_import(terraind_world *w)
{
    terraind_bytes exported;
    terraind_world *imported;
    assert_int_equal(terraind_export(w, &exported, &error), TERRAIND_OK);
    assert_that(terraind_import(&imported, exported.data, exported.size, NULL, &error) ==
                    TERRAIND_OK,
                "%s", error.message);
    assert_same_blocks(w, imported);
    terraind_close(imported);
    terraind_free(&exported);
}

static void take_a_step(history *h, int spread)
{
    json_t *line = random_line(h, spread), *reply = send(h->world, line);
    json_t *undone = json_object_get(reply, "undone");
    if (reply)
        h->log[++h->last].line = json_deep_copy(line);
    if (undone) {
        json_object_set(h->log[h->last].line, "undone", undone);
        if (json_object_get(line, "since"))
            json_object_del(h->log[h->last].line, "author");
        h->skips += (int)json_array_size(json_object_get(reply, "skipped"));
        find_standing(h);
        assert_none_stands(h, line);
        assert_equals_replay(h);
    }
    json_decref(line);
    json_decref(reply);
}

TEST(any_history_equals_the_replay_of_what_stands)
{
    int skips = 0;
    for (int round = 0; round < 16; round++) {
        history h = {open_world()};
        while (h.last < REVISIONS)
            take_a_step(&h, 5 << round % 4);
        assert_equals_its_import(h.world);
        skips += h.skips;
        for (int k = 1; k <= h.last; k++)
            json_decref(h.log[k].line);
        terraind_close(h.world);
    }
    assert_between(skips, 5, INFINITY);
}

/* The two that compete for the last room lie at opposite corners. */
TEST(a_redo_that_fills_a_plot_skips_what_was_placed_meanwhile)
{
    terraind_world *w = open_world();
    json_t *filling = json_array();
    for (int k = 0; k < MAX_PLACED_PER_PLOT; k++)
        json_array_append_new(filling, json_pack("{ss ss s[ff]}", "brush", "place", "kind", "tree",
                                                 "position", 1 + k * 0.001, 1.0));
    json_t *lines[] = {json_pack("{so}", "edits", filling), json_pack("{s[i]}", "revisions", 1),
                       json_pack("{s[{ss ss s[ii]}]}", "edits", "brush", "place", "kind", "tree",
                                 "position", PLOT_SAMPLES - 1, PLOT_SAMPLES - 1),
                       json_pack("{s[i]}", "revisions", 2)};
    for (size_t k = 0; k < COUNT_OF(lines); k++) {
        json_t *reply = send(w, lines[k]);
        assert_that(reply, "%s", error.message);
        assert_int_equal(json_array_size(json_object_get(reply, "skipped")), k == 3);
        json_decref(reply);
        json_decref(lines[k]);
    }
    terraind_close(w);
}
