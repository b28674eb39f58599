#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUZZ_BUDGET (WORK_BUDGET / 50000)

void require(bool condition, const char *statement)
{
    if (condition)
        return;
    fprintf(stderr, "It is not true that %s.\n", statement);
    abort();
}

work *fuzz_work(void)
{
    static work *w;
    if (!w)
        w = work_create(isa_best());
    require(w, "there is memory");
    work_reset(w);
    w->budget = FUZZ_BUDGET;
    return w;
}

app *fuzz_app(void)
{
    static const settings without_files = {.data = "tests/fuzz/no-data"};
    static app *a;
    if (!a)
        require(app_create(&a, &without_files, APP_VISITOR, &(problem){0}) == STATUS_OK,
                "the app starts");
    return a;
}

void require_verdict(status st, const problem *p)
{
    require(st == STATUS_OK || st == STATUS_TOO_COSTLY || (st == STATUS_INVALID && p->detail[0]),
            "the input is taken, too costly, or refused with a reason");
}

void require_library_verdict(terraind_status st, const terraind_error *error)
{
    require(st == TERRAIND_OK || (st != TERRAIND_NO_MEMORY && error->message[0]),
            "the input is taken, or refused with a reason");
}

json_t *require_json(const reply *r)
{
    json_t *json = json_loadb((const char *)r->body->bytes, r->body->size, 0, NULL);
    require(json, "the reply is JSON");
    return json;
}

static bool is_in_number(uint8_t c)
{
    return c && strchr("-.0123456789", c);
}

/* Nearly any change of bytes breaks JSON, and then tries nothing but its parser. So one mutation in
 * four gives a number another value, of the kind that lies at the edge of a rule. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed)
{
    static const char *const numbers[] = {"0",    "1",      "-1",         "2",           "3",
                                          "16",   "-33",    "0.05",       "0.5",         "1e-30",
                                          "1000", "100000", "2147483647", "-2147483648", "1e13"};
    if (size == 0 || rand_r(&seed) % 4)
        return LLVMFuzzerMutate(bytes, size, max_size);

    const char *number = numbers[(size_t)rand_r(&seed) % COUNT_OF(numbers)];
    size_t start = (size_t)rand_r(&seed) % size, length = strlen(number);
    while (start < size && !is_in_number(bytes[start]))
        start++;
    size_t end = start;
    while (start > 0 && is_in_number(bytes[start - 1]))
        start--;
    while (end < size && is_in_number(bytes[end]))
        end++;
    if (start == end || size + length > max_size)
        return LLVMFuzzerMutate(bytes, size, max_size);

    memmove(bytes + start + length, bytes + end, size - end);
    memcpy(bytes + start, number, length); // NOLINT(bugprone-not-null-terminated-result)
    return size - (end - start) + length;
}
