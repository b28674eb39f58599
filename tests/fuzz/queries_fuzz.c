/* The body of a query, sent both for points and for rays. */
#include "tests/fuzz/fuzz.h"

static void post(const char *path, const uint8_t *bytes, size_t size)
{
    exchange x = {.app = fuzz_app(), .request = {"POST", path}};
    work *w = fuzz_work();
    require(pipeline_admit(&x) == PHASE_RECEIVING, "the route exists");
    require(pipeline_receive(&x, (const char *)bytes, size) == PHASE_RECEIVING, "the body fits");
    require(pipeline_start(&x) == PHASE_STARTING, "the body is left to a worker");
    x.product.work_left = w->budget;

    status st = pipeline_run_more(&x, w);
    require_verdict(st, &x.problem);
    if (st == STATUS_OK)
        json_decref(require_json(&x.reply));
    exchange_release(&x);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    post("/v1/worlds/lowpoly:1/points", bytes, size);
    post("/v1/worlds/lowpoly:1/raycasts", bytes, size);
    return 0;
}
