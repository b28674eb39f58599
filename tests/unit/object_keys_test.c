/* tests/unit/object_keys_test.c: the objects of a kind with a key stay where they are. */
#include <stdio.h>

#include "core/objects/keys.h"
#include "core/objects/objects.h"
#include "core/objects/settle.h"
#include "core/products/formats/objects_json.h"
#include "tests/unit/support.h"

static object_list objects_with(const char *kinds, double per_hectare, int lod)
{
    char text[512];
    snprintf(text, sizeof text, "{'kind': 'oak', 'key': 'oak', 'radius': 1.5, 'per_hectare': %g}",
             per_hectare);
    const world *wd = world_of("{'sea_level': -10, 'objects': [%s%s]}", kinds, text);
    object_list list;
    assert_ok(objects_of_tile(wd, test_work(), world_tile(wd, lod, -1, 0), &list));
    return list;
}

/* Those with the same id, which must then lie at the same place. */
static size_t count_shared(object_list a, object_list b)
{
    size_t count = 0;
    for (const object *o = a.items; o < a.items + a.count; o++)
        for (const object *p = b.items; p < b.items + b.count; p++) {
            if (o->id.x != p->id.x || o->id.z != p->id.z || o->id.key != p->id.key)
                continue;
            char ids[2][OBJECT_ID_SIZE];
            object_id_print(o->id, ids[0]);
            object_id_print(p->id, ids[1]);
            assert_string_equal(ids[0], ids[1]);
            assert_true(o->x == p->x && o->z == p->z && o->scale == p->scale);
            count++;
        }
    return count;
}

TEST(a_small_change_of_any_density_adds_or_drops_a_few)
{
    object_list before = objects_with("", 20, 0);
    for (int step = 1; step <= 60; step++) {
        double per_hectare = 20 * pow(1.05, step);
        object_list after = objects_with("", per_hectare, 0);
        assert_between((double)count_shared(before, after), 0.9 * (double)before.count, INFINITY);
        assert_near((double)after.count / (per_hectare * 6.5536), 1, 0.13);
        before = after;
    }
}

TEST(another_kind_before_it_changes_no_id)
{
    object_list alone = objects_with("", 110, 0);
    object_list second = objects_with("{'kind': 'weed', 'radius': 0.2, 'per_hectare': 5},", 110, 0);
    assert_int_equal(count_shared(alone, second), alone.count);

    const world *wd = world_of("{}");
    const object *o = second.items;
    while (o->id.kind != 1)
        o++;
    assert_true(object_removal_key(wd, o).y == object_removal_key(wd, alone.items).y);
}

TEST(none_overlap_and_a_coarse_tile_holds_a_quarter_of_the_same)
{
    object_list fine = objects_with("", 300, 0), coarse = objects_with("", 300, 1);
    assert_near((double)count_shared(coarse, fine) / (double)fine.count, 0.25, 0.04);
    for (const object *o = fine.items; o < fine.items + fine.count; o++)
        for (const object *p = fine.items; p < o; p++)
            assert_true(hypot(o->x - p->x, o->z - p->z) >= o->radius + p->radius);
}

TEST(a_sparse_kind_is_ruled_out_on_most_tiles_but_never_where_it_stands)
{
    const world *wd = world_of("{'tile_size': 64, 'layers': [{'type': 'noise'}], 'objects': "
                               "[{'kind': 'a', 'key': 'a', 'per_hectare': 1, 'clumps': {}}]}");
    int with = 0, ruled_out = 0;
    for (int k = 0; k < 900; k++) {
        object_list list;
        bool may;
        work_reset(test_work());
        rect tile = world_tile(wd, 0, k % 30 - 15, k / 30 - 15);
        assert_ok(objects_of_tile(wd, test_work(), tile, &list));
        assert_ok(objects_may_stand(wd, test_work(), tile, 0, &may));
        assert_true(may || !list.count);
        with += list.count > 0;
        ruled_out += !may;
    }
    assert_between(with, 20, 300);
    assert_between(ruled_out, 890 - with, 900);
}

TEST(keys_must_differ)
{
    assert_refused("{'objects': [{'kind': 'a', 'key': 'k', 'per_hectare': 1}, {'kind': 'b', 'key': "
                   "'k', 'per_hectare': 1}]}",
                   "objects[1].key");
}
