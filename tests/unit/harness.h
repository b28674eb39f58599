/* tests/unit/harness.h: cmocka, with tests that register themselves so that none is left unrun.
 *
 * A program that uses TEST needs no main. Its one optional argument picks tests, as in "*seam*". */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#define TEST(name)                                                 \
    static void name(void);                                        \
    static void run_##name(void **state)                           \
    {                                                              \
        (void)state;                                               \
        name();                                                    \
    }                                                              \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        harness_add(#name, run_##name);                            \
    }                                                              \
    static void name(void)

void harness_add(const char *name, CMUnitTestFunction test);

/* Calls release(thing) when the running test ends, however it ends. Returns the thing. */
void *until_test_ends(void *thing, void (*release)(void *));

/* Zeroed memory that lasts as long. */
void *test_memory(size_t count, size_t size);

/* Fails with a message, given as for printf. The abort tells analysers that fail() leaves. */
#define assert_that(condition, ...)   \
    do {                              \
        if (!(condition)) {           \
            print_error(__VA_ARGS__); \
            print_error("\n");        \
            fail();                   \
            abort();                  \
        }                             \
    } while (0)

/* Both ends are allowed, and NaN is not. */
#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        double value_ = (value), low_ = (low), high_ = (high);                                     \
        assert_that(value_ >= low_ && value_ <= high_, "%s is %.9g, outside %.9g to %.9g", #value, \
                    value_, low_, high_);                                                          \
    } while (0)

#define assert_near(value, expected, tolerance) \
    assert_between(value, (double)(expected) - (tolerance), (double)(expected) + (tolerance))

#define assert_ok(call) assert_int_equal(call, STATUS_OK)
