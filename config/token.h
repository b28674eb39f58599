/* config/token.h: the secret that writing needs. */
#pragma once
#include "config/settings.h"
#include "core/base/digest.h"

#define TOKEN_SIZE 256

/* From TERRAIND_TOKEN, the token file, or the data folder's own, which is made if may_create. */
status token_find(const settings *s, bool may_create, char token[TOKEN_SIZE], problem *p);

/* Only this is kept, so comparing takes the same time however much of a guess is right. */
digest token_digest(const char *token);

typedef enum {
    CREDENTIAL_NONE, /* Or one of another scheme, such as the Basic that a proxy forwards. */
    CREDENTIAL_WRONG,
    CREDENTIAL_VALID,
} credential;

/* What an Authorization header, which may be NULL, holds. */
credential token_check(digest expected, const char *authorization);
