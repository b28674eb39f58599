#include "config/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/files.h"
#include "config/resources.h"
#include "core/base/isa.h"
#include "core/schema/describe.h"
#include "core/schema/reader.h"

#define CONFIG_MAX_BYTES ((size_t)1 << 20)
#define SPELLING_SIZE 96

static const field settings_fields[] = {
    {FIELD(settings, listen, TEXT), .fallback_text = "127.0.0.1:8080",
     .help = "The address and port to serve on; port 0 picks a free one"},
    {FIELD(settings, data, TEXT), .fallback_text = "data", .help = "The folder for what is stored"},
    {FIELD(settings, database, TEXT),
     .help = "A postgresql:// URL, to keep saved worlds there and not in worlds.db"},
    {FIELD(settings, database_file, TEXT), .help = "A file that holds that URL"},
    {FIELD(settings, database_connections, INTEGER), .fallback = 16, .min = 4, .max = 1000,
     .help = "The most that this node opens to PostgreSQL"},
    {FIELD(settings, cache_dir, TEXT), .help = "The folder for cache.db, if not the data folder"},
    {FIELD(settings, recipes, TEXT), .help = "A folder of your own recipes, each NAME.json"},
    {FIELD(settings, cache_size, BYTES), .fallback_text = "\"1GB\"",
     .help = "The most that cache.db and its WAL may take; 0 turns it off"},
    {FIELD(settings, memory_cache, BYTES), .fallback = -1,
     .help = "The most that tiles may take in memory; 0 turns that cache off. By default 256MB, or "
             "an eighth of the memory"},
    {FIELD(settings, threads, INTEGER), .min = 1, .max = MAX_THREADS,
     .help = "Workers that generate; by default one for each processor, if each has 128MB"},
    {FIELD(settings, max_connections, INTEGER), .min = 16, .max = 1000000,
     .help = "The most that are open at once; more wait until there is room. By default 4096, or "
             "what an eighth of the memory holds"},
    {FIELD(settings, client_timeout, NUMBER), .fallback = 30, .min = 0.1, .max = 3600,
     .help = "Seconds that a client may be idle, or take over a small request or reply"},
    {FIELD(settings, queue_timeout, NUMBER), .fallback = 10, .min = 0.1, .max = 3600,
     .help = "Seconds that a request without the token may wait for its turn, before it gets 503"},
    {FIELD(settings, simd, CHOICE), .choices = isa_names, .fallback = -1,
     .help = "The instruction set; by default the best that the processor has"},
    {FIELD(settings, public_url, TEXT),
     .help = "Where clients reach the server, such as https://example.com/terrain"},
    {FIELD(settings, token_file, TEXT),
     .help = "A file that holds the token, if not TERRAIND_TOKEN or the data folder's own"},
    {FIELD(settings, access_log, FLAG), .help = "Log a line for each request"},
    {FIELD(settings, config, TEXT), .help = "A JSON file of these settings, with _ for -"},
};

#define MIB ((size_t)1 << 20)
#define BYTES_PER_THREAD 128000000
#define BYTES_PER_CONNECTION 48000

/* The workers' half of the memory is for their worst case, and the rest is shared out in eighths.
 */
static void fit_to_machine(settings *s, resources r)
{
    size_t eighth = r.memory_bytes / 8;
    if (!s->threads)
        s->threads = (int)MAX(
            1, MIN((size_t)MIN(MAX_THREADS, r.processors), r.memory_bytes / BYTES_PER_THREAD));
    if (s->memory_cache < 0)
        s->memory_cache = (int64_t)MIN(256000000, eighth);
    if (!s->max_connections)
        s->max_connections = (int)MAX(16, MIN(4096, eighth / BYTES_PER_CONNECTION));
    s->memory = (memory_shares){MIN(32 * MIB * (size_t)MAX(8, s->threads), eighth),
                                MIN(256 * MIB, eighth), MIN(36 * MIB, eighth / 4)};
}

static bool is_plain_url(const char *url)
{
    for (const char *c = url; *c; c++)
        if (!isgraph((unsigned char)*c) || strchr("\"\\?#{}", *c))
            return false;
    return strncmp(url, "http://", 7) == 0 || strncmp(url, "https://", 8) == 0;
}

/* So that a path can follow it. */
static status drop_last_slash(const char **url, pool *p)
{
    size_t length = strlen(*url);
    char *copy = pool_alloc(p, length + 1);
    if (!copy)
        return STATUS_NO_MEMORY;
    *url = memcpy(copy, *url, length - ((*url)[length - 1] == '/'));
    return STATUS_OK;
}

static status read_database_file(settings *s, builder *b)
{
    buffer file = {0};
    status st = file_read(s->database_file, CONFIG_MAX_BYTES, &file, NULL, b->problem);
    const char *text = (const char *)file.bytes;
    size_t size = st == STATUS_OK ? text_trim(&text, file.size) : 0;
    char *url = pool_alloc(b->pool, size + 1);
    if (url && size)
        memcpy(url, text, size);
    s->database = url;
    buffer_release(&file);
    if (st != STATUS_OK)
        problem_locate(b->problem, "database_file");
    return url ? st : STATUS_NO_MEMORY;
}

/* No message quotes the URL, or the file's name, which may be the URL by mistake. */
static status find_database(settings *s, builder *b)
{
    if (s->database && s->database_file)
        return refuse(b->problem, STATUS_INVALID,
                      "give either database or database_file, not both");
    if (s->database_file)
        TRY(read_database_file(s, b));
    if (!s->database || strncmp(s->database, "postgresql://", 13) == 0 ||
        strncmp(s->database, "postgres://", 11) == 0)
        return STATUS_OK;
    return refuse(b->problem, STATUS_INVALID,
                  "%s must be a URL that starts with postgresql://; for SQLite, leave it out",
                  s->database_file ? "the text of database_file" : "database");
}

static status finish_settings(void *value, builder *b)
{
    settings *s = value;
    if (!s->cache_dir)
        s->cache_dir = s->data;
    TRY(find_database(s, b));
    fit_to_machine(s, resources_find(""));
    if (s->simd < 0)
        s->simd = isa_best();
    if (!isa_supported(s->simd))
        return refuse(b->problem, STATUS_INVALID,
                      "simd is \"%s\", but the best that this processor has is \"%s\"",
                      isa_names[s->simd], isa_names[isa_best()]);
    if (s->public_url && !is_plain_url(s->public_url))
        return refuse(b->problem, STATUS_INVALID,
                      "public_url is \"%s\", but must be like https://example.com/terrain",
                      s->public_url);
    return s->public_url ? drop_last_slash(&s->public_url, b->pool) : STATUS_OK;
}

const schema settings_schema = {SCHEMA(settings, settings_fields), .finish = finish_settings};

/* How one source of settings writes a key. */
typedef struct {
    const char *prefix;
    char separator;
    int (*letter)(int);
} spelling;

static const spelling as_flag = {"--", '-', tolower}, as_variable = {"TERRAIND_", '_', toupper};

static void spell(const spelling *how, const char *key, char text[SPELLING_SIZE])
{
    char *next = stpcpy(text, how->prefix);
    for (; *key; key++)
        *next++ = (char)(*key == '_' ? how->separator : how->letter(*key));
    *next = '\0';
}

static const field *find_spelt(const schema *s, const spelling *how, const char *text,
                               size_t length)
{
    char name[SPELLING_SIZE];
    for (size_t i = 0; s && i < s->field_count; i++) {
        spell(how, s->fields[i].name, name);
        if (strlen(name) == length && strncmp(name, text, length) == 0)
            return &s->fields[i];
    }
    return NULL;
}

static status refuse_flag(const char *text, size_t length, const schema *own_schema, problem *p)
{
    char flag[SPELLING_SIZE];
    snprintf(flag, sizeof flag, "%.*s", (int)length, text);
    const schema *schemas[] = {own_schema, &settings_schema};
    char names[64][SPELLING_SIZE], (*name)[SPELLING_SIZE] = names;
    suggestion guess = {.wrong = flag};

    for (size_t k = 0; k < COUNT_OF(schemas); k++)
        for (size_t i = 0; schemas[k] && i < schemas[k]->field_count; i++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a counted field exists. */
            spell(&as_flag, schemas[k]->fields[i].name, *name);
            suggestion_add(&guess, *name++);
        }
    return suggestion_refuse(&guess, p, STATUS_INVALID, flag, "flag");
}

/* Values by key, and what messages call each. */
typedef struct {
    json_t *values, *labels;
} gathered;

static void gather(gathered *g, const field *f, const spelling *how, const char *text)
{
    char label[SPELLING_SIZE];
    spell(how, f->name, label);
    json_object_set_new(g->labels, f->name, json_string(label));

    /* Unchecked, because a path need not be UTF-8. A flag for a list is repeated. */
    json_t *value = json_string_nocheck(text);
    if (f->type != FIELD_LIST)
        json_object_set_new(g->values, f->name, value);
    else if (json_object_get(g->values, f->name))
        json_array_append_new(json_object_get(g->values, f->name), value);
    else
        json_object_set_new(g->values, f->name, json_pack("[o]", value));
}

static status gather_flags(invocation *inv, char *const *arguments, const schema *own_schema,
                           gathered *common, gathered *own, problem *p)
{
    for (; *arguments; arguments++) {
        const char *flag = strcmp(*arguments, "-o") == 0 ? "--output" : *arguments;
        if (flag[0] != '-' || !flag[1]) {
            if (inv->operand_count == MAX_OPERANDS)
                return refuse(p, STATUS_INVALID, "at most %d operands are allowed", MAX_OPERANDS);
            inv->operands[inv->operand_count++] = flag;
            continue;
        }
        size_t length = strcspn(flag, "=");
        const field *own_field = find_spelt(own_schema, &as_flag, flag, length);
        const field *f =
            own_field ? own_field : find_spelt(&settings_schema, &as_flag, flag, length);
        if (!f) /* Its value may be a secret. */
            return refuse_flag(flag, length, own_schema, p);

        const char *text = flag[length]            ? flag + length + 1
                           : f->type == FIELD_FLAG ? "1"
                                                   : *++arguments;
        if (!text || (!flag[length] && strncmp(text, "--", 2) == 0))
            return refuse(p, STATUS_INVALID, "%s needs a value. %s", flag, f->help);
        gather(own_field ? own : common, f, &as_flag, text);
    }
    return STATUS_OK;
}

/* Other TERRAIND_* variables are left alone: Kubernetes makes some for a service of that name. */
static void gather_variables(gathered *g)
{
    char name[SPELLING_SIZE];
    for (const field *f = settings_fields; f < settings_fields + COUNT_OF(settings_fields); f++) {
        spell(&as_variable, f->name, name);
        const char *text = getenv(name);
        if (text && text[0] && !json_object_get(g->values, f->name))
            gather(g, f, &as_variable, text);
    }
}

static status gather_file(gathered *g, const char *path, problem *p)
{
    json_t *file = NULL, *value;
    status st = file_read_json(path, CONFIG_MAX_BYTES, &file, NULL, p);
    if (st == STATUS_OK && !json_is_object(file))
        st = refuse(p, STATUS_INVALID, "must be a JSON object");

    const char *key;
    json_object_foreach (file, key, value)
        if (!json_object_get(g->values, key)) {
            json_object_set(g->values, key, value);
            json_object_set_new(g->labels, key, json_sprintf("%s: %s", path, key));
        }
    json_decref(file);
    if (st != STATUS_OK)
        problem_locate(p, path);
    return st;
}

static status read_gathered(invocation *inv, const gathered *g, const schema *s, void *value,
                            problem *p)
{
    reader r = {
        {.pool = &inv->pool, p}, .from_text = true, .key_noun = "setting", .labels = g->labels};
    return reader_read(&r, s, g->values, value);
}

status invocation_read(invocation *inv, char *const *arguments, const schema *own_schema,
                       void *options, problem *p)
{
    gathered common = {json_object(), json_object()}, own = {json_object(), json_object()};
    *inv = (invocation){
        .values = json_pack("[oooo]", common.values, common.labels, own.values, own.labels)};
    if (!inv->values)
        return STATUS_NO_MEMORY;

    TRY(gather_flags(inv, arguments, own_schema, &common, &own, p));
    gather_variables(&common);
    const char *config = json_string_value(json_object_get(common.values, "config"));
    if (config)
        TRY(gather_file(&common, config, p));
    TRY(read_gathered(inv, &common, &settings_schema, &inv->settings, p));
    return own_schema ? read_gathered(inv, &own, own_schema, options, p) : STATUS_OK;
}

void invocation_release(invocation *inv)
{
    json_decref(inv->values);
    pool_release(&inv->pool);
}

void settings_describe(buffer *out, const schema *s)
{
    static const char *const placeholders[FIELD_INCLUDE + 1] = {
        [FIELD_NUMBER] = " N", [FIELD_INTEGER] = " N", [FIELD_BYTES] = " SIZE", [FIELD_FLAG] = ""};
    char flag[SPELLING_SIZE];

    for (const field *f = s->fields; f < s->fields + s->field_count; f++) {
        spell(&as_flag, f->name, flag);
        buffer_printf(out, "  %s", flag);
        if (f->type == FIELD_CHOICE)
            for (int i = 0; f->choices[i]; i++)
                buffer_printf(out, "%c%s", i ? '|' : ' ', f->choices[i]);
        else
            buffer_text(out, placeholders[f->type] ? placeholders[f->type] : " TEXT");

        buffer fallback = {0};
        if (describe_default(&fallback, f))
            buffer_printf(out, "  (default %s)", (char *)fallback.bytes);
        buffer_release(&fallback);
        buffer_printf(out, "\n      %s\n", f->help);
    }
}
