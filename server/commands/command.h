/* server/commands/command.h: what a command provides. To add one, add its row to main.c. */
#pragma once
#include "server/app.h"
#include "server/commands/invocation.h"

typedef struct {
    const char *name, *operands, *help;
    int min_operands, max_operands;
    const schema *options; /* Optional: flags of its own. */
    status (*run)(const invocation *inv, const void *options, problem *p);
} command;
