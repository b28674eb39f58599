#include "server/store/sql/worlds_db.h"

#include <stdio.h>

#include "tests/unit/support.h"

TEST(a_connection_holds_any_number_of_statements)
{
    static char statements[100][24];
    database *db;
    assert_ok(worlds_db_open(&db, ":memory:", true, &(problem){0}));
    for (int round = 0; round < 2; round++)
        for (int k = 0; k < (int)COUNT_OF(statements); k++) {
            snprintf(statements[k], sizeof *statements, "SELECT %d", k);
            assert_int_equal(column_integer(database_row(db, statements[k], ""), 0), k);
        }
    database_close(db);
}
