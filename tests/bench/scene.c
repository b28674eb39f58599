#include "tests/bench/scene.h"

#include <stdlib.h>
#include <string.h>

#include "config/recipe_book.h"
#include "core/base/hash.h"
#include "core/products/formats/raster.h"
#include "tests/bench/race.h"

#define TILES_WALKED 8

isa scene_isa(void)
{
    const char *name = getenv("TERRAIND_SIMD");
    if (!name || !name[0])
        return isa_best();

    isa which = ISA_BASELINE;
    while (isa_names[which] && strcmp(isa_names[which], name) != 0)
        which++;
    REQUIRE(isa_names[which] && isa_supported(which));
    return which;
}

static loaded_recipe *load_recipe(const char *text)
{
    loaded_recipe *r;
    recipe_book *book;
    problem p = {0};
    if (text[0] == '{') {
        REQUIRE(recipe_from_text((const uint8_t *)text, strlen(text), &r, &p) == STATUS_OK);
        return r;
    }
    REQUIRE(recipe_book_create(&book, NULL, 0, &p) == STATUS_OK);
    REQUIRE(recipe_book_find(book, text, true, &r, &p) == STATUS_OK);
    recipe_book_destroy(book);
    return r;
}

scene scene_open(const char *recipe_text)
{
    loaded_recipe *r = load_recipe(recipe_text);
    scene s = {r, {&r->recipe, .seed = hash_text(0, "42")}, .work = work_create(scene_isa())};
    REQUIRE(s.work);
    return s;
}

void scene_close(scene *s)
{
    buffer_release(&s->out);
    work_destroy(s->work);
    recipe_release(s->loaded);
}

rect scene_next_tile(scene *s)
{
    return world_tile(&s->world, 0, s->visits++ % TILES_WALKED, 0);
}

size_t scene_height_png(scene *s, const surface *ground)
{
    size_t saved = scratch_save(s->work);
    raster_writer writer = raster_begin(RASTER_HEIGHT_PNG, ground->area.width, ground->area.height,
                                        s->world.recipe->range);
    s->out.size = 0;
    REQUIRE(raster_write_band(&writer, s->work, ground, &s->out) == STATUS_OK);
    scratch_restore(s->work, saved);
    return s->out.size;
}
