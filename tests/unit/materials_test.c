/* Worlds with more or fewer materials than four. */
#include "tests/unit/edited.h"

#define PAINT \
    "{'brush': 'paint', 'material': '%s', 'radius': 6, 'strength': 0.5, 'center': [%d, 0, 16]}"
#define SEVEN                                                                                   \
    "'materials': [{'name': 'a'}, {'name': 'b'}, {'name': 'c'}, {'name': 'd'}, {'name': 'e'}, " \
    "{'name': 'f'}, {'name': 'g'}]"

/* A bit for each material whose paint the last batch stored at lod 0. */
static unsigned stored_coats(const world *wd)
{
    unsigned coats = 0;
    for (const draft_block *b = ((const draft *)wd->edits)->first; b; b = b->next)
        coats |= (unsigned)(b->key.lod == 0) << (b->key.channel - PAINT_CHANNEL);
    return coats;
}

TEST(a_stroke_stores_only_the_coats_that_it_changes)
{
    const world *first = edited(world_of("{" SEVEN "}"), 1, PAINT, "g", 8);
    assert_int_equal(stored_coats(first), 1 << 6);
    assert_int_equal(stored_coats(edited(first, 1, PAINT, "b", 24)), 1 << 1);
    assert_int_equal(stored_coats(edited(first, 1, PAINT, "e", 10)), 1 << 6 | 1 << 4);
    assert_edit_refused(first,
                        "{'brush': 'paint', 'material': 7, 'radius': 1, 'center': [0, 0, 0]}",
                        "from 0 to 6");
}

TEST(bedrock_is_named_or_numbered_or_else_the_third_or_last)
{
    assert_int_equal(world_of("{" SEVEN ", 'bedrock': 'f'}")->recipe->volume.bedrock, 5);
    assert_int_equal(world_of("{" SEVEN ", 'bedrock': 6}")->recipe->volume.bedrock, 6);
    assert_int_equal(world_of("{" SEVEN "}")->recipe->volume.bedrock, 2);
    assert_int_equal(world_of("{'materials': [{'name': 'a'}]}")->recipe->volume.bedrock, 0);
}

TEST(paint_of_a_late_material_hides_a_gradient)
{
    const world *wd = world_of("{'gradient': [{'height': 0, 'color': '#000000'}], 'materials': ["
                               "{'name': 'a'}, {'name': 'b'}, {'name': 'c'}, {'name': 'd'}, "
                               "{'name': 'red', 'color': '#c80000'}]}");
    const world *painted = edited(wd, 1, PAINT, "red", 8);
    assert_int_equal(fill(painted, (rect){0, 8, 16, 1, 1}, SURFACE_COLOR).color[0], 100);
    assert_int_equal(fill(painted, (rect){0, 20, 16, 1, 1}, SURFACE_COLOR).color[0], 0);
}
