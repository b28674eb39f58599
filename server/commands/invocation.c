#include "server/commands/invocation.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/files.h"
#include "core/schema/describe.h"
#include "core/schema/reader.h"

#define SPELLING_SIZE 96

/* How one source of settings writes a key. */
typedef struct {
    const char *prefix;
    char separator;
    int (*letter)(int);
} spelling;

static const spelling as_flag = {"--", '-', tolower}, as_variable = {"TERRAIND_", '_', toupper};

static void spell(const spelling *how, const char *key, char text[SPELLING_SIZE])
{
    char *next = stpcpy(text, how->prefix);
    for (; *key; key++)
        *next++ = (char)(*key == '_' ? how->separator : how->letter(*key));
    *next = '\0';
}

static const field *find_spelt(const schema *s, const spelling *how, const char *text,
                               size_t length)
{
    char name[SPELLING_SIZE];
    for (size_t i = 0; s && i < s->field_count; i++) {
        spell(how, s->fields[i].name, name);
        if (strlen(name) == length && strncmp(name, text, length) == 0)
            return &s->fields[i];
    }
    return NULL;
}

static status refuse_flag(const char *text, size_t length, const schema *own_schema, problem *p)
{
    char flag[SPELLING_SIZE];
    snprintf(flag, sizeof flag, "%.*s", (int)length, text);
    const schema *schemas[] = {own_schema, &settings_schema};
    char names[64][SPELLING_SIZE], (*name)[SPELLING_SIZE] = names;
    suggestion guess = {.wrong = flag};

    for (size_t k = 0; k < COUNT_OF(schemas); k++)
        for (size_t i = 0; schemas[k] && i < schemas[k]->field_count; i++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a counted field exists. */
            spell(&as_flag, schemas[k]->fields[i].name, *name);
            suggestion_add(&guess, *name++);
        }
    return suggestion_refuse(&guess, p, STATUS_INVALID, flag, "flag");
}

/* Values by key, and what messages call each. */
typedef struct {
    json_t *values, *labels;
} gathered;

static void gather(gathered *g, const field *f, const spelling *how, const char *text)
{
    char label[SPELLING_SIZE];
    spell(how, f->name, label);
    json_object_set_new(g->labels, f->name, json_string(label));

    /* Unchecked, because a path need not be UTF-8. A flag for a list is repeated. */
    json_t *value = json_string_nocheck(text);
    if (f->type != FIELD_LIST)
        json_object_set_new(g->values, f->name, value);
    else if (json_object_get(g->values, f->name))
        json_array_append_new(json_object_get(g->values, f->name), value);
    else
        json_object_set_new(g->values, f->name, json_pack("[o]", value));
}

static status gather_flags(invocation *inv, char *const *arguments, const schema *own_schema,
                           gathered *common, gathered *own, problem *p)
{
    for (; *arguments; arguments++) {
        const char *flag = strcmp(*arguments, "-o") == 0 ? "--output" : *arguments;
        if (flag[0] != '-' || !flag[1]) {
            if (inv->operand_count == MAX_OPERANDS)
                return refuse(p, STATUS_INVALID, "at most %d operands are allowed", MAX_OPERANDS);
            inv->operands[inv->operand_count++] = flag;
            continue;
        }
        size_t length = strcspn(flag, "=");
        const field *own_field = find_spelt(own_schema, &as_flag, flag, length);
        const field *f =
            own_field ? own_field : find_spelt(&settings_schema, &as_flag, flag, length);
        if (!f) /* Its value may be a secret. */
            return refuse_flag(flag, length, own_schema, p);

        const char *text = flag[length]            ? flag + length + 1
                           : f->type == FIELD_FLAG ? "1"
                                                   : *++arguments;
        if (!text || (!flag[length] && strncmp(text, "--", 2) == 0))
            return refuse(p, STATUS_INVALID, "%s needs a value. %s", flag, f->help);
        gather(own_field ? own : common, f, &as_flag, text);
    }
    return STATUS_OK;
}

/* Other TERRAIND_* variables are left alone: Kubernetes makes some for a service of that name. */
static void gather_variables(gathered *g)
{
    char name[SPELLING_SIZE];
    for (size_t i = 0; i < settings_schema.field_count; i++) {
        const field *f = &settings_schema.fields[i];
        spell(&as_variable, f->name, name);
        const char *text = getenv(name);
        if (text && text[0] && !json_object_get(g->values, f->name))
            gather(g, f, &as_variable, text);
    }
}

static status gather_file(gathered *g, const char *path, problem *p)
{
    json_t *file = NULL, *value;
    status st = file_read_json(path, CONFIG_MAX_BYTES, &file, NULL, p);
    if (st == STATUS_OK && !json_is_object(file))
        st = refuse(p, STATUS_INVALID, "must be a JSON object");

    const char *key;
    json_object_foreach (file, key, value)
        if (!json_object_get(g->values, key)) {
            json_object_set(g->values, key, value);
            json_object_set_new(g->labels, key, json_sprintf("%s: %s", path, key));
        }
    json_decref(file);
    if (st != STATUS_OK)
        problem_locate(p, path);
    return st;
}

static status read_gathered(invocation *inv, const gathered *g, const schema *s, void *value,
                            problem *p)
{
    reader r = {
        {.pool = &inv->pool, p}, .from_text = true, .key_noun = "setting", .labels = g->labels};
    return reader_read(&r, s, g->values, value);
}

status invocation_read(invocation *inv, char *const *arguments, const schema *own_schema,
                       void *options, problem *p)
{
    gathered common = {json_object(), json_object()}, own = {json_object(), json_object()};
    *inv = (invocation){
        .values = json_pack("[oooo]", common.values, common.labels, own.values, own.labels)};
    if (!inv->values)
        return STATUS_NO_MEMORY;

    TRY(gather_flags(inv, arguments, own_schema, &common, &own, p));
    gather_variables(&common);
    const char *config = json_string_value(json_object_get(common.values, "config"));
    if (config)
        TRY(gather_file(&common, config, p));
    TRY(read_gathered(inv, &common, &settings_schema, &inv->settings, p));
    return own_schema ? read_gathered(inv, &own, own_schema, options, p) : STATUS_OK;
}

void invocation_release(invocation *inv)
{
    json_decref(inv->values);
    pool_release(&inv->pool);
}

void flags_describe(buffer *out, const schema *s)
{
    static const char *const placeholders[FIELD_INCLUDE + 1] = {
        [FIELD_NUMBER] = " N", [FIELD_INTEGER] = " N", [FIELD_BYTES] = " SIZE", [FIELD_FLAG] = ""};
    char flag[SPELLING_SIZE];

    for (const field *f = s->fields; f < s->fields + s->field_count; f++) {
        spell(&as_flag, f->name, flag);
        buffer_printf(out, "  %s", flag);
        if (f->type == FIELD_CHOICE)
            for (int i = 0; f->choices[i]; i++)
                buffer_printf(out, "%c%s", i ? '|' : ' ', f->choices[i]);
        else
            buffer_text(out, placeholders[f->type] ? placeholders[f->type] : " TEXT");

        buffer fallback = {0};
        if (describe_default(&fallback, f))
            buffer_printf(out, "  (default %s)", (char *)fallback.bytes);
        buffer_release(&fallback);
        buffer_printf(out, "\n      %s\n", f->help);
    }
}
