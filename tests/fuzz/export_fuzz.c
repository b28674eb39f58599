/* An export, which the library imports. A seed has | where its lines end. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

static void check_round_trip(terraind_world *first)
{
    terraind_bytes exported;
    terraind_world *second;
    require(terraind_export(first, &exported, NULL) == TERRAIND_OK, "what was imported exports");
    require(terraind_import(&second, exported.data, exported.size, NULL, NULL) == TERRAIND_OK,
            "an export imports");

    terraind_info before, after;
    terraind_describe(first, &before);
    terraind_describe(second, &after);
    require(before.revision == after.revision && !strcmp(before.fingerprint, after.fingerprint),
            "the second world is the first");
    terraind_close(second);
    terraind_free(&exported);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    uint8_t *text = malloc(size + 1);
    require(text, "there is memory");
    for (size_t i = 0; i < size; i++)
        text[i] = bytes[i] == '|' ? '\n' : bytes[i];

    terraind_world *imported;
    terraind_error error = {0};
    terraind_status st = terraind_import(&imported, text, size, NULL, &error);
    require_library_verdict(st, &error);
    if (st == TERRAIND_OK)
        check_round_trip(imported);
    terraind_close(imported);
    free(text);
    return 0;
}
