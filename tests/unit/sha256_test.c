/* tests/unit/sha256_test.c: against what other implementations give. */
#include "config/sha256.h"

#include <stdio.h>
#include <string.h>

#include "tests/unit/support.h"

TEST(every_way_of_padding_gives_the_standard_hash)
{
    const struct {
        size_t size;
        const char *hash;
    } known[] = {
        {0, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
        {55, "9f4390f8d30c2dd92ec9f095b65e2b9ae9b0a925a5258e241c9f1e910f734318"},
        {56, "b35439a4ac6f0948b6d6f9e3c6af0f5f590ce20f1bde7090ef7970686ec6738a"},
        {64, "ffe054fe7ae0cb6dc65c3af9b61d5209f439851db43d0ba5997337df154668eb"},
        {200, "c2a908d98f5df987ade41b5fce213067efbcc21ef2240212a41e54b5e7c28ae5"},
    };
    char text[200];
    memset(text, 'a', sizeof text);
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        uint8_t hash[SHA256_BYTES];
        char printed[2 * SHA256_BYTES + 1];
        sha256(text, known[k].size, hash);
        for (size_t at = 0; at < SHA256_BYTES; at++)
            snprintf(printed + 2 * at, 3, "%02x", hash[at]);
        assert_string_equal(printed, known[k].hash);
    }
}
