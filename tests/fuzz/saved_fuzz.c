/* Requests to a new saved world, each run to its end. An input is one or more of "METHOD PATH
 * BODY", with | between them, where the path is what follows the world's own. The word CURSOR in a
 * body stands for that of the world before any edit. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config/folders.h"
#include "server/request/steps.h"
#include "tests/fuzz/fuzz.h"

#define SEARCH_BUDGET (WORK_BUDGET / 2000) /* Enough for a short route. */
#define HEIGHTS "region/height.f32?x=-16&z=-16&width=32&height=32"

static char folder[] = P_tmpdir "/terraind-fuzz-XXXXXX";
static app *the_app;
static json_t *first_changes;

/* These stand in for the C library's, since waiting for the disk would take most of the time. */
int fsync(int fd)
{
    return (void)fd, 0;
}

int fdatasync(int fd)
{
    return fsync(fd);
}

static void remove_folder(void)
{
    app_destroy(the_app);
    unlink(folder_file(folder, "worlds.db").text);
    unlink(folder_file(folder, "worlds.db-reserve").text);
    rmdir(folder);
}

static void start_app(void)
{
    static const settings in_folder = {.data = folder, .threads = 1};
    require(mkdtemp(folder), "there is a temporary folder");
    require(app_create(&the_app, &in_folder, APP_IMPORTER, &(problem){0}) == STATUS_OK,
            "the app starts");
    atexit(remove_folder);
}

/* Unlike pipeline_run, this keeps to a small budget, and stops at the first part of a stream. */
static status run(exchange *x)
{
    TRY(step_route(x));
    TRY(step_admit(x));
    TRY(step_plan(x, true));
    x->product.work_left = SEARCH_BUDGET;
    while (x->phase != PHASE_SENDING) {
        work *w = fuzz_work();
        w->budget = SEARCH_BUDGET;
        TRY(step_produce(x, w));
    }
    return STATUS_OK;
}

/* The reply's body, which the caller owns, or NULL. */
static blob *ask(const char *method, const char *path, const char *body)
{
    char target[1000];
    snprintf(target, sizeof target, "/v1/worlds/w%s%s", path[0] ? "/" : "", path);
    exchange x = {.app = the_app, .request = {method, target}};
    const char *word = strstr(body, "CURSOR");
    if (word)
        buffer_printf(&x.request.body, "%.*s%s", (int)(word - body), body,
                      json_string_value(json_object_get(first_changes, "cursor")));
    buffer_text(&x.request.body, word ? word + strlen("CURSOR") : body);

    status st = run(&x);
    require(st != STATUS_FAILED && st != STATUS_NO_MEMORY && st != STATUS_BROKEN,
            "a request cannot make the server fail");
    require(st != STATUS_INVALID || x.problem.detail[0], "a refusal says why");
    blob *answer = st == STATUS_OK && x.reply.body ? blob_retain(x.reply.body) : NULL;
    if (answer && x.reply.media_type && strcmp(x.reply.media_type, JSON_TYPE) == 0)
        json_decref(require_json(&x.reply));
    exchange_release(&x);
    return answer;
}

static void make_world_again(void)
{
    blob_release(ask("DELETE", "", ""));
    blob_release(ask("PUT", "", "{\"seed\": 1, \"recipe\": " SMALL_RECIPE "}"));
    blob *changes = ask("GET", "changes", "");
    require(changes, "the world is made");
    json_decref(first_changes);
    first_changes = json_loadb((const char *)changes->bytes, changes->size, 0, NULL);
    blob_release(changes);
}

/* Whatever was edited, undone or replayed, the stored blocks must be what the history gives. */
static void check_against_export(void)
{
    blob *exported = ask("GET", "export", ""), *stored = ask("GET", HEIGHTS, "");
    if (exported && stored) {
        terraind_world *replayed;
        terraind_bytes heights;
        require(terraind_import(&replayed, exported->bytes, exported->size, NULL, NULL) ==
                    TERRAIND_OK,
                "its export imports");
        require(terraind_get(replayed, HEIGHTS, &heights, NULL) == TERRAIND_OK &&
                    heights.size == stored->size &&
                    memcmp(heights.data, stored->bytes, stored->size) == 0,
                "its export gives the same ground");
        terraind_free(&heights);
        terraind_close(replayed);
    }
    blob_release(exported);
    blob_release(stored);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static bool is_unchanged;
    if (!the_app)
        start_app();
    if (!is_unchanged)
        make_world_again();

    is_unchanged = true;
    char *text = strndup((const char *)bytes, size);
    for (char *rest = text; rest;) {
        char *body = strsep(&rest, "|"), *method = strsep(&body, " "), *path = strsep(&body, " ");
        blob *answer = ask(method, path ? path : "", body ? body : "");
        is_unchanged &= !answer || strcmp(method, "GET") == 0;
        blob_release(answer);
    }
    if (!is_unchanged)
        check_against_export();
    free(text);
    return 0;
}
