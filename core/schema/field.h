/* core/schema/field.h: tables that describe a struct to the outside world.
 *
 * Whatever has parameters declares them beside its code. Reading JSON, query strings and settings,
 * the error messages and the reference all come from these tables. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "core/base/digest.h"
#include "core/base/numbers.h"
#include "core/base/pool.h"
#include "core/base/status.h"

typedef struct field field;
typedef struct schema schema;
typedef struct builder builder;

typedef enum {
    FIELD_NUMBER,   /* float or double */
    FIELD_INTEGER,  /* int or int64_t */
    FIELD_BYTES,    /* int64_t, written as 1048576 or "1MB" */
    FIELD_FLAG,     /* bool */
    FIELD_CHOICE,   /* int: an index into `choices` */
    FIELD_NAME,     /* char[NAME_SIZE]: 1 to 64 of A-Z a-z 0-9 _ - */
    FIELD_TEXT,     /* const char *, NULL when absent */
    FIELD_COLOR,    /* float[3] from 0 to 1, written as "#rrggbb" */
    FIELD_TUPLE,    /* An array that is filled with `item`s */
    FIELD_LIST,     /* LIST of `item`s, from `min` to `max` of them */
    FIELD_TABLE,    /* The same, written as an object. An item starts with its key, a NAME */
    FIELD_OBJECT,   /* A struct of `schema`; when absent, all of it is defaults */
    FIELD_OPTIONAL, /* A pointer to such a struct, NULL when absent */
    FIELD_VARIANT,  /* variant: an object whose `tag` key picks one of `variants` */
    FIELD_EITHER,   /* Whichever of `item[0]` and `item[1]` the value looks like */
    FIELD_INCLUDE,  /* A struct of `schema` whose keys stand among its parent's */
} field_type;

#define NAME_SIZE 65

/* Only the daemon prints these. In a module that is downloaded, each turns to `true` and takes no
 * room. */
#ifdef __wasm__
typedef bool help_text;
#else
typedef const char *help_text;
#endif

#define LIST(type)    \
    struct {          \
        type *items;  \
        size_t count; \
    }

typedef struct {
    const schema *schema;
    void *value;
} variant;

struct field {
    const char *name;
    size_t offset, size;
    field_type type;
    double fallback;           /* The default. NAN leaves "not given" for `finish` to see. */
    const char *fallback_text; /* The default of a text, or as JSON of anything else. */
    double min, max;
    bool required;
    bool raw;        /* An optional object is not read: the member points at its JSON. */
    bool cosmetic;   /* Left out of fingerprints: it changes nothing that is generated. */
    size_t given_at; /* If not 0, the offset of a bool that is set when the key is given. */
    /* For a list that was once a tuple of this many: that length keeps its old fingerprint. */
    size_t was_tuple_of;
    help_text help;

    const char *const *choices; /* Ends with NULL. */
    const field *item;
    const schema *schema;
    const char *tag;
    const schema *const *variants; /* Ends with NULL. */
};

/* Starts a row for a member that has the name of its key. */
#define FIELD(owner, member, field_type) FIELD_AT(#member, owner, member, field_type)

#define FIELD_AT(key, owner, member, field_type)                                          \
    .name = (key), .offset = offsetof(owner, member), .size = sizeof((owner *)0)->member, \
    .type = FIELD_##field_type

/* Starts the description of the items of a tuple or list. */
#define ITEM(item_type, field_type) .size = sizeof(item_type), .type = FIELD_##field_type

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

struct schema {
    const char *name;
    help_text help;
    size_t size;
    const field *fields;
    size_t field_count;

    /* Optional. Checks what single fields cannot, and fills in derived members. */
    status (*finish)(void *value, builder *b);
};

#define SCHEMA(owner, table) \
    .size = sizeof(owner), .fields = (table), .field_count = COUNT_OF(table)

struct image_request;
struct decoded_image;
struct painted_maps;

/* Makes something in `memory`, and points *out at it. */
typedef status deriver(const void *context, pool *memory, void **out);

#define MAX_BIOMES 16

/* What `finish` may use. */
struct builder {
    pool *pool; /* Lives as long as the value. */
    problem *problem;

    /* These are a recipe's alone. What read_image gives lives as long as the value. */
    status (*read_image)(builder *b, const struct image_request *request,
                         struct decoded_image *out);
    digest *fingerprint; /* For `finish` to add what no key shows, such as an image's pixels. */
    struct painted_maps *maps; /* They are read before all that can name them. */

    /* For what is costly to make from images. Recipes that give the same name share it. Where the
     * images are not read, it leaves *out alone. */
    status (*derive)(builder *b, digest name, deriver *make, const void *context, const void **out);

    bool has_runoff; /* Layers are read before the zones that need such a layer, */
    const char *biome_names[MAX_BIOMES]; /* and biomes before all that can name them. */
    size_t biome_count;
    bool reads_rain;
};
