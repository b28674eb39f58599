/* tests/e2e/support/library.c: lets a test call the library, through a pair of pipes.
 *
 * A call is a line "VERB SIZE", and SIZE bytes. The answer is a line "STATUS SIZE", and the bytes
 * of the result or of the message. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/terraind.h"

static terraind_world *world;

static terraind_status call(const char *verb, char *text, size_t size, terraind_bytes *out,
                            terraind_error *error)
{
    char *second = text + strlen(text) + 1;
    if (strcmp(verb, "open") == 0)
        return terraind_open(&world, text, second, NULL, error);
    if (strcmp(verb, "import") == 0)
        return terraind_import(&world, text, size, NULL, error);
    if (strcmp(verb, "replica_open") == 0)
        return terraind_replica_open(&world, text, NULL, error);
    if (strcmp(verb, "get") == 0)
        return terraind_get(world, text, out, error);
    if (strcmp(verb, "post") == 0)
        return terraind_post(world, text, second, out, error);
    if (strcmp(verb, "edit") == 0)
        return terraind_edit(world, text, out, error);
    if (strcmp(verb, "export") == 0)
        return terraind_export(world, out, error);
    if (strcmp(verb, "replica_request") == 0)
        return terraind_replica_request(world, out, error);
    if (strcmp(verb, "replica_update") == 0)
        return terraind_replica_update(world, text, size, error);
    abort();
}

int main(void)
{
    char line[64];
    while (fgets(line, sizeof line, stdin)) {
        char *digits = strchr(line, ' ');
        *digits++ = '\0';
        size_t size = strtoul(digits, NULL, 10);
        char *text = calloc(size + 2, 1);
        if (!text || fread(text, 1, size, stdin) != size)
            abort();

        terraind_bytes out = {0};
        terraind_error error;
        terraind_status st = call(line, text, size, &out, &error);
        size = st == TERRAIND_OK ? out.size : strlen(error.message);
        printf("%d %zu\n", (int)st, size);
        if (size)
            fwrite(st == TERRAIND_OK ? (char *)out.data : error.message, 1, size, stdout);
        fflush(stdout);
        terraind_free(&out);
        free(text);
    }
    terraind_close(world);
    return 0;
}
