#include "core/recipe/built_in.h"

#include <stdio.h>
#include <string.h>

#include "core/base/embedded.h"
#include "core/recipe/png_read.h"
#include "core/recipe/recipe_compile.h"
#include "core/schema/describe.h"
#include "core/schema/document.h"

static status compile_file(const embedded_file *file, loaded_recipe **out, problem *p)
{
    json_t *json;
    TRY(document_parse(file->start, embedded_size(file), &json, p));
    status st = recipe_compile(json, &(image_source){png_decode}, out, p);
    json_decref(json);
    return st;
}

status built_in_recipe(const char *name, loaded_recipe **out, problem *p)
{
    pool names = {0};
    suggestion guess = {.wrong = name};
    const embedded_file *file = built_in_recipes;
    char *known = NULL;
    for (; file->name && (known = pool_alloc(&names, NAME_SIZE)); file++) {
        snprintf(known, NAME_SIZE, "%.*s", (int)strcspn(file->name, "."), file->name);
        if (strcmp(known, name) == 0)
            break;
        suggestion_add(&guess, known);
    }
    status st = !known       ? STATUS_NO_MEMORY
                : file->name ? compile_file(file, out, p)
                             : suggestion_refuse(&guess, p, STATUS_NOT_FOUND, name, "recipe");
    buffer_release(&guess.all);
    pool_release(&names);
    return st;
}
