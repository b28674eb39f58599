/* tests/docs/reference.c: prints docs/NAME-reference.md from the tables of fields.
 *
 * Each schema gets one section, however many keys hold it. Its title is its own name, or else the
 * path of the first key that leads to it. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/brushes/batch.h"
#include "core/recipe.h"
#include "core/schema/describe.h"

static const struct subject {
    const char *name;
    const schema *root;
    const char *introduction;
} subjects[] = {
    {"recipe", &recipe_schema,
     "# Recipe reference\n\n"
     "Every key of a recipe. [Recipes](recipes.md) shows how they work together."},
    {"brush", &edit_batch_schema,
     "# Brush reference\n\n"
     "Every key of a batch of edits. [Brushes](brushes.md) shows how to use them."},
};

typedef struct {
    const schema *schema;
    const char *tag; /* The key that picks it, if it is a variant. */
    char title[128];
} section;

typedef struct {
    buffer text;
    section sections[256];
    size_t count;
} page;

/* The field that describes the innermost items of a list, and otherwise the field itself. */
static const field *innermost(const field *f)
{
    return f->item && f->type != FIELD_EITHER ? innermost(f->item) : f;
}

static const section *section_of(const page *p, const schema *s)
{
    for (size_t i = 0; i < p->count; i++)
        if (p->sections[i].schema == s)
            return &p->sections[i];
    return NULL;
}

static void collect_keys(page *p, const schema *s, const char *prefix);

static void collect(page *p, const schema *s, const char *tag, const char *prefix, const char *name)
{
    if (section_of(p, s))
        return;
    assert(p->count < COUNT_OF(p->sections));
    section *added = &p->sections[p->count++];
    *added = (section){s, .tag = tag};
    snprintf(added->title, sizeof added->title, "%s%s", prefix, name);

    char inner[sizeof added->title + 1];
    snprintf(inner, sizeof inner, "%s.", added->title);
    collect_keys(p, s, added == p->sections ? "" : inner);
}

static void collect_keys(page *p, const schema *s, const char *prefix)
{
    for (const field *key = s->fields; key < s->fields + s->field_count; key++) {
        const field *f = innermost(key);
        char path[sizeof p->sections[0].title];
        snprintf(path, sizeof path, "%s%s.", prefix, key->name);

        for (size_t i = 0; f->variants && f->variants[i]; i++)
            collect(p, f->variants[i], f->tag, path, f->variants[i]->name);
        if (!f->schema)
            continue;

        if (f->schema->name)
            collect(p, f->schema, NULL, "", f->schema->name);
        else if (f->type == FIELD_INCLUDE)
            collect_keys(p, f->schema, prefix);
        else
            collect(p, f->schema, NULL, prefix, key->name);
    }
}

static void write_link(page *p, const char *before, const schema *s)
{
    const section *target = section_of(p, s);
    assert(target);
    buffer_printf(&p->text, "%s[%s](#", before, target->title);
    for (const char *c = target->title; *c; c++)
        if (*c != '.')
            buffer_append(&p->text, c, 1);
    buffer_text(&p->text, ")");
}

static void write_allowed(page *p, const field *key)
{
    const field *f = innermost(key);
    describe_allowed(&p->text, key);
    if (f->schema)
        write_link(p, ": ", f->schema);
    for (size_t i = 0; f->variants && f->variants[i]; i++)
        write_link(p, i ? ", " : ": ", f->variants[i]);
}

static void write_default(buffer *out, const field *key)
{
    buffer value = {0};
    if (describe_default(&value, key))
        buffer_printf(out, "`%s`", (char *)value.bytes);
    else if (key->required)
        buffer_text(out, "required");
    else if (key->type == FIELD_FLAG)
        buffer_text(out, key->fallback != 0 ? "`true`" : "`false`");
    else if (key->fallback_text)
        buffer_text(out, "below");
    buffer_release(&value);
}

static void write_rows(page *p, const schema *s)
{
    for (const field *key = s->fields; key < s->fields + s->field_count; key++) {
        if (key->type != FIELD_INCLUDE) {
            buffer_printf(&p->text, "| `%s` | ", key->name);
            write_allowed(p, key);
            buffer_text(&p->text, " | ");
            write_default(&p->text, key);
            buffer_printf(&p->text, " | %s |\n", key->help);
        } else if (key->schema->name) {
            write_link(p, "| … | the keys of ", key->schema);
            buffer_text(&p->text, " | | |\n");
        } else {
            write_rows(p, key->schema);
        }
    }
}

/* A default that is too long for a table's cell. A list is printed an item to a line. */
static void write_long_default(const field *key, void *out)
{
    buffer brief = {0};
    bool fits = describe_default(&brief, key);
    buffer_release(&brief);
    if (fits || !key->fallback_text)
        return;

    json_t *list = json_loads(key->fallback_text, 0, NULL), *item;
    size_t i;
    assert(json_is_array(list));
    buffer_printf(out, "\nThe default of `%s`:\n\n```json\n[", key->name);
    json_array_foreach (list, i, item) {
        char *line = json_dumps(item, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        buffer_printf(out, "%s\n  %s", i ? "," : "", line);
        free(line);
    }
    buffer_text(out, "\n]\n```\n");
    json_decref(list);
}

static void write_section(page *p, const section *s)
{
    buffer_printf(&p->text, "\n## %s\n\n", s->title);
    if (s->tag)
        buffer_printf(&p->text, "With `\"%s\": \"%s\"`. ", s->tag, s->schema->name);
    if (s->schema->help)
        buffer_printf(&p->text, "%s.\n\n", s->schema->help);
    else if (s->tag)
        buffer_text(&p->text, "\n\n");
    buffer_text(&p->text, "| Key | Allowed | Default | Meaning |\n|---|---|---|---|\n");
    write_rows(p, s->schema);
    schema_each_field(s->schema, write_long_default, &p->text);
}

static bool print_page(const struct subject *s)
{
    static page p;
    collect(&p, s->root, NULL, "", s->root->name ? s->root->name : "body");

    buffer_printf(
        &p.text,
        "<!-- `make docs` writes this page from the tables of fields in the source. -->\n\n"
        "%s A key that is `null` counts as absent,\n"
        "and one that is not listed here is an error.\n",
        s->introduction);
    for (size_t i = 0; i < p.count; i++)
        write_section(&p, &p.sections[i]);
    return !p.text.failed && fputs((char *)p.text.bytes, stdout) >= 0;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < COUNT_OF(subjects); i++)
        if (strcmp(subjects[i].name, argv[1]) == 0)
            return print_page(&subjects[i]) ? EXIT_SUCCESS : EXIT_FAILURE;
    return EXIT_FAILURE;
}
