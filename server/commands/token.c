/* server/commands/token.c: prints the token. */
#include "config/token.h"

#include <stdio.h>

#include "server/commands/command.h"

static status print_token(const invocation *inv, const void *options, problem *p)
{
    char token[TOKEN_SIZE];
    (void)options;
    TRY(token_find(&inv->settings, false, token, p));
    puts(token);
    return STATUS_OK;
}

const command token_command = {"token", "", "Print the token that writing needs",
                               .run = print_token};
