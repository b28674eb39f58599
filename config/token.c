#include "config/token.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config/files.h"
#include "config/folders.h"
#include "config/random.h"
#include "core/base/digest.h"

#define WORLD_PREFIX "tdw_"
#define SHORTEST_REDACTED 8 /* Of its 32 digits, since a line may have been cut. */

static void print_random(char text[DIGEST_TEXT_SIZE])
{
    digest_print((digest){(uint64_t)random_id(), (uint64_t)random_id()}, text);
}

/* The message never quotes the token. */
static status take_token(const char *text, size_t size, char token[TOKEN_SIZE], problem *p)
{
    size = text_trim(&text, size);
    bool is_plain = size > 0 && size < TOKEN_SIZE;
    for (size_t i = 0; is_plain && i < size; i++)
        is_plain = isgraph((unsigned char)text[i]);
    if (!is_plain)
        return refuse(p, STATUS_INVALID,
                      "a token must be 1 to %d characters of printable ASCII, with no space",
                      TOKEN_SIZE - 1);
    snprintf(token, TOKEN_SIZE, "%.*s", (int)size, text);
    return STATUS_OK;
}

static status read_token(const char *path, char token[TOKEN_SIZE], problem *p)
{
    buffer text = {0};
    status st = file_read(path, CONFIG_MAX_BYTES, &text, NULL, p);
    if (st == STATUS_OK)
        st = take_token((const char *)text.bytes, text.size, token, p);
    buffer_release(&text);
    return st;
}

/* It gets its name only when it is whole, so that a crash leaves no empty token behind. */
static status create_token(const char *folder, char token[TOKEN_SIZE], problem *p)
{
    file_path unfinished = folder_file(folder, "token.new");
    print_random(token);

    unlink(unfinished.text);
    int file = open(unfinished.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool written =
        file >= 0 && dprintf(file, "%s\n", token) == DIGEST_TEXT_SIZE && fsync(file) == 0;
    if ((file >= 0 && close(file) != 0) || !written ||
        rename(unfinished.text, folder_file(folder, "token").text) != 0 || !folder_sync(folder))
        return refuse(p, STATUS_FAILED, "cannot be written: %s", strerror(errno));
    *p = (problem){0};
    return STATUS_OK;
}

bool token_is_given(const settings *s)
{
    const char *variable = getenv("TERRAIND_TOKEN");
    return s->token_file || (variable && variable[0]);
}

status token_find(const settings *s, bool may_create, char token[TOKEN_SIZE], problem *p)
{
    const char *variable = getenv("TERRAIND_TOKEN");
    bool from_variable = !s->token_file && token_is_given(s);
    file_path own = folder_file(s->data, "token");
    const char *source = from_variable   ? "TERRAIND_TOKEN"
                         : s->token_file ? s->token_file
                                         : own.text;

    status st = from_variable ? take_token(variable, strlen(variable), token, p)
                              : read_token(source, token, p);
    if (st == STATUS_NOT_FOUND && !s->token_file)
        st = may_create ? create_token(s->data, token, p)
                        : refuse(p, st,
                                 "no such file; run this in the folder where the server was "
                                 "started, or give its --data. A server that has never run has no "
                                 "token yet");
    if (st != STATUS_OK)
        problem_locate(p, source);
    return st;
}

void token_for_world(char token[TOKEN_SIZE])
{
    print_random(stpcpy(token, WORLD_PREFIX));
}

/* Of a database's URL that was typed in the wrong place: from the colon after the user to the last
 * @ of the word, or to its end, as a message may have cut it short. */
static void redact_passwords(char *text)
{
    for (char *url = text; (url = strstr(url, "postgres")); url++) {
        char *end = url + strcspn(url, " \""), *scheme_end = strstr(url, "://");
        if (!scheme_end || scheme_end >= end || strncmp(scheme_end, "://USER:", 8) == 0)
            continue;
        char *colon = memchr(scheme_end + 1, ':', (size_t)(end - scheme_end - 1));
        char *at = colon ? memrchr(colon, '@', (size_t)(end - colon)) : NULL;
        if (colon)
            memset(colon + 1, '*', (size_t)((at ? at : end) - colon - 1));
    }
}

void secrets_redact(char *text)
{
    redact_passwords(text);
    while ((text = strstr(text, WORLD_PREFIX))) {
        text += strlen(WORLD_PREFIX);
        size_t digits = strspn(text, "0123456789abcdef");
        if (digits >= SHORTEST_REDACTED)
            memset(text, '*', digits);
    }
}

bool token_has_world_prefix(const char *token)
{
    return strncmp(token, WORLD_PREFIX, strlen(WORLD_PREFIX)) == 0;
}

token_hash token_hash_of(const char *token)
{
    token_hash hash;
    sha256(token, strlen(token), hash.bytes);
    return hash;
}

/* The time that it takes could tell only of a hash, from which no token follows. */
bool token_hashes_match(const token_hash *a, const token_hash *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

const char *token_in_header(const char *authorization)
{
    if (!authorization || strncasecmp(authorization, "Bearer ", 7) != 0)
        return NULL;
    return authorization + 7 + strspn(authorization + 7, " ");
}
