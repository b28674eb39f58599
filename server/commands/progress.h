/* server/commands/progress.h: how far a command has come, on standard error.
 *
 * A terminal gets a bar that is redrawn in place. A log gets a line for each tenth. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *noun;
    size_t total, tenths_shown;
    bool on_terminal;
} progress;

progress progress_begin(size_t total, const char *noun);
void progress_show(progress *p, size_t done);
void progress_end(const progress *p);
