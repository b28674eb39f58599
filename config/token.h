/* config/token.h: the secrets that writing needs: the server's token, and those of worlds. */
#pragma once
#include <stdint.h>

#include "config/settings.h"
#include "config/sha256.h"

#define TOKEN_SIZE 256

/* The server's: from TERRAIND_TOKEN, the token file, or the data folder's own, which is made if
 * may_create. */
status token_find(const settings *s, bool may_create, char token[TOKEN_SIZE], problem *p);

/* A new one for a world. It has a prefix, by which people and secrets_redact know it. */
void token_for_world(char token[TOKEN_SIZE]);
bool token_has_world_prefix(const char *token);

/* Overwrites any world's token, and the password of a database's URL, in the text. */
void secrets_redact(char *text);

/* Its SHA-256, which is all that is kept. A world's token is 128 random bits, so it needs no salt
 * or stretching. */
typedef struct {
    uint8_t bytes[SHA256_BYTES];
} token_hash;

token_hash token_hash_of(const char *token);
bool token_hashes_match(const token_hash *a, const token_hash *b);

/* The token in an Authorization header. NULL if the header is NULL, or has another scheme, such as
 * the Basic that a proxy forwards. */
const char *token_in_header(const char *authorization);

/* Whether the operator gives it, so that it is not the data folder's own. */
bool token_is_given(const settings *s);
