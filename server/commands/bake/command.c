/* server/commands/bake/command.c: a square of a world, as one folder for an engine or an editor. */
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

#include "core/queries/spawn.h"
#include "server/commands/bake/frame.h"
#include "server/commands/bake/strokes.h"
#include "server/commands/command.h"
#include "server/commands/place.h"
#include "server/commands/signals.h"
#include "server/commands/unfinished_folder.h"
#include "server/request/open_world.h"

/* These bound the memory, however many cores there are. */
#define MAX_TEAM 16
#define MAX_TEAM_ON_LARGEST_TILES 6 /* Their objects can fill a thread's scratch. */
#define MAX_MEMO_BYTES (4 * MEMO_BYTES)

extern const tool unreal_tool, unity_tool, godot_tool, blender_tool, gis_tool;

static const tool *const tools[] = {&unreal_tool, &unity_tool, &godot_tool, &blender_tool,
                                    &gis_tool};
static const char *const tool_names[] = {"unreal", "unity", "godot", "blender", "gis", NULL};

typedef struct {
    int tool, lod;
    const char *output, *at;
    double size;
    bool no_objects;
    place middle;
} bake_options;

static const field bake_fields[] = {
    {FIELD_AT("for", bake_options, tool, CHOICE), .choices = tool_names, .fallback = -1,
     .help = "The tool that will open it"},
    {FIELD(bake_options, output, TEXT),
     .help = "Or -o: the new folder; by default it is named after the world and the tool"},
    {FIELD(bake_options, at, TEXT), .help = "X,Z of the middle, in metres; by default the spawn"},
    {FIELD(bake_options, size, NUMBER), .fallback = 1000, .min = 1, .max = 1e12,
     .help = "Metres across. It grows to the next size that the tool accepts"},
    {FIELD(bake_options, lod, INTEGER), .fallback = ANY_LOD, .max = MAX_LOD,
     .help = "The level of detail; by default the finest at which the size fits"},
    {FIELD(bake_options, no_objects, FLAG), .help = "Leave out the trees, rocks and other objects"},
};

static status finish_options(void *value, builder *b)
{
    bake_options *o = value;
    if (o->tool < 0)
        return refuse(b->problem, STATUS_INVALID,
                      "say what it is for: --for unreal, unity, godot, blender or gis");
    return o->at ? place_parse(o->at, &o->middle, b->problem) : STATUS_OK;
}

static const schema bake_schema = {SCHEMA(bake_options, bake_fields), .finish = finish_options};

/* One read transaction shows one revision for as long as it lasts. Its connection is for one thread
 * at a time, so they take turns. */
typedef struct {
    edit_source source; /* Comes first. */
    const edit_source *snapshot;
    pthread_mutex_t *lock;
} shared_edits;

static status visit_in_turn(const edit_source *self, block_range range, block_visitor *visitor,
                            void *context)
{
    const shared_edits *edits = (const shared_edits *)self;
    pthread_mutex_lock(edits->lock);
    status st = edits->snapshot->visit(edits->snapshot, range, visitor, context);
    pthread_mutex_unlock(edits->lock);
    return st;
}

/* What the command has besides the bake. */
typedef struct {
    const bake_options *options;
    const char *name, *destination;
    open_world opened;
    const atomic_bool *is_stopped;
} baking;

static status find_middle(const bake *b, const bake_options *given, point2 *out)
{
    spawn_point spawn = {{given->middle.x, 0, given->middle.z}};
    if (!given->at)
        TRY(spawn_find(b->world, b->team.work, &spawn));
    work_reset(b->team.work);
    *out = (point2){spawn.position[0], spawn.position[2]};
    return STATUS_OK;
}

static void write_notes(const bake *b, const baking *o, buffer *out)
{
    bounds2 edges = bake_bounds(b);
    buffer_printf(out, "%s", o->name);
    if (world_is_saved(&o->opened))
        buffer_printf(out, " at revision %" PRId64, o->opened.saved.world.head.revision);
    buffer_printf(out,
                  ", for %s\n\n%.15g m across, in %d x %d samples that are %.15g m apart (lod %d), "
                  "with %zu objects.\nIt runs from %.15g, %.15g to %.15g, %.15g in the world's x "
                  "and z.\n",
                  b->tool->title, (b->area.width - 1) * b->spacing_m, b->area.width, b->area.height,
                  b->spacing_m, b->area.lod, b->object_count, edges.west, edges.north, edges.east,
                  edges.south);
    if (!b->tool->is_mercator)
        buffer_printf(out, "The origin here is the world's %.15g, %.15g. ", b->origin.x,
                      b->origin.z);
    buffer_printf(out, "The sea's level is %g m.\n\n", b->world->recipe->sea_level);
    b->tool->explain(b, out);
}

static status run_stages(bake *b)
{
    size_t steps = 0;
    for (const bake_stage *const *stage = b->tool->stages; *stage; stage++)
        steps += (*stage)->count_steps(b);

    status st = STATUS_OK;
    b->bar = progress_begin(steps, "pieces");
    for (const bake_stage *const *stage = b->tool->stages; *stage && st == STATUS_OK; stage++)
        st = (*stage)->run(b);
    progress_end(&b->bar);
    return st;
}

static status fill_folder(bake *b, const baking *o, buffer *notes)
{
    TRY(run_stages(b));
    write_notes(b, o, notes);
    bake_file file;
    bake_file_open(&file, b, "README.txt");
    bake_file_write(&file, notes->bytes, notes->size);
    return output_close(&file.out, buffer_status(notes), b->problem);
}

/* Whether anything has the name, even a link that leads nowhere. */
static bool is_taken(const char *path)
{
    return lstat(path, &(struct stat){0}) == 0;
}

static status refuse_folder(const char *path, int error, problem *p)
{
    if (is_taken(path))
        return refuse(p, STATUS_CONFLICT,
                      "%s exists, and a bake replaces nothing; remove it, or name another with -o",
                      path);
    return refuse_unwritable(path, error, p);
}

static status write_folder(bake *b, baking *o, buffer *notes)
{
    unfinished_folder folder;
    if (is_taken(o->destination) || !unfinished_folder_create(&folder, o->destination))
        return refuse_folder(o->destination, errno, b->problem);
    b->folder = folder.path.text;

    /* A read of worlds.db that failed may show only when its transaction ends. */
    status st = world_detach(&o->opened, fill_folder(b, o, notes), b->problem);
    if (st == STATUS_OK && *o->is_stopped)
        st = STATUS_BUSY;
    if (st == STATUS_OK && !unfinished_folder_finish(&folder, o->destination))
        st = refuse_folder(o->destination, errno, b->problem);
    unfinished_folder_release(&folder);
    b->folder = NULL;
    return st;
}

static status bake_with_team(baking *o, team t, problem *p)
{
    const bake_options *given = o->options;
    bake b = {tools[given->tool], &o->opened.view, .has_objects = !given->no_objects, .team = t,
              .problem = p};
    point2 middle;
    TRY(find_middle(&b, given, &middle));
    TRY(bake_frame(&b, middle, given->size, given->lod));

    buffer notes = {0};
    pool memory = {0};
    status st = strokes_list_features(&o->opened.saved, &memory, &b.strokes, p);
    if (st == STATUS_OK)
        st = write_folder(&b, o, &notes);
    if (st == STATUS_OK)
        printf("%s\nThe files are in %s, with this text as README.txt.\n", (char *)notes.bytes,
               o->destination);
    buffer_release(&notes);
    buffer_release(&b.rivers);
    buffer_release(&b.roads);
    buffer_release(&b.strokes);
    pool_release(&memory);
    return st;
}

static status run_on_one_revision(baking *o, const settings *s, problem *p)
{
    TRY(world_attach(&o->opened, p));
    if (world_is_outdated(&o->opened))
        return refuse(p, STATUS_CONFLICT, "%s got another recipe just now; bake it again", o->name);

    memo *shared = memo_create(MIN(MEMO_BYTES * (size_t)s->threads, MAX_MEMO_BYTES));
    if (!shared)
        return STATUS_NO_MEMORY;

    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const edit_source *blocks = o->opened.view.edits;
    shared_edits edits = {{visit_in_turn, blocks ? blocks->state : 0}, blocks, &lock};
    if (blocks)
        o->opened.view.edits = &edits.source;

    o->is_stopped = catch_stop_signals();
    bool has_largest_tiles = o->opened.view.recipe->tile_size == MAX_TILE_SIZE;
    int most = has_largest_tiles ? MAX_TEAM_ON_LARGEST_TILES : MAX_TEAM;
    team t;
    status st = team_create(&t, MIN(s->threads, most), s->simd, shared, o->is_stopped);
    if (st == STATUS_OK)
        st = bake_with_team(o, t, p);
    team_release(&t);
    memo_destroy(shared);
    o->opened.view.edits = blocks;
    if (st != STATUS_OK && *o->is_stopped)
        return refuse(p, STATUS_FAILED, "interrupted, so %s was not written", o->destination);
    if (st == STATUS_TOO_COSTLY)
        return refuse(p, st,
                      "a tile of %s needs more work or memory than one may use; try --no-objects, "
                      "or a smaller tile_size",
                      o->name);
    return st;
}

static status run_bake(const invocation *inv, const void *options, problem *p)
{
    const bake_options *given = options;
    char usual_name[3 * NAME_SIZE];
    snprintf(usual_name, sizeof usual_name, "%s-%s", inv->operands[0], tool_names[given->tool]);
    char *colon = strchr(usual_name, ':');
    if (colon)
        *colon = '-';

    baking o = {given, inv->operands[0], given->output ? given->output : usual_name};
    if (!o.destination[0])
        return refuse(p, STATUS_INVALID, "-o is empty, but must name a folder");
    signal(SIGPIPE, SIG_IGN); /* Nobody need read the progress. */

    app *a;
    status st = app_create(&a, &inv->settings, APP_VISITOR, p);
    if (st == STATUS_OK)
        st = world_open(&o.opened, a, o.name, true, p);
    if (st == STATUS_OK)
        st = run_on_one_revision(&o, &inv->settings, p);
    world_close(&o.opened);
    app_destroy(a);
    return st;
}

const command bake_command = {
    "bake", "WORLD", "Write a folder for an engine, Blender or GIS", 1, 1, &bake_schema, run_bake};
