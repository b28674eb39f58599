/* tests/fuzz/fuzz.h: what the fuzzers share. A check that fails aborts, and libFuzzer saves the
 * input. */
#pragma once
#include "server/request/pipeline.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

void require(bool condition, const char *statement);

/* Ready for a job, with a budget so small that no input holds up the search. */
work *fuzz_work(void);

/* Has the built-in recipes, and no file, cache or thread. */
app *fuzz_app(void);

/* A refusal must blame the input, and say why. */
void require_verdict(status st, const problem *p);

/* A reply's body, which must be JSON. The caller owns the result. */
json_t *require_json(const reply *r);
