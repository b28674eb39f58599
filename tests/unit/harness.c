#include "tests/unit/harness.h"

enum { MAX_TESTS = 256 };

static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;

static struct held {
    struct held *earlier;
    void *thing;
    void (*release)(void *);
} * newest;

void *until_test_ends(void *thing, void (*release)(void *))
{
    struct held *h = malloc(sizeof *h);
    if (!thing || !h)
        abort();
    *h = (struct held){newest, thing, release};
    newest = h;
    return thing;
}

void *test_memory(size_t count, size_t size)
{
    return until_test_ends(calloc(count + 1, size), free);
}

static int release_held(void **state)
{
    (void)state;
    while (newest) {
        struct held *h = newest;
        newest = h->earlier;
        h->release(h->thing);
        free(h);
    }
    return 0;
}

void harness_add(const char *name, CMUnitTestFunction test)
{
    if (test_count == MAX_TESTS)
        abort();
    tests[test_count++] = (struct CMUnitTest){name, test, .teardown_func = release_held};
}

/* Weak, so that a program may bring its own. */
__attribute__((weak)) int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return test_count == 0 || _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) != 0;
}
