/* server/commands/check.c: validates recipe files. */
#include <stdio.h>
#include <string.h>

#include "config/recipe_folder.h"
#include "core/queries/spawn.h"
#include "core/volume/chunks.h"
#include "server/commands/command.h"
#include "server/commands/warnings.h"
#include "server/monitoring/log.h"

/* Standard input, or a shell's <(command), has no name of its own to be served under. */
static bool is_stream(const char *path)
{
    return strcmp(path, "/dev/stdin") == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

static status refuse_costly(status st, const char *what, const char *remedy, problem *p)
{
    if (st != STATUS_TOO_COSTLY)
        return st;
    return refuse(p, STATUS_INVALID, "%s needs more work or memory than one request may use; %s",
                  what, remedy);
}

/* Limits multiply in ways that no rule foresees, so the costliest replies are really made. */
static status try_serving(const loaded_recipe *r, work *w, problem *p)
{
    world wd = recipe_world(r, "1");
    spawn_point spawn;
    work_reset(w);
    TRY(refuse_costly(spawn_find(&wd, w, &spawn), "the world's description",
                      "use fewer erosion layers", p));

    double side_m = wd.recipe->tile_size * wd.recipe->spacing;
    rect tile = world_tile(&wd, 0, floor_int(spawn.position[0] / side_m),
                           floor_int(spawn.position[2] / side_m));
    work_reset(w);
    return refuse_costly(chunks_list(&wd, w, tile_columns(tile), &(chunk_list){0}), "chunks.json",
                         "lower tile_size, or the depth of the caves or overhangs", p);
}

static status load(const char *path, work *w, loaded_recipe **out, problem *p)
{
    TRY(recipe_from_file(path, out, p));
    status st = is_stream(path) ? STATUS_OK : recipe_folder_check_name(path, p);
    if (st == STATUS_OK)
        st = try_serving(*out, w, p);
    if (st != STATUS_OK)
        recipe_release(*out);
    return st;
}

static bool check_file(const char *path, work *w)
{
    loaded_recipe *r;
    problem p = {0};
    status st = load(path, w, &r, &p);
    if (st != STATUS_OK) {
        log_failure("%s: %s", path, problem_text(&p, st));
        return false;
    }
    char fingerprint[DIGEST_TEXT_SIZE];
    digest_print(r->recipe.fingerprint, fingerprint);
    printf("%s: ok, range %g to %g m, fingerprint %s\n", path, r->recipe.range.min,
           r->recipe.range.max, fingerprint);
    warn_of_mistakes(path, r);
    recipe_release(r);
    return true;
}

static status check(const invocation *inv, const void *options, problem *p)
{
    int wrong = 0;
    work *w = work_create(inv->settings.simd);
    (void)options;
    if (!w)
        return STATUS_NO_MEMORY;
    for (int i = 0; i < inv->operand_count; i++)
        wrong += !check_file(inv->operands[i], w);
    work_destroy(w);
    return wrong ? refuse(p, STATUS_INVALID, "%d of %d not valid", wrong, inv->operand_count)
                 : STATUS_OK;
}

const command check_command = {"check", "FILE...",    "Validate recipes",
                               1,       MAX_OPERANDS, .run = check};
