/* All that stands before the place of an error is good JSON, so it is enough to split that loosely
 * into tokens, and to look at the last two. */
#include "core/schema/json_mistakes.h"

#include <stdbool.h>
#include <string.h>

#include "core/base/ascii.h"
#include "core/base/numbers.h"

typedef struct {
    const char *start, *end;
} token;

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_in_word(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || is_one_of(c, "+-._$");
}

/* A string, a word or number, a character beyond ASCII, or one byte. Empty at the end of the
 * text. */
static token token_from(const char *next, const char *end)
{
    while (next < end && is_one_of(*next, " \t\r\n"))
        next++;
    if (next == end)
        return (token){end, end};

    const char *start = next++;
    if (*start == '"') {
        while (next < end && *next != '"')
            next += *next == '\\' && next + 1 < end ? 2 : 1;
        return (token){start, next + (next < end)};
    }
    while (next < end && (is_in_word(*start) ? is_in_word(*next) : (*next & 0xc0) == 0x80))
        next++;
    return (token){start, next};
}

/* `words` has a space after each. Case does not count. */
static bool is_among(token t, const char *words)
{
    size_t length = (size_t)(t.end - t.start);
    for (const char *word = words; *word; word = strchr(word, ' ') + 1)
        if (strcspn(word, " ") == length && ascii_same(word, t.start, length))
            return true;
    return false;
}

static const char *mistaken_word(token t)
{
    static const struct {
        const char *words, *mistake;
    } known[] = {
        {"/ # ", "JSON has no comments; remove this one"},
        {"' ", "JSON has no single quotes; use \"double quotes\""},
        {"` ", "JSON has no backticks; remove a Markdown fence, or use \"double quotes\""},
        {"\u201c \u201d \u201e \u2018 \u2019 ",
         "this is a curly quote, as word processors write; use straight \"double quotes\""},
        {"\u00a0 \u202f \u200b \ufeff \u3000 ",
         "this is a non-breaking or invisible space, as web pages have; delete it"},
        {"\u2212 \u2013 \u2014 ", "this is a typographic dash; write a minus as -"},
        {"nan -nan infinity -infinity +infinity inf -inf ",
         "JSON has no NaN or Infinity; give a finite number, or leave the key out"},
        {"none nil undefined ", "JSON spells an absent value null"},
        {"= ", "a key and its value are joined by a colon"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (is_among(t, known[i].words))
            return known[i].mistake;
    return NULL;
}

static const char *mistake_in(token before, token t, const json_error_t *error)
{
    char previous = before.start < before.end ? *before.start : '\0', first = *t.start;
    bool follows_value = is_one_of(previous, "\"]}") || is_in_word(previous);
    bool is_unreadable = strstr(error->text, "invalid token");

    if (mistaken_word(t))
        return mistaken_word(t);
    if (previous == ',' && is_one_of(first, "]}"))
        return "JSON allows no trailing comma; remove the comma after the last item";
    if (first == '"' && strstr(error->text, "invalid escape"))
        return "a backslash in a string starts an escape; write it as \\\\, or use / in a path";
    if (first == '"' && strstr(error->text, "unexpected newline"))
        return strncmp(t.start, "\"data:", MIN(6, (size_t)(t.end - t.start))) == 0
                   ? "a data: URI must be on one line, as `base64 -w0` writes it"
                   : "a string must end on its line; add the closing quote";
    if (follows_value && (is_one_of(first, "\"[{") || is_in_word(first)))
        return strstr(error->text, "':' expected") ? "a colon is missing after the key"
               : json_error_code(error) == json_error_end_of_input_expected
                   ? NULL
                   : "a comma is missing before this";
    if (is_among(t, "true false null ") && is_unreadable)
        return "JSON spells true, false and null in lower case";
    if (ascii_is_letter(first) || is_one_of(first, "_$"))
        return previous ? "a key or a text needs \"double quotes\" around it" : NULL;
    if (is_in_word(first) && !strstr(error->text, "string or '}' expected"))
        return previous ? "write a number like 5, -0.5 or 1e3, with no unit, + or leading zero"
                        : NULL;
    return NULL;
}

const char *json_mistake(const char *text, size_t size, const json_error_t *error)
{
    static const char lfs_pointer[] = "version https://git-lfs";
    if (size >= strlen(lfs_pointer) && memcmp(text, lfs_pointer, strlen(lfs_pointer)) == 0)
        return "this is a Git LFS pointer, and not the file itself; run `git lfs pull`";
    if (json_error_code(error) == json_error_premature_end_of_input)
        return "it ends too soon; it is cut short, or lacks a closing bracket or quote";
    if (json_error_code(error) == json_error_null_character)
        return "a string may not hold \\u0000; remove it";
    if (json_error_code(error) == json_error_duplicate_key)
        return NULL;

    const char *end = text + size, *place = text + MIN((size_t)error->position, size);
    token before = {text, text}, last = token_from(text, end);
    for (token next; (next = token_from(last.end, end)).start < place; last = next)
        before = last;
    return last.start < end ? mistake_in(before, last, error) : NULL;
}
