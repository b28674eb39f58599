/* Each path is walked from end to end. Wherever it stands on another feature, which is then called
 * its host, it gets a pin: a knot that takes the host's height there. The pins replace the path's
 * own knots in that stretch. */
#include "core/features/junctions.h"

#include <stdlib.h>

#define SHORTEST_STEP_M 0.25
#define STEP_ON_PATH_M 1.0
#define PIN_GAP_M 4.0 /* Where one path runs along another. */

/* Knots that are closer together than DENSE_M, as those of a route are, move with a pin beside
 * them. The path then climbs to a junction over up to RAMP_M, and not in its last few metres. */
#define DENSE_M 60.0
#define RAMP_M 200.0

#define MAX_TESTS ((int64_t)1e8) /* Of a place against a shape: about a second. */
#define TESTS_PER_PIN 20         /* So that the limit bounds memory too. */

typedef struct {
    const alignment *host; /* NULL where the path stands on nothing. */
    double station_m, host_station_m;
    bool continues; /* The path is on a host all the way from the pin before. */
} pin;

typedef struct {
    feature_layout *layout;
    buffer *levels;
    builder *builder;
    int64_t tests;

    uint32_t *found;    /* Room for every section. */
    buffer hosts, pins; /* The shapes near one section, and the pins of one path. */
} joiner;

#define ITEMS(type, b) ((type *)(b).bytes)

static status count_tests(joiner *j, size_t count)
{
    if ((j->tests += (int64_t)count) <= MAX_TESTS)
        return STATUS_OK;
    return refuse(j->builder->problem, STATUS_INVALID,
                  "features lie on top of each other too often to be joined: remove those that "
                  "repeat others");
}

/* Lists the shapes in a box that may be hosts to a feature. */
static status find_hosts(joiner *j, const feature_shape *guest, bounds2 box)
{
    size_t count = box_tree_find(&j->layout->index, box, j->found);
    j->hosts.size = 0;
    TRY(count_tests(j, 10 * count));

    for (size_t n = 0; n < count; n++) {
        const section *s = &j->layout->sections[j->found[n]];
        const alignment *other = &j->layout->features[s->feature];
        bool is_earlier = s->feature < guest->owner, is_pad = other->outline.is_pad;
        if (guest->is_pad ? !(is_pad && is_earlier) : !(is_pad || is_earlier))
            continue;
        TRY(count_tests(j, 4 * (size_t)(s->end_piece - s->first_piece)));
        for (size_t k = s->first_piece; k < s->end_piece; k++) {
            feature_shape host = alignment_piece(other, k);
            if (shape_reaches(&host, host.apron, box))
                buffer_append(&j->hosts, &host, sizeof host);
        }
    }
    return buffer_status(&j->hosts);
}

/* The last pad at a place, or else the nearest path within reach_m, or NULL. *step_m gets how far
 * one can go before asking again. */
static const feature_shape *host_at(const joiner *j, point2 place, double reach_m, double *step_m)
{
    const feature_shape *pad = NULL, *path = NULL, *hosts = ITEMS(feature_shape, j->hosts);
    double to_pad = INFINITY, to_path = INFINITY;
    for (size_t k = 0; k < BUFFER_COUNT(&j->hosts, feature_shape); k++) {
        const feature_shape *s = &hosts[k];
        double distance = shape_distance(s, place);
        if (s->is_pad) {
            to_pad = MIN(to_pad, fabs(distance - s->apron));
            pad = distance <= s->apron ? s : pad;
        } else if (distance - reach_m < to_path) {
            to_path = distance - reach_m;
            path = to_path <= 0 ? s : NULL;
        }
    }
    *step_m = MAX(SHORTEST_STEP_M, pad ? to_pad : MIN(to_pad, path ? STEP_ON_PATH_M : to_path));
    return pad ? pad : path;
}

/* The round end of a path hosts only the points of another, so that one which goes on from there
 * need not start with a level stretch. */
static pin pin_on(const joiner *j, const feature_shape *host, point2 place, bool is_point)
{
    const alignment *a = host ? &j->layout->features[host->owner] : NULL;
    if (!a || host->is_pad)
        return (pin){a};
    double station_m = host->station_m + shape_along(host, place);
    double within_m = MAX(0, MIN(station_m, alignment_length(a)));
    return (pin){is_point || within_m == station_m ? a : NULL, .host_station_m = within_m};
}

/* Appends a pin. It replaces the last one if the profile can do without that. */
static void add_pin(buffer *pins, pin added)
{
    if (pins->size) {
        pin *last = ITEMS(pin, *pins) + BUFFER_COUNT(pins, pin) - 1;
        bool is_between = added.continues && last->continues;
        bool is_spare = is_between && (added.host->outline.is_pad || last->host->outline.is_pad
                                           ? last[-1].host == last->host && last->host == added.host
                                           : added.station_m - last[-1].station_m <= PIN_GAP_M);
        if (is_spare || added.station_m - last->station_m < SAME_PLACE_M) {
            added.continues = last->continues;
            pins->size -= sizeof added;
        }
    }
    buffer_append(pins, &added, sizeof added);
}

static status find_pins(joiner *j, const alignment *path)
{
    const knot *own = path->profile.items;
    bool was_pinned = false;
    j->pins.size = 0;

    for (size_t k = 0; k + 1 < path->plan.count; k++) {
        feature_shape piece = alignment_piece(path, k);
        double at = path->plan.items[k].station_m, end = path->plan.items[k + 1].station_m;
        own += own[1].station_m <= at;
        size_t section_end = MIN(k + PIECES_PER_SECTION, path->plan.count - 1);
        if (k % PIECES_PER_SECTION == 0)
            TRY(find_hosts(j, &piece, alignment_bounds(path, k, section_end, 0)));
        for (;;) {
            double step_m;
            point2 place = point2_along(piece.center, piece.axis, at - piece.station_m);
            pin p = pin_on(j, host_at(j, place, piece.radius, &step_m), place,
                           at == own[0].station_m || at == own[1].station_m);
            p.station_m = at, p.continues = was_pinned;
            if ((was_pinned = p.host))
                add_pin(&j->pins, p);
            TRY(count_tests(j, (was_pinned ? TESTS_PER_PIN : 1) +
                                   BUFFER_COUNT(&j->hosts, feature_shape)));
            if (at == end)
                break;
            at = MIN(at + step_m, end);
        }
    }
    return buffer_status(&j->pins);
}

static level_id level_at(const joiner *j, const alignment *a, double station_m)
{
    if (a->outline.is_pad)
        return a->profile.items->level;
    const knot *k = profile_grade_at(a->profile.items, a->profile.count, station_m);
    return level_mix(j->levels, k->level, k->level, k[1].level, grade_share(k, station_m));
}

/* Shifts the knots beside a pin by ever less of what the pin shifts the path. `step` is 1 or -1,
 * and the knot at `limit` stays, as does the one that ends the ramp. */
static void ease_towards(const joiner *j, const alignment *path, knot *pinned, const knot *limit,
                         int step)
{
    if (pinned == limit)
        return;
    const knot *end = pinned + step;
    while (end != limit && fabs(end[step].station_m - end->station_m) < DENSE_M &&
           fabs(end->station_m - pinned->station_m) < RAMP_M)
        end += step;
    if (end == pinned + step)
        return;

    level_id unpinned = level_at(j, path, pinned->station_m);
    for (knot *k = pinned + step; k != end; k += step)
        k->level =
            level_mix(j->levels, k->level, unpinned, pinned->level,
                      (end->station_m - k->station_m) / (end->station_m - pinned->station_m));
}

/* Merges the path's own knots with its pins, into room for all of both. Returns their number. */
static size_t merge_pins(const joiner *j, const alignment *path, knot *out)
{
    const knot *own = path->profile.items, *own_end = own + path->profile.count;
    const pin *pins = ITEMS(pin, j->pins);
    knot *next = out, *pinned = NULL;

    for (const pin *p = pins; p < pins + BUFFER_COUNT(&j->pins, pin); p++) {
        for (; own < own_end && own->station_m < p->station_m + SAME_PLACE_M; own++)
            if (!p->continues && own->station_m <= p->station_m - SAME_PLACE_M)
                *next++ = *own;
        *next = (knot){p->station_m, level_at(j, p->host, p->host_station_m)};
        if (pinned)
            ease_towards(j, path, pinned, next, 1);
        ease_towards(j, path, next, pinned ? pinned : out, -1);
        pinned = next++;
    }
    while (own < own_end)
        *next++ = *own++;
    if (pinned)
        ease_towards(j, path, pinned, next - 1, 1);
    return (size_t)(next - out);
}

static status join_path(joiner *j, alignment *path)
{
    TRY(find_pins(j, path));
    if (!j->pins.size)
        return STATUS_OK;
    knot *knots = pool_alloc(j->builder->pool,
                             (path->profile.count + BUFFER_COUNT(&j->pins, pin)) * sizeof *knots);
    if (!knots)
        return STATUS_NO_MEMORY;
    size_t count = merge_pins(j, path, knots);

    /* A path of a centimetre or two can end up with a single pin. */
    if (count == 1)
        knots[count++].level = knots[0].level;
    knots[0].station_m = 0;
    knots[count - 1].station_m = alignment_length(path);
    path->profile.items = knots, path->profile.count = count;
    return buffer_status(j->levels);
}

static status join_pad(joiner *j, const alignment *pad)
{
    level_id *own = &pad->profile.items->level;
    if (ITEMS(level_node, *j->levels)[*own].kind == LEVEL_FIXED)
        return STATUS_OK;
    TRY(find_hosts(j, &pad->outline, bounds_near(pad->outline.center, 0)));
    const feature_shape *host = host_at(j, pad->outline.center, 0, &(double){0});
    if (host)
        *own = level_at(j, &j->layout->features[host->owner], 0);
    return STATUS_OK;
}

static status join_all(joiner *j, size_t count)
{
    alignment *all = j->layout->features;
    for (alignment *a = all; a < all + count; a++)
        if (a->outline.is_pad)
            TRY(join_pad(j, a));
    for (alignment *a = all; a < all + count; a++)
        if (!a->outline.is_pad)
            TRY(join_path(j, a));
    return STATUS_OK;
}

status junctions_join(feature_layout *layout, size_t count, buffer *levels, builder *b)
{
    joiner j = {layout, levels, b, .found = malloc(layout->index.count * sizeof *j.found)};
    status st = j.found ? join_all(&j, count) : STATUS_NO_MEMORY;
    free(j.found);
    buffer_release(&j.hosts);
    buffer_release(&j.pins);
    return st;
}
