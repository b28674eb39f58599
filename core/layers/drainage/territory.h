/* core/layers/drainage/territory.h: which of the trunks' nodes belong to a province. */
#pragma once
#include "core/layers/drainage/lattice.h"

typedef struct {
    rect limits; /* No node beyond them is its own. */
    bool has_rivals;

    /* Its own centre and those of the six provinces around it. Unlike in other spots, `row` counts
     * half cells too. */
    spot centre, rivals[DIRECTIONS];
} territory;

/* A province's id is a spot on a lattice of provinces. These hold the ids of all that may own one
 * of the nodes. */
rect territories_around(const drainage *d, rect nodes);

territory territory_of(const drainage *d, spot id);

/* Its nodes in one row within its limits. The width is 0 if it has none there. */
rect territory_row(const territory *t, int64_t row);

/* The least rectangle that holds all its nodes. */
rect territory_bounds(const territory *t);

bool territory_meets(const territory *t, rect nodes);
