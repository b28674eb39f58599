#include "server/commands/progress.h"

#include <stdio.h>
#include <unistd.h>

static const char bar[] = "##############################";

progress progress_begin(size_t total, const char *noun)
{
    return (progress){noun, total, .on_terminal = isatty(STDERR_FILENO)};
}

static size_t share(const progress *p, size_t done, size_t whole)
{
    return p->total ? done * whole / p->total : whole;
}

void progress_show(progress *p, size_t done)
{
    size_t width = sizeof bar - 1, tenths = share(p, done, 10);
    if (p->on_terminal)
        fprintf(stderr, "\r[%-*.*s] ", (int)width, (int)share(p, done, width), bar);
    else if (tenths == p->tenths_shown)
        return;
    p->tenths_shown = tenths;
    fprintf(stderr, "%3zu%%  %zu of %zu %s%s", share(p, done, 100), done, p->total, p->noun,
            p->on_terminal ? "" : "\n");
}

void progress_end(const progress *p)
{
    if (p->on_terminal)
        fputc('\n', stderr);
}
