/* server/store/token_rows.h: a token, from the terms that it was asked for with, or from its row.
 */
#pragma once
#include "server/store/sql/database.h"
#include "server/store/token_table.h"

/* The rows of a deleted world stay until they are purged, and the join leaves them out. */
#define TOKEN_COLUMNS "SELECT t.hash, t.id, t.created_ms, t.terms, w.id, w.name"
#define TOKEN_COLUMN_COUNT 6
#define FROM_TOKENS " FROM tokens t JOIN worlds w ON w.id = t.world"

extern const schema token_request_schema;

/* Fills in what a request decides, for a token that has its time of creation. */
status token_read_terms(world_token *t, const json_t *json, problem *p);

/* STATUS_INVALID if the row is damaged. */
status token_from_row(sql_row *row, world_token *out);

/* Of the first column. False if that is no hash. */
bool token_hash_from_row(sql_row *row, token_hash *out);
