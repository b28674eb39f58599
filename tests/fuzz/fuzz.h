/* tests/fuzz/fuzz.h: what the fuzzers share. A check that fails aborts, and libFuzzer saves the
 * input. */
#pragma once
#include "core/terraind.h"
#include "server/request/pipeline.h"

/* Cheap ground, with one kind of object. */
#define SMALL_RECIPE                                                                \
    "{\"tile_size\": 16, \"objects\": [{\"kind\": \"hut\", \"per_tile\": [2, 2]}]," \
    " \"layers\": [{\"type\": \"noise\", \"amplitude\": 2, \"octaves\": 1, \"base\": 5}]}"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);

void require(bool condition, const char *statement);

/* Ready for a job, with a budget so small that no input holds up the search. */
work *fuzz_work(void);

/* Has the built-in recipes, and no file, cache or thread. */
app *fuzz_app(void);

/* A refusal must blame the input, and say why. */
void require_verdict(status st, const problem *p);
void require_library_verdict(terraind_status st, const terraind_error *error);

/* A reply's body, which must be JSON. The caller owns the result. */
json_t *require_json(const reply *r);
