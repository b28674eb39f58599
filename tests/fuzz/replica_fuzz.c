/* The reply to a request for blocks, given to a replica, which is then read. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/products/formats/blocks_bin.h"
#include "tests/fuzz/fuzz.h"

static terraind_world *open_replica(void)
{
    static char description[1000];
    terraind_world *opened;
    if (!description[0]) {
        terraind_info info;
        require(terraind_open(&opened, SMALL_RECIPE, "1", NULL, NULL) == TERRAIND_OK,
                "the recipe is valid");
        terraind_describe(opened, &info);
        terraind_close(opened);
        snprintf(description, sizeof description,
                 "{\"seed\": \"1\", \"revision\": 0, \"cursor\": \"0-0\", \"fingerprint\": \"%s\", "
                 "\"recipe\": %s}",
                 info.fingerprint, SMALL_RECIPE);
    }
    require(terraind_replica_open(&opened, description, NULL, NULL) == TERRAIND_OK,
            "the replica opens");
    return opened;
}

/* A reply is taken only if it bears the tag of the request, which the search would never guess. */
static void copy_tag(terraind_world *replica, uint8_t *answer)
{
    terraind_bytes asked;
    require(terraind_replica_request(replica, &asked, NULL) == TERRAIND_OK, "it makes a request");
    json_t *json = json_loads((const char *)asked.data, 0, NULL);
    require(json, "the request is JSON");
    int64_t tag = json_integer_value(json_object_get(json, "tag"));
    memcpy(answer + offsetof(blocks_header, tag), &tag, sizeof tag);
    json_decref(json);
    terraind_free(&asked);
}

static void read_from(terraind_world *replica)
{
    static const char *const paths[] = {"tiles/0/0/0/mesh.bin", "tiles/0/0/0/objects.json"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        terraind_bytes made;
        terraind_error error = {0};
        require_library_verdict(terraind_get(replica, paths[i], &made, &error), &error);
        terraind_free(&made);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    terraind_world *replica = open_replica();
    uint8_t *answer = malloc(size);
    require(answer, "there is memory");
    memcpy(answer, bytes, size);

    /* The second time, it replaces what the first brought. */
    terraind_status st = TERRAIND_OK;
    for (int round = 0; round < 2 && st == TERRAIND_OK; round++) {
        terraind_error error = {0};
        if (size >= sizeof(blocks_header))
            copy_tag(replica, answer);
        st = terraind_replica_update(replica, answer, size, &error);
        require_library_verdict(st, &error);
    }
    if (st == TERRAIND_OK)
        read_from(replica);
    terraind_close(replica);
    free(answer);
    return 0;
}
