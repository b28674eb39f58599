#include "server/store/tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "config/folders.h"
#include "server/store/making.h"
#include "tests/unit/support.h"

static token_hash add_token(token_table *table, int number, double rate, int64_t expires_ms)
{
    char secret[16];
    token_entry *entry = calloc(1, sizeof *entry);
    assert_non_null(entry);
    entry->token = (world_token){.world_id = 1, .edits_per_minute = rate, .expires_ms = expires_ms};
    snprintf(secret, sizeof secret, "%d", number);
    entry->token.hash = token_hash_of(secret);
    token_table_add(table, entry);
    return entry->token.hash;
}

TEST(an_allowance_fills_steadily_up_to_a_minutes_worth)
{
    static token_table table;
    token_table_init(&table);
    token_hash slow = add_token(&table, 1, 6, NEVER), quick = add_token(&table, 2, INFINITY, NEVER);

    assert_int_equal(token_table_spend(&table, &slow, 6, SECOND_NS), 0);
    assert_int_equal(token_table_spend(&table, &slow, 2, 5 * SECOND_NS), 16 * SECOND_NS);
    assert_int_equal(token_table_spend(&table, &slow, 2, 21 * SECOND_NS), 0);
    assert_int_equal(token_table_spend(&table, &slow, 1, 21 * SECOND_NS), 10 * SECOND_NS);
    assert_int_equal(token_table_spend(&table, &slow, 7, 9999 * SECOND_NS), 10 * SECOND_NS);
    assert_int_equal(token_table_spend(&table, &quick, 1000000, SECOND_NS), 0);
    token_table_release(&table);
}

static status create_token(store *s, problem *p)
{
    json_t *body = json_pack("{s:s}", "author", "ada");
    buffer reply = {0};
    status st = tokens_create(s, "home", body, &reply, p);
    buffer_release(&reply);
    json_decref(body);
    return st;
}

TEST(past_the_limit_only_expired_tokens_make_room)
{
    char folder[] = "/tmp/terraind-XXXXXX";
    store *s;
    problem p = {0};
    json_t *body = json_pack("{s:{}}", "recipe");
    assert_non_null(mkdtemp(folder));
    assert_ok(
        store_create(&s, &(store_options){STORE_WRITES, folder, .recipe_bytes = 1 << 20}, &p));
    assert_ok(store_put(s, NULL, "home", body, &(saved_world){0}, &(bool){0}, &p));
    assert_ok(create_token(s, &p));

    token_hash expired = add_token(store_tokens(s), 1, INFINITY, 1), last = {0};
    for (int k = 2; k < MAX_WORLD_TOKENS; k++)
        last = add_token(store_tokens(s), k, INFINITY, NEVER);
    assert_false(token_table_find(store_tokens(s), &expired, NULL));
    assert_ok(create_token(s, &p));
    assert_int_equal(create_token(s, &p), STATUS_CONFLICT);
    assert_int_equal(token_table_count(store_tokens(s)), MAX_WORLD_TOKENS);
    assert_true(token_table_find(store_tokens(s), &last, NULL));

    store_destroy(s);
    json_decref(body);
    unlink(folder_file(folder, "worlds.db").text);
    unlink(folder_file(folder, "worlds.db-reserve").text);
    assert_int_equal(rmdir(folder), 0);
}

static status reach(stroke_extent *extent, int64_t x, int64_t y, bool is_volume)
{
    static const stroke_limits limits = {{{-1000, -1000}, {1000, 1000}}, 20};
    return limits_check_reach(&limits, extent, (box){{0, x, 0, 4, 4}, y, 4}, is_volume, 2,
                              &(problem){0});
}

TEST(the_pieces_of_one_stroke_count_together_against_the_radius)
{
    stroke_extent road = {0}, shaft = {0};
    assert_ok(reach(&road, 100, 0, false));
    assert_ok(reach(&road, 123, 900, false));
    assert_int_equal(reach(&road, 99, 0, false), STATUS_FORBIDDEN);

    assert_ok(reach(&shaft, 100, 0, false));
    assert_ok(reach(&shaft, 100, 900, true));
    assert_ok(reach(&shaft, 100, 923, true));
    assert_int_equal(reach(&shaft, 100, 924, true), STATUS_FORBIDDEN);
}
