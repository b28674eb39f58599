/* tests/unit/wasm_libc_test.c: what the WebAssembly module has in place of the C library's
 * functions, held against this machine's. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/base/hash.h"
#include "tests/unit/support.h"

int small_vsnprintf(char *restrict text, size_t size, const char *restrict format, va_list given);
void *small_memcpy(void *restrict destination, const void *restrict source, size_t size);
void *small_memmove(void *destination, const void *source, size_t size);
void *small_memset(void *destination, int value, size_t size);
void small_qsort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));
char *small_strstr(const char *text, const char *needle);

/* These come after the headers, and so rename only what the port defines. */
#define vsnprintf small_vsnprintf
#define memcpy small_memcpy
#define memmove small_memmove
#define memset small_memset
#define qsort small_qsort
#define strstr small_strstr
#include "tools/ports/wasm/qsort.c"     /* NOLINT(bugprone-suspicious-include) */
#include "tools/ports/wasm/string.c"    /* NOLINT(bugprone-suspicious-include) */
#include "tools/ports/wasm/vsnprintf.c" /* NOLINT(bugprone-suspicious-include) */
#undef vsnprintf
#undef memcpy
#undef memmove
#undef memset
#undef qsort
#undef strstr

__attribute__((format(printf, 2, 3))) static void assert_prints_alike(size_t size,
                                                                      const char *format, ...)
{
    char own[400] = "untouched", expected[400] = "untouched";
    va_list first, second;
    va_start(first, format);
    va_copy(second, first);
    int length = small_vsnprintf(own, size, format, first);
    assert_int_equal(length, vsnprintf(expected, size, format, second));
    assert_string_equal(own, expected);
    va_end(first);
    va_end(second);
}

static void assert_real_prints_alike(double value)
{
    assert_prints_alike(400, "%g %.0g %.15g %.17g %+e %.0e", value, value, value, value, value,
                        value);
    assert_prints_alike(400, "%.*g %12.3g", (int)random_between(1, 20), value, value);
    assert_prints_alike(400, "%.*f", (int)random_between(0, 9), value);
}

TEST(doubles_print_to_the_last_digit)
{
    const double edges[] = {
        0,    -0.0, 0.5,     1.5,     2.5,          9.5,       0.05, 999999.5, 1e-5, 0.000099999995,
        1e15, 1e23, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, -INFINITY, NAN};
    for (size_t k = 0; k < COUNT_OF(edges); k++)
        assert_real_prints_alike(edges[k]);
    for (uint64_t k = 0; k < 10000; k++) {
        double any;
        memcpy(&any, &(uint64_t){hash_with(1, k)}, sizeof any);
        assert_real_prints_alike(any);
        assert_real_prints_alike((double)random_between(-1000000, 1000000) / 1000);
        assert_real_prints_alike((double)random_between(-100000, 100000) / 64); /* Ties. */
    }
}

TEST(whole_numbers_and_texts_print_alike_in_any_room)
{
    for (size_t size = 0; size < 130; size++) {
        assert_prints_alike(size, "%d %i %lld %llu %zu %td", 0, -7, (long long)INT64_MIN, ~0ull,
                            size, (ptrdiff_t)-3);
        assert_prints_alike(size, "%02x \\u%04X %05d|%5d|%-5d|%+d 100%%", 10, 0xabc, -42, -42, 42,
                            1);
        assert_prints_alike(size, "%c %s %.3s %.*s %.0s|%6s|%-*s|", 'a', "", "abcdef", 9, "ab",
                            "ab", "ab", 4, "ab");
    }
}

TEST(bytes_move_at_any_overlap)
{
    for (int round = 0; round < 5000; round++) {
        uint8_t own[128], expected[128];
        int64_t to = random_between(0, 63), from = random_between(0, 63);
        size_t size = (size_t)random_between(0, 64);
        for (size_t k = 0; k < sizeof own; k++)
            own[k] = expected[k] = (uint8_t)k;
        assert_ptr_equal(small_memmove(own + to, own + from, size), own + to);
        memmove(expected + to, expected + from, size);
        assert_memory_equal(own, expected, sizeof own);
        assert_ptr_equal(small_memset(own + from, round, size), own + from);
        memset(expected + from, round, size);
        assert_memory_equal(own, expected, sizeof own);
    }
}

TEST(a_needle_is_found_at_its_first_place)
{
    const char *text = "aababc", *needles[] = {"", "a", "ab", "abc", "c", "cd", "aababcd"};
    for (size_t k = 0; k < COUNT_OF(needles); k++)
        assert_ptr_equal(small_strstr(text, needles[k]), strstr(text, needles[k]));
}

static int by_three_bytes(const void *a, const void *b)
{
    return memcmp(a, b, 3);
}

TEST(lists_of_any_length_are_sorted)
{
    for (size_t count = 0; count < 100; count++) {
        uint8_t own[300], expected[300];
        for (size_t k = 0; k < sizeof own; k++)
            own[k] = expected[k] = (uint8_t)random_between(0, 3);
        small_qsort(own, count, 3, by_three_bytes);
        qsort(expected, count, 3, by_three_bytes);
        assert_memory_equal(own, expected, sizeof own);
    }
}
