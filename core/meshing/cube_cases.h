/* core/meshing/cube_cases.h: the triangles for each way that a cell's corners can be solid. */
#pragma once
#include <stdint.h>

/* A corner's number has x in bit 0, z in bit 1 and y in bit 2. An edge's is its lower corner's,
 * plus 8 times its axis in that order. */
#define CUBE_EDGE_NUMBERS 24

typedef struct {
    uint8_t count; /* Of edges: three for each triangle, counter-clockwise from the air. */
    uint8_t edges[15];
} cube_case;

/* `solid` has a bit for each corner. */
cube_case cube_case_derive(int solid);
