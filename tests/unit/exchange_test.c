#include "server/request/exchange.h"

#include <stdio.h>

#include "tests/unit/support.h"

TEST(a_reply_holds_any_number_of_headers_and_each_name_once)
{
    static char names[20][16];
    exchange x = {0};
    for (int round = 0; round < 2; round++)
        for (int k = 0; k < (int)COUNT_OF(names); k++) {
            snprintf(names[k], sizeof *names, "X-%d", k);
            assert_ok(reply_header(&x, names[k], "%d", round));
        }
    size_t count = 0;
    for (const header *h = x.reply.headers; h; h = h->next, count++)
        assert_string_equal(h->value, "1");
    assert_int_equal(count, COUNT_OF(names));
    exchange_release(&x);
}
