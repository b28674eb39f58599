#include "config/settings.h"

#include <ctype.h>
#include <string.h>

#include "config/files.h"
#include "config/resources.h"
#include "core/base/isa.h"
#include "core/schema/reader.h"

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
     .help = "Workers that generate; by default one for each processor, if each has 128MB and "
             "128MB are left"},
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
 * One worker's share is left free for large requests, which run even if they exceed their eighth.
 */
static void fit_to_machine(settings *s, resources r)
{
    size_t eighth = r.memory_bytes / 8, shares = MAX(2, r.memory_bytes / BYTES_PER_THREAD);
    if (!s->threads)
        s->threads = (int)MAX(1, MIN((size_t)MIN(MAX_THREADS, r.processors), shares - 1));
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
