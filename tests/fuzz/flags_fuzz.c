/* The flags of the commands that take a place, with spaces between them. */
#include <stdlib.h>
#include <string.h>

#include "server/commands/command.h"
#include "tests/fuzz/fuzz.h"

extern const command preview_command, bake_command, warm_command;

static void read_flags(const command *c, char *const *arguments)
{
    void *options = calloc(1, c->options->size);
    invocation inv = {0};
    problem p = {0};
    require(options, "there is memory");
    require_verdict(invocation_read(&inv, arguments, c->options, options, &p), &p);
    invocation_release(&inv);
    free(options);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size), *rest = text, *arguments[32] = {0};

    /* These flags would open any file that the search happens to name. */
    if (!strstr(text, "config") && !strstr(text, "file")) {
        for (size_t i = 0; i + 1 < COUNT_OF(arguments); i++)
            arguments[i] = strsep(&rest, " \n");
        read_flags(&preview_command, arguments);
        read_flags(&bake_command, arguments);
        read_flags(&warm_command, arguments);
    }
    free(text);
    return 0;
}
