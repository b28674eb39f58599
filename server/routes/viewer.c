/* server/routes/viewer.c: the files of server/viewer/. */
#include <stdio.h>
#include <string.h>

#include "core/base/embedded.h"
#include "server/request/route.h"

extern const embedded_file viewer_files[];

static const struct {
    const char *ending, *type;
} media_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static const char *media_type_of(const char *name)
{
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(media_types); i++)
        if (strcmp(ending, media_types[i].ending) == 0)
            return media_types[i].type;
    return "text/plain; charset=utf-8";
}

/* The query is the page's own business, and links gain parameters as they are passed around. */
static status plan_file(exchange *x, const char *name)
{
    const embedded_file *file = viewer_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name)
        return STATUS_NOT_FOUND;

    *PLAN_OF(x, embedded_file) = *file;
    reply_type(x, media_type_of(file->name), true);
    exchange_key(x, file->start, embedded_size(file));
    return STATUS_OK;
}

static status plan_page(exchange *x)
{
    return plan_file(x, "index.html");
}

static status plan_loose_file(exchange *x)
{
    return plan_file(x, exchange_segment(x, "file"));
}

static status plan_source(exchange *x)
{
    char name[URL_MAX_SIZE];
    snprintf(name, sizeof name, "%s/%s", exchange_segment(x, "folder"),
             exchange_segment(x, "source"));
    return plan_file(x, name);
}

static status produce_file(exchange *x, work *w, buffer *out)
{
    const embedded_file *file = PLAN_OF(x, embedded_file);
    (void)w;
    buffer_append(out, file->start, embedded_size(file));
    return buffer_status(out);
}

const route page_route = {
    {"GET", "/", "The viewer", .media_type = "text/html"}, plan_page, produce_file};
const route viewer_file_route = {
    {"GET", "/viewer/{file}", "A part of the viewer", .media_type = "*/*"},
    plan_loose_file,
    produce_file};
const route viewer_source_route = {
    {"GET", "/viewer/{folder}/{source}", "A module or shader of the viewer", .media_type = "*/*"},
    plan_source,
    produce_file};
