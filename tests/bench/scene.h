/* tests/bench/scene.h: a world to time, and what a worker has to hand. */
#pragma once
#include "config/recipe_loading.h"
#include "core/base/buffer.h"
#include "core/surface/surface.h"

#define TILE_SIDE 257

/* Room for a tile's plane, its padding, and the overrun that kernels are allowed. */
typedef float tile_plane[(TILE_SIDE + 1) * (TILE_SIDE + MAX_LANES)] __attribute__((aligned(64)));

typedef struct {
    loaded_recipe *loaded;
    world world;
    work *work;
    buffer out;
    int64_t visits;
} scene;

/* The best instruction set, or the one that TERRAIND_SIMD names. */
isa scene_isa(void);

/* `recipe_text` is the name of a built-in recipe, or JSON. */
scene scene_open(const char *recipe_text);
void scene_close(scene *s);

/* Walks a few tiles over and over, so that every round of every contender sees much the same. */
rect scene_next_tile(scene *s);

/* Appends a height.png of the surface to an emptied s->out, and returns its size. */
size_t scene_height_png(scene *s, const surface *ground);
