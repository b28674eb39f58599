/* server/commands/check.c: validates recipe files. */
#include <stdio.h>

#include "server/commands/command.h"
#include "server/failure.h"
#include "server/log.h"

static bool check_file(const char *path)
{
    loaded_recipe *r;
    problem p = {0};
    status st = recipe_from_file(path, &r, &p);
    if (st != STATUS_OK) {
        log_failure("%s: %s", path, failure_detail(st, &p));
        return false;
    }
    char fingerprint[DIGEST_TEXT_SIZE];
    digest_print(r->recipe.fingerprint, fingerprint);
    printf("%s: ok, range %g to %g m, fingerprint %s\n", path, r->recipe.range.min,
           r->recipe.range.max, fingerprint);
    recipe_release(r);
    return true;
}

static status check(const invocation *inv, const void *options, problem *p)
{
    int wrong = 0;
    (void)options;
    for (int i = 0; i < inv->operand_count; i++)
        wrong += !check_file(inv->operands[i]);
    return wrong ? refuse(p, STATUS_INVALID, "%d of %d not valid", wrong, inv->operand_count)
                 : STATUS_OK;
}

const command check_command = {"check", "FILE...",    "Validate recipes",
                               1,       MAX_OPERANDS, .run = check};
